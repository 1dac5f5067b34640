"""Scores the columns by scikit-learn's rules: in 32 bits, with limits that count rows, at given cuts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treestep.engine.context import FitContext
from treestep.engine.data import NodeSamples, NodeStats, edges_of
from treestep.engine.nodes import Candidate, Float32Question, Question
from treestep.engine.sklearn.replaying.draws import feature_threshold
from treestep.engine.splitter import Candidates, Splitter
from treestep.engine.splitter.binary import BinarySplits, Costs, Sides
from treestep.engine.splitter.candidates import CandidateArrays, ChunkResult
from treestep.engine.splitter.chunks import NodeGroup, chunks_of_drawn
from treestep.engine.splitter.cumulative import CumulativeCounts
from treestep.engine.splitter.features import Features
from treestep.engine.splitter.split_info import NO_MISSING, SplitInfo
from treestep.engine.splitter.splitter import groups_by_magnitude
from treestep.engine.table import Bools, Floats, Ints


class Float32Features(Features):
    """The columns rounded to 32 bits, as scikit-learn keeps them. All of a model's trees share them."""

    def __init__(self, context: FitContext) -> None:
        columns = context.table.features
        self.X = np.column_stack([column.values.astype(np.float32) for column in columns])
        rounded = [
            replace(c, values=own.astype(np.float64)) for c, own in zip(columns, self.X.T, strict=True)
        ]
        context = context.for_member(replace(context.table, features=tuple(rounded)), context.training)
        # The engine's own limit is on a branch's weight.
        context.settings = replace(context.settings, min_samples_leaf=None)
        super().__init__(context)
        by_rank = [np.append(values, np.nan) for values in self.encoder.values]
        self._values = np.concatenate(by_rank, dtype=np.float32)
        self._first_value = edges_of(self.encoder.missing_rank + 1)

    def values_of(self, counts: CumulativeCounts) -> NDArray[np.float32]:
        """The value just before each position."""
        return self._values.take(
            counts.per_position(self._first_value[counts.columns]) + counts.ranks
        ).ravel()

    def numeric_question(self, column: int, low: int, high: int, missing: int) -> Question:
        values = self.encoder.values[column]
        if high == len(values):
            return Question("missing", column, None, (), 1)
        return question_at(column, values.item(low) / 2 + values.item(high) / 2, missing)


def question_at(column: int, threshold: float, missing: int) -> Question:
    return Float32Question("threshold", column, threshold, (), None if missing == NO_MISSING else missing)


class GivenCuts(NamedTuple):
    """For each node and column: the threshold that was used (NaN if none), and a missing value's branch."""

    thresholds: Floats
    missing: Ints


class _SklearnSplits(BinarySplits):
    def __init__(self, counts: CumulativeCounts, stats: NodeStats, splitter: "SklearnSplitter") -> None:
        self._splitter, self._values = splitter, splitter.features.values_of(counts)
        if not splitter.random_cuts:
            counts.is_invalid.ravel()[:-1] |= self._values[1:] <= self._values[:-1] + feature_threshold()
        super().__init__(counts, stats, splitter.features)

    def _costs_of(self, sides: Sides, is_invalid: Bools) -> Costs:
        counts, splitter = self._counts, self._splitter
        if splitter.min_rows > 1:
            left = np.arange(1, is_invalid.size + 1).reshape(is_invalid.shape)
            left -= counts.per_position(counts.segments.starts)
            rows = sides(left, counts.per_position(counts.segments.lengths))
            is_invalid = is_invalid | (np.minimum(*rows) < splitter.min_rows)
        if splitter.min_weight:
            lighter = np.minimum(*sides(counts.left_weight, counts.totals[0]))
            is_invalid = is_invalid | (lighter < splitter.min_weight)
        return super()._costs_of(sides, is_invalid)

    def at_cuts(self, thresholds: Floats, missing: Ints) -> SplitInfo:
        """Each segment's split at its given threshold. One that has none offers its best, or else nothing."""
        (info, positions), segments = self.best(), self._counts.segments
        is_given = ~np.isnan(thresholds)
        on_left = segments.count(np.flatnonzero(self._values <= thresholds.repeat(segments.lengths)))
        positions = np.where(is_given, segments.starts + np.maximum(on_left - 1, 0), positions)
        is_valid = self.objective.take(positions) < np.inf
        if self._with_missing_left and self._has_missing is not None:
            right, left = self._costs.objective.ravel(), self._with_missing_left.objective.ravel()
            goes_left = self._has_missing & (missing == 0)
            right[positions[is_given & goes_left]] = left[positions[is_given & ~goes_left]] = np.inf
            is_valid = np.minimum(left[positions], right[positions]) < np.inf
        cuts, ties = info.cuts, info.ties
        varied = segments.count(np.flatnonzero(~self._counts.is_invalid)) > 0
        if self._splitter.random_cuts:
            cuts, ties, varied = (is_given & is_valid).astype(np.intp), np.zeros_like(ties), is_given
        info = self.describe(positions, slice(None), cuts, ties)
        info.varied = varied
        return info


class _RandomCandidates(CandidateArrays):
    """Their thresholds were drawn, so they do not follow from the ranks on either side."""

    __slots__ = ("thresholds",)
    thresholds: Floats

    def questions(self, slots: Ints, columns: Ints) -> list[Question]:
        missing = (
            [NO_MISSING] * len(slots) if self.info.missing is None else self.info.missing[slots].tolist()
        )
        return list(map(question_at, columns.tolist(), self.thresholds[slots].tolist(), missing))


class SklearnSplitter(Splitter):
    features: Float32Features

    def __init__(
        self, context: FitContext, features: Float32Features, min_rows: int, min_weight: float, random: bool
    ) -> None:
        super().__init__(context, features=features)
        self.min_rows, self.min_weight, self.random_cuts = min_rows, min_weight, random

    def score_thresholds(self, counts: CumulativeCounts, stats: NodeStats) -> _SklearnSplits:
        return _SklearnSplits(counts, stats, self)

    def count_column(self, stats: NodeStats, column: int) -> CumulativeCounts:
        # A histogram would not say how many rows each bin has.
        return NodeGroup(stats, np.arange(1), self.features).by_sorting(np.array([[column]]))

    def candidates_among(self, samples: NodeSamples, columns: Sequence[int]) -> Sequence[Candidate]:
        drawn = np.isin(np.arange(self.features.count), columns)[np.newaxis]
        none = GivenCuts(np.full(drawn.shape, np.nan), np.ones(drawn.shape, dtype=np.intp))
        with np.errstate(divide="ignore", invalid="ignore"):
            return Candidates(self.score(self.context.node_stats(samples), drawn, none), 0)

    def score(self, stats: NodeStats, drawn: Bools, given: GivenCuts) -> CandidateArrays:
        """Each node's candidate on each column that it drew."""
        results: list[ChunkResult] = []
        thresholds = []
        for group in groups_by_magnitude(stats) or [np.arange(len(stats))]:
            for chunk in chunks_of_drawn(stats.select(group), drawn[group], self.features):
                assert chunk.counter
                counts = chunk.counter(chunk.columns)
                cells = group[chunk.group.nodes[counts.nodes]] * self.features.count + counts.columns
                thresholds.append(given.thresholds.take(cells))
                splits = self.score_thresholds(counts, chunk.group.stats)
                results.append((cells, splits.at_cuts(thresholds[-1], given.missing.take(cells))))
        if not self.random_cuts:
            return CandidateArrays(self.features, stats.impurity, results)
        candidates = _RandomCandidates(self.features, stats.impurity, results)
        candidates.thresholds = np.concatenate(thresholds)
        return candidates
