"""Scores every rung of a ladder at once, and finds each segment's best."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treestep.engine import c45
from treestep.engine.batch import Batch
from treestep.engine.criteria import Sums
from treestep.engine.ladders import Ladder
from treestep.engine.rules import TIE, Rules
from treestep.engine.table import Bools, Floats, Ints

# From the weight on the left of each rung and the node's total, the weight in the two branches.
Sides = Callable[[Sums, Sums], tuple[Sums, Sums]]
NO_MISSING = -1


@dataclass
class Found:
    """A split for each of some segments, or of some rungs."""

    gain: Floats
    weighted: Floats
    split_entropy: Floats
    # How many splits were allowed, and how many others tied with this one.
    cuts: Ints
    ties: Ints
    # Whether the rows differ at all in this column.
    varied: Bools
    # The ranks on either side of a threshold; for categories, a range of `ranks` and `goes_left`.
    low: Ints
    high: Ints
    # The branch that missing numbers take, or `NO_MISSING`.
    missing: Ints
    # C4.5: the weight of the rows with no value.
    unknown: Sums | float = 0.0
    ranks: Ints | None = None
    goes_left: Bools | None = None


def gain_figures(batch: Batch, nodes: Ints, cost: Floats, rules: Rules) -> tuple[Floats, Floats]:
    """The gain and the weighted impurity of splits that cost this much."""
    impurity, weighted = batch.impurity[nodes], cost / batch.samples[nodes]
    gain = impurity - weighted if rules.classes else -weighted
    if not rules.classes:
        weighted = impurity - gain
    slack = rules.tolerance(impurity)
    gain[gain <= slack] = 0.0
    weighted[weighted <= slack] = 0.0
    return gain, weighted


def known_gain(
    batch: Batch, nodes: Ints, known: Sums, known_cost: Floats, cost: Floats
) -> tuple[Floats, Floats]:
    """C4.5's gain and weighted impurity: on the rows with a value, scaled by their share."""
    gain = (known_cost - cost) / batch.samples[nodes]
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


