"""Scores every rung of a ladder at once, and finds each segment's best."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from treestep.engine import c45
from treestep.engine.batch import Batch
from treestep.engine.criteria import Sums
from treestep.engine.found import NO_MISSING, Found
from treestep.engine.ladders import Ladder, Openings, Sides
from treestep.engine.rules import TIE, Rules
from treestep.engine.table import Bools, Floats, Ints

# From the weight on the left of each rung and the node's total, the weight in the two branches.
Parting = Callable[[Sums, Sums], tuple[Sums, Sums]]


def gain_of(cost: Floats, impurity: Floats, samples: Sums, tolerance: Floats, rules: Rules) -> Floats:
    """The gain of splits that cost this much, at nodes with these figures."""
    gain: Floats = impurity - np.maximum(cost / samples, 0.0) if rules.classes else -cost / samples
    gain[gain <= tolerance] = 0.0
    return gain


def known_gain(samples: Sums, known: Sums, known_cost: Floats, cost: Floats) -> tuple[Floats, Floats]:
    """C4.5's gain and weighted impurity: on the rows with a value, scaled by their share."""
    gain = (known_cost - cost) / samples
    gain[gain < c45.TOLERANCE * 1e-6] = 0.0
    return gain, np.maximum(cost / known, 0.0)


def split_entropy(rules: Rules, samples: Sums, *sizes: Sums) -> Floats:
    spread = rules.criterion.xlogx(samples)
    for size in sizes:
        spread = spread - rules.criterion.xlogx(size)
    # A branch too light to show in the sums would otherwise divide the gain by zero.
    return np.maximum(spread / samples, TIE)


def _in_order(left: Sums, total: Sums) -> tuple[Sums, Sums]:
    return left, total - left


class _Prices(NamedTuple):
    # What is minimised; infinite where no cut is allowed.
    key: Floats
    cost: Floats
    left: Sums
    right: Sums
    # Each segment's number of cuts.
    cuts: Ints


