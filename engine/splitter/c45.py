"""Where C4.5's search differs.

It scores a split on the rows that have a value, and scales the gain by their share. A column's threshold is
chosen by gain, less a penalty. Only then do the columns with at least the average gain compete by ratio.
"""

from functools import cached_property

import numpy as np

from treestep.engine.algorithms import c45
from treestep.engine.data import NodeStats, Sums
from treestep.engine.splitter.best_splits import BestSplits
from treestep.engine.splitter.binary import BinarySplits, Costs
from treestep.engine.splitter.candidates import BELOW_AVERAGE, ELIGIBLE, PENALISED, CandidateArrays
from treestep.engine.splitter.cumulative import CumulativeCounts
from treestep.engine.splitter.features import Features
from treestep.engine.splitter.histogram import Histogram
from treestep.engine.splitter.split_info import SplitInfo
from treestep.engine.splitter.splitter import Splitter
from treestep.engine.table import Bools, Floats, Ints


def _known_gain(weight: Sums, known: Sums, known_cost: Floats, cost: Floats) -> tuple[Floats, Floats]:
    """The gain and the weighted impurity, from the cost of the `known` rows before and after the split."""
    gain = (known_cost - cost) / weight
    gain[gain < c45.TOLERANCE * 1e-6] = 0.0
    return gain, np.maximum(cost / known, 0.0)


class _C45Thresholds(BinarySplits):
    def __init__(
        self, counts: CumulativeCounts, stats: NodeStats, features: Features, has_close_values: Bools
    ) -> None:
        self._has_close_values = has_close_values
        super().__init__(counts, stats, features)

    def _score(self, past_known: Bools | None) -> Costs:
        counts, context, columns = self._counts, self._context, self._counts.columns
        is_invalid = counts.is_invalid if past_known is None else counts.is_invalid | past_known
        for column in set(columns[self._has_close_values[columns]].tolist()):
            values = self._features.encoder.values[column].take(counts.ranks.ravel(), mode="clip")
            is_close = c45.too_close(values, np.roll(values, -1)).reshape(is_invalid.shape)
            is_invalid = is_invalid | (is_close & counts.per_position(columns == column))
        known_sums = []

        def without_missing(left: Sums) -> tuple[Sums, Sums]:
            known_sums.append(counts.at(left, self._last_known))
            return left, self._known_on_right(left)

        sizes = context.criterion.branch_sizes(counts.left_weight, self._known_on_right(counts.left_weight))
        cost = context.criterion.split_cost(sizes, (without_missing(left) for _, left in counts.left_sums()))
        known = counts.at(counts.left_weight, self._last_known)
        self._known_cost = context.criterion.branch_cost(known, known_sums, known_sums)
        smallest = c45.smallest_side(known, context.class_count, context.settings.min_samples_leaf or 0)
        too_small = np.minimum(sizes.left, sizes.right) < counts.per_position(smallest - c45.TOLERANCE)
        invalid, cuts = counts.valid_splits(is_invalid | too_small)
        cost.ravel()[invalid] = np.inf
        return Costs(cost, cost, sizes.left, sizes.right, cuts)

    def describe(self, positions: Ints, segments: Ints | slice, cuts: Ints, ties: Ints) -> SplitInfo:
        counts, context, costs, weight = self._counts, self._context, self._costs, self._weight[segments]
        left, right = counts.at(costs.left_weight, positions), counts.at(costs.right_weight, positions)
        cost = costs.cost.take(positions)
        gain, weighted = _known_gain(weight, left + right, self._known_cost[segments], cost)
        gain -= context.algorithm.threshold_penalty(cuts, weight)
        info = SplitInfo(gain, cuts, ties, *counts.ranks_around(positions), weighted=weighted)
        info.split_entropy = context.criterion.split_entropy(weight, left, right, weight - left - right)
        if self._has_missing is not None:
            info.unknown = np.where(self._has_missing[segments], weight - left - right, 0)
        return info


class C45Splitter(Splitter):
    def score_thresholds(self, counts: CumulativeCounts, stats: NodeStats) -> BinarySplits:
        return _C45Thresholds(counts, stats, self.features, self._has_close_values)

    def _score_multiway(
        self, info: SplitInfo, histogram: Histogram, stats: NodeStats, cost: Floats, is_large: Bools
    ) -> None:
        def total(values: Sums) -> Sums:
            return np.add.reduceat(values, info.low, axis=-1)

        missing_rank = self.features.encoder.missing_rank[histogram.columns]
        is_missing = histogram.ranks == missing_rank.repeat(histogram.lengths)
        is_known, weight = (~is_missing).astype(np.intp), stats.weight[histogram.nodes]
        known, known_sums = total(histogram.weight * is_known), total(histogram.sums * is_known)
        known_cost = self.context.criterion.branch_cost(known, known_sums, known_sums)
        info.gain, info.weighted = _known_gain(weight, known, known_cost, total(cost * is_known))
        info.varied, info.unknown = total(is_known) > 1, total(histogram.weight * is_missing)
        # Two branches with enough rows will do.
        info.cuts = (total(is_large * is_known) > 1).astype(np.intp)

    def _choose(self, candidates: CandidateArrays) -> BestSplits:
        gain, eligible = candidates.info.gain.take(candidates.slots), candidates.status == ELIGIBLE
        penalised = eligible & ~self.features.is_categorical & (gain <= c45.TOLERANCE)
        eligible &= ~penalised
        averaged = eligible & self._averaged
        count, total = averaged.sum(axis=1), np.where(averaged, gain, 0).sum(axis=1)
        candidates.averaged = self._averaged
        candidates.average = np.divide(total, count, out=np.full(len(count), np.nan), where=count > 0)
        reaches_average = gain >= (candidates.average - c45.AVERAGE_SLACK)[:, np.newaxis]
        candidates.status[penalised] = PENALISED
        candidates.status[eligible & ~reaches_average] = BELOW_AVERAGE
        return super()._choose(candidates)

    def _tie_margin(self, candidates: CandidateArrays, tolerance: Floats) -> Floats:
        return tolerance

    @cached_property
    def _averaged(self) -> Bools:
        """The columns whose gain counts towards the average."""
        weights, training = self.context.table.weights, self.context.training
        rows = len(training) if weights is None else float(weights[training].sum())
        return c45.averaged_columns(self.features.n_categories, rows)

    @cached_property
    def _has_close_values(self) -> Bools:
        """The columns in which some neighbouring values are too close to cut between."""
        return np.array([c45.too_close(each[:-1], each[1:]).any() for each in self.features.encoder.values])
