"""A ladder lists a node's two-way cuts in order, with the running class counts on the left of each.

Many nodes and columns share one array: a *segment* is one column at one node, and a *rung* is one cut.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from treestep.engine.batch import Batch
from treestep.engine.criteria import Criterion, Sums
from treestep.engine.crowd import edges_of
from treestep.engine.groups import Groups
from treestep.engine.ordering import Ordered
from treestep.engine.table import Bools, Floats, Ints


class Runs:
    """Stretches of one flat array, none of them empty."""

    __slots__ = ("_previous", "edges", "lasts", "lengths", "starts")

    def __init__(self, lengths: Ints) -> None:
        self.lengths = lengths
        self.edges = edges_of(lengths)
        before = self.edges - 1
        self.starts, self.lasts, self._previous = self.edges[:-1], before[1:], before[:-1]

    def running_sums(self, values: Sums, totals: Sums | None) -> Sums:
        """Sums that start again with each run, which adds up to its total or to zero.

        Given totals, it overwrites `values`."""
        flat = values.ravel()
        # Returning to zero after each run also keeps the rounding small.
        if totals is not None:
            flat[self.lasts] -= totals
        # Flat and into a new array: otherwise NumPy holds the interpreter's lock meanwhile.
        sums: Sums = np.add.accumulate(flat)
        if sums.dtype.kind == "f":
            # Take off what rounding left of the runs before. The first one looks at the very end.
            sums[-1] = 0
            sums -= sums[self._previous].repeat(self.lengths)
        if totals is not None:
            sums[self.lasts] = totals
        return sums.reshape(values.shape)

    def count(self, positions: Ints) -> Ints:
        """How many of some rising positions lie in each run."""
        before = positions.searchsorted(self.edges)
        counts: Ints = before[1:] - before[:-1]
        return counts


class Sides(NamedTuple):
    """The weight on either side of each rung, and the criterion's terms for those."""

    left: Sums
    right: Sums
    left_term: Floats
    right_term: Floats

    @staticmethod
    def of(left: Sums, right: Sums, criterion: Criterion) -> "Sides":
        return Sides(left, right, criterion.size_term(left), criterion.size_term(right))


class Openings(NamedTuple):
    # The rungs that hold no cut, and each segment's number of those that do.
    shut: Ints
    cuts: Ints

    @staticmethod
    def of(closed: Bools, runs: Runs) -> "Openings":
        [shut] = closed.ravel().nonzero()
        return Openings(shut, runs.lengths - runs.count(shut))


class Ladder(ABC):
    # For each segment: its node, its column, and its rungs in the flattened arrays.
    nodes: Ints
    columns: Ints
    runs: Runs
    # For each rung: whether no cut lies there, and the weight on its left.
    closed: Bools
    size: Sums
    # The rank of the value just below each rung.
    ranks: Sums
    # The node's `totals` beside each rung.
    totals: list[Sums]
    _openings: Openings | None = None

    @abstractmethod
    def sums(self) -> Iterable[tuple[int, Sums]]:
        """Each class with its weight on the left of each rung."""

    def openings(self, closed: Bools) -> Openings:
        """`closed` are the ladder's own closed rungs, or those and more."""
        if closed is not self.closed:
            return Openings.of(closed, self.runs)
        self._openings = self._openings or Openings.of(closed, self.runs)
        return self._openings

    def ranks_around(self, rungs: Ints) -> tuple[Ints, Ints]:
        """The ranks of the values on either side of these rungs."""
        return self.ranks.take(rungs), self.ranks.take(rungs + 1, mode="clip")

    def sides(self, criterion: Criterion) -> Sides:
        return Sides.of(self.size, self.totals[0] - self.size, criterion)

    def spread(self, per_segment: Sums) -> Sums:
        return per_segment.repeat(self.runs.lengths).reshape(self.closed.shape)

    def at(self, values: Sums, rungs: Ints) -> Sums:
        """Some rungs of an array, which may be one that all columns share."""
        return values.take(rungs if values.size == self.closed.size else rungs % values.size)