class Cuts:
    """The price of every cut. Only a ladder of numbers can end in missing values."""

    def __init__(self, ladder: Ladder, batch: Batch, rules: Rules, of_numbers: bool = True) -> None:
        self.ladder, self.rules = ladder, rules
        self._impurity, self._samples = batch.impurity[ladder.nodes], batch.samples[ladder.nodes]
        self._is_weighted = batch.crowd.weights is not None
        self._tolerance = rules.tolerance(self._impurity)
        self._slack = self._tolerance * self._samples
        self._last_known = ladder.runs.lasts
        self._has_missing: Bools | None = None
        self._missing_left: _Prices | None = None
        # Rungs with no known value on their right.
        past_known: Bools | None = None
        if of_numbers and rules.has_missing_numbers and rules.coding.has_missing[ladder.columns].any():
            past_known = self._find_missing()
        self._prices = (
            self._price_known(past_known) if rules.is_c45 else self._price(_in_order, ladder.closed)
        )
        self.key, self._cuts = self._prices.key, self._prices.cuts
        if past_known is not None and self._has_missing is not None and not rules.is_c45:
            closed = ladder.closed | past_known | ladder.spread(~self._has_missing)
            self._missing_left = self._price(self._missing_on_left, closed)
            self.key = np.minimum(self.key, self._missing_left.key)
            self._cuts = Openings.of(self.key == np.inf, ladder.runs).cuts

    def _find_missing(self) -> Bools:
        ladder, runs = self.ladder, self.ladder.runs
        missing_rank = self.rules.coding.missing_rank[ladder.columns]
        is_missing: Bools = ladder.ranks.ravel() == missing_rank.repeat(runs.lengths)
        missing = runs.count(is_missing.nonzero()[0])
        self._has_missing = missing > 0
        self._last_known = np.maximum(runs.lasts - missing, runs.starts)
        is_missing[self._last_known] = True
        return is_missing.reshape(ladder.closed.shape)

    def _known_on_right(self, left: Sums) -> Sums:
        return np.asarray(self.ladder.spread(self.ladder.at(left, self._last_known)) - left)

    def _missing_on_left(self, left: Sums, total: Sums) -> tuple[Sums, Sums]:
        right = self._known_on_right(left)
        return total - right, right

    def _price_known(self, past_known: Bools | None) -> _Prices:
        """C4.5 cuts the rows that have a value, and asks more of each side."""
        ladder, rules, columns = self.ladder, self.rules, self.ladder.columns
        closed = ladder.closed if past_known is None else ladder.closed | past_known
        for column in set(columns[rules.has_close_values[columns]].tolist()):
            values = rules.coding.levels[column].take(ladder.ranks.ravel(), mode="clip")
            close = c45.too_close(values, np.roll(values, -1)).reshape(closed.shape)
            closed = closed | (close & ladder.spread(columns == column))
        known = ladder.at(ladder.size, self._last_known)
        smallest = c45.smallest_side(known, rules.class_count, rules.settings.min_samples_leaf or 0)
        known_sums = []

        def part(left: Sums, _total: Sums) -> tuple[Sums, Sums]:
            known_sums.append(ladder.at(left, self._last_known))
            return left, self._known_on_right(left)

        prices = self._price(part, closed, ladder.spread(smallest - c45.TOLERANCE))
        # The first to be parted were the sizes; the rest are the classes.
        self._known_cost = rules.criterion.cost_of(known, known_sums[1:])
        return prices

    def _price(self, part: Parting, closed: Bools, least: Floats | None = None) -> _Prices:
        ladder, rules, criterion = self.ladder, self.rules, self.rules.criterion
        samples, *totals = ladder.totals
        left, right, left_term, right_term = (
            ladder.sides(criterion) if part is _in_order else Sides.of(*part(ladder.size, samples), criterion)
        )
        if rules.classes:
            sums = (part(on_left, totals[label]) for label, on_left in ladder.sums())
            key = cost = criterion.split_cost(left_term, right_term, sums)
        else:
            [(_, on_left)] = ladder.sums()
            on_one_side = on_left if part is _in_order else self._known_on_right(on_left)
            key = cost = criterion.deviation_cost(left_term, right_term, on_one_side)
        if rules.by_ratio and not rules.is_c45:
            saved = ladder.spread(self._impurity * self._samples) - cost
            saved[saved <= ladder.spread(self._slack)] = 0.0
            key = -saved / split_entropy(rules, samples, left, right)
        if least is not None:
            closed = closed | (np.minimum(left, right) < least)
        elif rules.settings.min_samples_leaf or self._is_weighted:
            # Rounding can leave nothing of a very light branch.
            closed = closed | (np.minimum(left, right) <= rules.least(rules.settings.min_samples_leaf))
        shut, cuts = ladder.openings(closed)
        key.ravel()[shut] = np.inf
        return _Prices(key, cost, left, right, cuts)

    def best(self) -> tuple[Found, Ints]:
        """Each segment's best cut, the first of any that tie, and its rung."""
        ladder, runs, key, cuts = self.ladder, self.ladder.runs, self.key.ravel(), self._cuts
        bar = np.minimum.reduceat(key, runs.starts)
        bar += self._slack
        [near] = (key <= (bar.repeat(runs.lengths) if len(bar) > 1 else bar)).nonzero()
        # Each segment has at least its lowest there.
        rungs, ties = near, np.zeros(len(bar), dtype=np.intp)
        if len(near) > len(bar):
            rungs, ties = near[near.searchsorted(runs.starts)], runs.count(near) - 1
        found = self.describe(rungs, slice(None), cuts, ties)
        if np.count_nonzero(cuts) < len(cuts):
            last = self._last_known if self.rules.is_c45 else runs.lasts
            found.varied = (cuts > 0) | (ladder.ranks.take(runs.starts) != ladder.ranks.take(last))
        return found, rungs

    def describe(self, rungs: Ints, segments: Ints | slice, cuts: Ints, ties: Ints) -> Found:
        """The figures of these rungs, which lie in these segments."""
        ladder, rules, prices = self.ladder, self.rules, self._prices
        samples, cost = self._samples[segments], prices.cost.take(rungs)
        left = right = samples
        if rules.by_ratio:
            left, right = ladder.at(prices.left, rungs), ladder.at(prices.right, rungs)
        missing = None
        if self._missing_left is not None and self._has_missing is not None:
            other = self._missing_left
            better = other.key.take(rungs) < prices.key.take(rungs) - self._slack[segments]
            missing = np.where(better, 0, np.where(self._has_missing[segments], 1, NO_MISSING))
            cost, left, right = (
                np.where(better, ladder.at(theirs, rungs), own)
                for theirs, own in ((other.cost, cost), (other.left, left), (other.right, right))
            )
        weighted = None
        if rules.is_c45:
            gain, weighted = known_gain(samples, left + right, self._known_cost[segments], cost)
            gain -= c45.threshold_penalty(cuts, samples)
        else:
            gain = gain_of(cost, self._impurity[segments], samples, self._tolerance[segments], rules)
        found = Found(gain, cuts, ties, *ladder.ranks_around(rungs), None, missing, weighted)
        if rules.by_ratio:
            found.split_entropy = split_entropy(rules, samples, left, right, samples - left - right)
        if rules.is_c45 and self._has_missing is not None:
            found.unknown = np.where(self._has_missing[segments], samples - left - right, 0)
        return found
