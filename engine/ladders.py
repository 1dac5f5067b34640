"""A ladder lists a node's two-way cuts in order, with the running class counts on the left of each.

Many nodes and columns share one array: a *segment* is one column at one node, and a *rung* is one cut.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

import numpy as np

from treestep.engine.batch import Batch
from treestep.engine.criteria import Criterion, Sums
from treestep.engine.crowd import starts_of
from treestep.engine.groups import Groups
from treestep.engine.ordering import Ordered
from treestep.engine.table import Bools, Floats, Ints


def running_sums(values: Sums, starts: Ints, lengths: Ints, totals: Sums) -> Sums:
    """Sums along the last axis that start again with each segment. Overwrites `values`."""
    # Returning to zero after each segment also keeps a heavy node from drowning a light one in rounding.
    ends = starts + lengths - 1
    values[..., ends] -= totals
    # Flat and into a new array: otherwise NumPy holds the interpreter's lock meanwhile.
    sums = values.reshape(-1).cumsum().reshape(values.shape)
    if sums.dtype.kind == "f":
        left_over = np.append(0.0, sums[..., ends].reshape(-1)[:-1]).reshape(*sums.shape[:-1], -1)
        sums -= left_over.repeat(lengths, axis=-1)
    sums[..., ends] = totals
    return sums


class Ladder(ABC):
    # For each segment: its node, its first rung (in the flattened arrays) and its number of rungs.
    nodes: Ints
    starts: Ints
    lengths: Ints
    # For each rung: whether no cut lies there, and the weight on its left.
    closed: Bools
    size: Sums
    # The node's samples, then its sums, beside each rung.
    totals: list[Sums]

    @abstractmethod
    def sums(self) -> Iterable[tuple[int, Sums]]:
        """Each class with its weight on the left of each rung."""

    @abstractmethod
    def rank_at(self, rungs: Ints | slice) -> Ints:
        """The rank of the value just below these rungs."""

    def sides(self, criterion: Criterion) -> tuple[Sums, Floats, Floats]:
        """The weight on the right of each rung, and the criterion's size terms for left and right."""
        right = self.totals[0] - self.size
        return right, criterion.size_term(self.size), criterion.size_term(right)

    def spread(self, per_segment: Sums) -> Sums:
        return per_segment.repeat(self.lengths).reshape(self.closed.shape)

    def at(self, values: Sums, rungs: Ints) -> Sums:
        """Some rungs of an array, which may be one that all columns share."""
        return values.take(rungs % values.size)


class SortedLadder(Ladder):
    """A rung after every entry, for columns with many distinct values."""

    def __init__(self, batch: Batch, ordered: Ordered) -> None:
        crowd, self._batch, self._ordered = batch.crowd, batch, ordered
        self.nodes = np.arange(len(batch) * len(ordered.tied)) % len(batch)
        self.lengths = crowd.sizes[self.nodes]
        self.starts = starts_of(self.lengths)
        self.closed = ordered.tied
        self.closed[:, crowd.starts + crowd.sizes - 1] = True
        self.totals = batch.entry_totals
        weights = ordered.weights
        self.size = batch.entry_positions if weights is None else self._running(weights.copy(), batch.samples)

    def _running(self, values: Sums, totals: Sums) -> Sums:
        return running_sums(values, self._batch.crowd.starts, self._batch.crowd.sizes, totals)

    def sums(self) -> Iterator[tuple[int, Sums]]:
        batch, target, weights = self._batch, self._ordered.target, self._ordered.weights
        if batch.means is not None:
            yield 0, self._running(target.copy(), batch.sums[0])
            return
        *present, last = batch.present_classes
        rest = self.size if present else np.broadcast_to(self.size, target.shape)
        for label in present:
            is_label = target == label
            left = self._running(
                is_label.astype(np.intp) if weights is None else is_label * weights, batch.sums[label]
            )
            rest = rest - left
            yield label, left
        yield last, rest

    def rank_at(self, rungs: Ints | slice) -> Ints:
        return self._ordered.rank_at(rungs)

    def sides(self, criterion: Criterion) -> tuple[Sums, Floats, Floats]:
        if self._ordered.weights is not None:
            return super().sides(criterion)
        # Without weights, these are the same in every column.
        if not self._batch.shared_sides:
            self._batch.shared_sides.append(super().sides(criterion))
        return self._batch.shared_sides[0]


class ListedLadder(Ladder):
    """Rungs whose left sides are already summed."""

    def __init__(self, batch: Batch, nodes: Ints, lengths: Ints, size: Sums, sums: Sums) -> None:
        self.nodes, self.lengths, self.starts = nodes, lengths, starts_of(lengths)
        self.size, self._sums = size, sums
        self.closed = np.zeros(len(size), dtype=np.bool_)
        node = nodes.repeat(lengths)
        self.totals = [batch.samples[node], *batch.sums[:, node]]

    def sums(self) -> Iterable[tuple[int, Sums]]:
        return enumerate(self._sums)

    def rank_at(self, rungs: Ints | slice) -> Ints:
        return np.arange(len(self.size))[rungs]


class GroupLadder(ListedLadder):
    """A rung after every group of equal values."""

    def __init__(self, batch: Batch, groups: Groups) -> None:
        size = running_sums(groups.size.copy(), groups.starts, groups.lengths, batch.samples[groups.nodes])
        sums = running_sums(groups.sums.copy(), groups.starts, groups.lengths, batch.sums[:, groups.nodes])
        super().__init__(batch, groups.nodes, groups.lengths, size, sums)
        self.closed[self.starts + self.lengths - 1] = True
        self._ranks = groups.ranks

    def rank_at(self, rungs: Ints | slice) -> Ints:
        return self._ranks[rungs]