def segments_of(batch: Batch, columns: Ints) -> tuple[Ints, Ints]:
    """The node and the column of each segment of an `Ordered`."""
    nodes = len(batch.samples)
    return np.arange(nodes)[np.newaxis].repeat(len(columns), 0).ravel(), columns.repeat(
        nodes // columns.shape[1]
    )


class Entries:
    """What the sorted ladders of a batch have in common, whatever their columns."""

    __slots__ = ("sides", "totals")

    def __init__(self, batch: Batch, criterion: Criterion) -> None:
        crowd = batch.crowd
        self.totals = [total.repeat(crowd.sizes) for total in batch.totals]
        self.sides: Sides | None = None
        if crowd.weights is None:
            left = np.arange(1, len(crowd.rows) + 1) - crowd.starts.repeat(crowd.sizes)
            self.sides = Sides.of(left, self.totals[0] - left, criterion)


class SortedLadder(Ladder):
    """A rung after every entry, for columns with many distinct values."""

    def __init__(self, batch: Batch, columns: Ints, ordered: Ordered, entries: Entries) -> None:
        self._batch, self._ordered, self._sides = batch, ordered, entries.sides
        self.nodes, self.columns = segments_of(batch, columns)
        self.runs = Runs(batch.crowd.sizes[self.nodes])
        self._target, self.ranks, self.closed = ordered.target, ordered.ranks, ordered.tied
        self.closed.ravel()[self.runs.lasts] = True
        self.totals = entries.totals
        if entries.sides:
            self.size = entries.sides.left
        else:
            assert ordered.weights is not None
            self.size = self.runs.running_sums(ordered.weights.copy(), batch.samples[self.nodes])

    def refill(self, batch: Batch) -> None:
        """Take the same entries with other numbers to fit."""
        assert self._ordered.entries is not None
        self._batch, self._target = batch, batch.scored.take(self._ordered.entries)

    def sums(self) -> Iterator[tuple[int, Sums]]:
        batch, target, weights = self._batch, self._target, self._ordered.weights
        if batch.means is not None:
            yield 0, self.runs.running_sums(target, None)
            return
        *present, last = np.add.reduce(batch.sums, axis=1).nonzero()[0].tolist()
        rest = self.size if present else np.broadcast_to(self.size, target.shape)
        for label in present:
            is_label = target == label
            own = is_label.astype(np.intp) if weights is None else is_label * weights
            left = self.runs.running_sums(own, batch.sums[label][self.nodes])
            rest = rest - left
            yield label, left
        yield last, rest

    def sides(self, criterion: Criterion) -> Sides:
        return self._sides or super().sides(criterion)


class ListedLadder(Ladder):
    """Rungs whose left sides are already summed."""

    def __init__(
        self, batch: Batch, nodes: Ints, columns: Ints, runs: Runs, size: Sums, sums: Iterable[Sums]
    ) -> None:
        self.nodes, self.columns, self.runs = nodes, columns, runs
        self.size, self._sums = size, list(sums)
        self.ranks, self.closed = np.zeros(len(size), dtype=np.uint32), np.zeros(len(size), dtype=np.bool_)
        self.totals = [total[nodes].repeat(runs.lengths) for total in batch.totals]

    def sums(self) -> Iterable[tuple[int, Sums]]:
        return enumerate(self._sums)


class GroupLadder(ListedLadder):
    """A rung after every group of equal values."""

    def __init__(self, batch: Batch, groups: Groups) -> None:
        runs, nodes = Runs(groups.lengths), groups.nodes
        size = runs.running_sums(groups.size.copy(), batch.samples[nodes])
        sums = map(runs.running_sums, groups.sums.copy(), batch.sums.take(nodes, 1))
        super().__init__(batch, nodes, groups.columns, runs, size, sums)
        self.closed[runs.lasts] = True
        self.ranks = groups.ranks