class Cuts:
    """The price of every cut. `columns` gives each segment's column where the ladder holds numbers."""

    def __init__(self, ladder: Ladder, batch: Batch, rules: Rules, columns: Ints | None = None) -> None:
        self.ladder, self.batch, self.rules = ladder, batch, rules
        self._slack = (rules.tolerance(batch.impurity) * batch.samples)[ladder.nodes]
        self._has_missing = np.zeros(len(ladder.nodes), dtype=np.bool_)
        self._last_known = ladder.starts + ladder.lengths - 1
        self._missing_left: _Prices | None = None
        # Rungs with no known value on their right.
        past_known: Bools | None = None
        if columns is not None and rules.coding.has_missing[columns].any():
            past_known = self._find_missing(columns)
        if rules.is_c45:
            assert columns is not None
            self._prices = self._price_known(columns, past_known)
            self.key = self._prices.key
            return
        self._prices = self._price(_in_order, ladder.closed)
        self.key = self._prices.key
        if past_known is not None:
            closed = ladder.closed | past_known | ladder.spread(~self._has_missing)
            self._missing_left = self._price(self._missing_on_left, closed)
            self.key = np.minimum(self.key, self._missing_left.key)

    def _find_missing(self, columns: Ints) -> Bools:
        ladder = self.ladder
        is_missing = ladder.rank_at(slice(None)) == self.rules.coding.missing_rank[columns].repeat(
            ladder.lengths
        )
        missing = np.diff(np.flatnonzero(is_missing).searchsorted(np.append(ladder.starts, len(is_missing))))
        self._has_missing = missing > 0
        self._last_known = np.maximum(self._last_known - missing, ladder.starts)
        is_missing[self._last_known] = True
        return np.asarray(is_missing.reshape(ladder.closed.shape))

    def _known_on_right(self, left: Sums) -> Sums:
        return np.asarray(self.ladder.spread(self.ladder.at(left, self._last_known)) - left)

    def _missing_on_left(self, left: Sums, total: Sums) -> tuple[Sums, Sums]:
        right = self._known_on_right(left)
        return total - right, right

    def _price_known(self, columns: Ints, past_known: Bools | None) -> _Prices:
        """C4.5 cuts the rows that have a value, and asks more of each side."""
        ladder, rules = self.ladder, self.rules
        closed = ladder.closed if past_known is None else ladder.closed | past_known
        for column in np.unique(columns[rules.has_close_values[columns]]).tolist():
            values = rules.coding.levels[column].take(ladder.rank_at(slice(None)), mode="clip")
            close = c45.too_close(values, np.roll(values, -1)).reshape(closed.shape)
            closed = closed | (close & ladder.spread(columns == column))
        known = ladder.at(ladder.size, self._last_known)
        smallest = c45.smallest_side(known, len(rules.classes), rules.settings.min_samples_leaf or 0)
        known_sums = []

        def sides(left: Sums, _total: Sums) -> tuple[Sums, Sums]:
            known_sums.append(ladder.at(left, self._last_known))
            return left, self._known_on_right(left)

        prices = self._price(sides, closed, ladder.spread(smallest - c45.TOLERANCE))
        self._known_cost = rules.criterion.cost_of(known, np.array(known_sums[1:]))
        return prices

    def _price(self, sides: Sides, closed: Bools, least: Floats | None = None) -> _Prices:
        ladder, rules, criterion = self.ladder, self.rules, self.rules.criterion
        samples, *totals = ladder.totals
        if sides is _in_order:
            left, (right, left_term, right_term) = ladder.size, ladder.sides(criterion)
        else:
            left, right = sides(ladder.size, samples)
            left_term, right_term = criterion.size_term(left), criterion.size_term(right)
        on_left = on_right = None
        for label, sums in ladder.sums():
            left_sums, right_sums = sides(sums, totals[label])
            on_left, on_right = criterion.fold(on_left, left_sums), criterion.fold(on_right, right_sums)
        assert on_left is not None
        assert on_right is not None
        key = cost = criterion.cost(left_term, on_left)
        cost += criterion.cost(right_term, on_right)
        if rules.by_ratio and not rules.is_c45:
            before = ladder.spread((self.batch.impurity * self.batch.samples)[ladder.nodes])
            saved = before - cost
            saved[saved <= ladder.spread(self._slack)] = 0.0
            key = -saved / split_entropy(rules, samples, left, right)
        if least is not None:
            closed = closed | (np.minimum(left, right) < least)
        elif rules.settings.min_samples_leaf or self.batch.crowd.weights is not None:
            # Rounding can leave nothing of a very light branch.
            closed = closed | (np.minimum(left, right) <= rules.least(rules.settings.min_samples_leaf))
        key.put(closed.reshape(-1).nonzero()[0], np.inf)
        return _Prices(key, cost, left, right)

    def best(self) -> tuple[Found, Ints]:
        """Each segment's best cut, the first of any that tie, and its rung."""
        ladder, key = self.ladder, self.key.reshape(-1)
        lowest = np.minimum.reduceat(key, ladder.starts)
        usable = lowest < np.inf
        bar = np.where(usable, lowest + self._slack, -np.inf)
        [near] = (key <= (bar.repeat(ladder.lengths) if len(bar) > 1 else bar)).nonzero()
        [shut] = (key == np.inf).nonzero()
        ends = ladder.starts + ladder.lengths
        first = near.searchsorted(ladder.starts)
        rungs = ladder.starts.copy()
        rungs[usable] = near[first[usable]]
        cuts = ladder.lengths - (shut.searchsorted(ends) - shut.searchsorted(ladder.starts))
        found = self.describe(rungs, np.arange(len(rungs)), cuts)
        found.ties = near.searchsorted(ends) - first - 1
        return found, rungs

    def describe(self, rungs: Ints, segments: Ints, cuts: Ints) -> Found:
        """The figures of these rungs, which lie in these segments."""
        ladder, batch, rules = self.ladder, self.batch, self.rules
        nodes = ladder.nodes[segments]
        key, cost, left, right = (ladder.at(values, rungs) for values in self._prices)
        missing = np.where(self._has_missing[segments] & (not rules.is_c45), 1, NO_MISSING)
        if self._missing_left is not None:
            other = _Prices(*(ladder.at(values, rungs) for values in self._missing_left))
            better = other.key < key - self._slack[segments]
            missing[better] = 0
            cost, left, right = (
                np.where(better, *pair) for pair in zip(other[1:], (cost, left, right), strict=True)
            )
        samples = batch.samples[nodes]
        if rules.is_c45:
            gain, weighted = known_gain(batch, nodes, left + right, self._known_cost[segments], cost)
            gain -= c45.threshold_penalty(cuts, samples)
        else:
            gain, weighted = gain_figures(batch, nodes, cost, rules)
        entropy = (
            split_entropy(rules, samples, left, right, samples - left - right) if rules.by_ratio else gain
        )
        starts = ladder.starts[segments]
        last = self._last_known[segments] if rules.is_c45 else starts + ladder.lengths[segments] - 1
        return Found(
            gain=gain,
            weighted=weighted,
            split_entropy=entropy,
            cuts=cuts,
            ties=np.zeros_like(cuts),
            varied=ladder.rank_at(starts) != ladder.rank_at(last),
            low=ladder.rank_at(rungs),
            high=ladder.rank_at(np.minimum(rungs + 1, self.key.size - 1)),
            missing=missing,
            unknown=np.where(self._has_missing[segments], samples - left - right, 0),
        )
