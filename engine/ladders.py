"""A ladder lists a node's two-way cuts in order, with the running class counts on the left of each.

Many nodes and columns share one array: a *segment* is one column at one node, and a *rung* is one cut.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

import numpy as np

from treestep.engine.batch import Batch
from treestep.engine.criteria import Sums
from treestep.engine.crowd import starts_of
from treestep.engine.groups import Groups
from treestep.engine.rules import Rules
from treestep.engine.table import Bools, Ints


def running_sums(values: Sums, starts: Ints, lengths: Ints) -> Sums:
    """Sums along the last axis that start again with each segment. Overwrites `values`."""
    if len(starts) == 1:
        return values.cumsum(axis=-1, out=values)
    totals = np.add.reduceat(values, starts, axis=-1)
    if values.dtype.kind == "i":
        values[..., starts[1:]] -= totals[..., :-1]
        return values.cumsum(axis=-1, out=values)
    # Returning to zero after each segment keeps a heavy node from drowning a light one in rounding.
    ends = starts + lengths - 1
    values[..., ends] -= totals
    values.cumsum(axis=-1, out=values)
    values[..., starts[1] :] -= values[..., ends[:-1]].repeat(lengths[1:], axis=-1)
    values[..., ends] = totals
    return values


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

    def spread(self, per_segment: Sums) -> Sums:
        return per_segment.repeat(self.lengths).reshape(self.closed.shape)

    def at(self, values: Sums, rungs: Ints) -> Sums:
        """Some rungs of an array, which may be one that all columns share."""
        return (
            values.take(rungs, mode="wrap")
            if values.ndim == self.closed.ndim
            else values[rungs % len(values)]
        )


class SortedLadder(Ladder):
    """A rung after every entry, for columns with many distinct values.

    Node, rank and class are packed into one whole number, so a single vectorised sort orders them all.
    """

    def __init__(self, batch: Batch, columns: Ints, rules: Rules) -> None:
        crowd, self._batch, self._classes = batch.crowd, batch, len(rules.classes)
        self._counting = crowd.weights is None and self._classes > 0
        entries = len(crowd.rows)
        cargo = batch.target if self._counting else np.arange(entries)
        cargo_bits = ((self._classes if self._counting else entries) - 1).bit_length()
        self._rank_bits = int(rules.coding.missing_rank[columns].max()).bit_length()
        bits = (len(batch) - 1).bit_length() + self._rank_bits + cargo_bits
        keys: Sums = np.empty((len(columns), entries), dtype=np.uint32)
        for row, column in zip(keys, columns.tolist(), strict=True):
            rules.coding.ranks[column].take(crowd.rows, out=row, mode="clip")
        keys = keys.astype(np.uint32 if bits <= 32 else np.uint64, copy=False)
        keys <<= cargo_bits
        keys |= (crowd.owner << (self._rank_bits + cargo_bits) | cargo).astype(keys.dtype)
        keys.sort(axis=1)
        self._cargo = keys & ((1 << cargo_bits) - 1)
        keys >>= cargo_bits
        self._keys = keys

        self.nodes = np.tile(np.arange(len(batch)), len(columns))
        self.lengths = crowd.sizes[self.nodes]
        self.starts = starts_of(self.lengths)
        self.closed = np.empty(keys.shape, dtype=np.bool_)
        np.equal(keys[:, 1:], keys[:, :-1], out=self.closed[:, :-1])
        self.closed[:, crowd.starts + crowd.sizes - 1] = True
        self.totals = batch.entry_totals
        self.size = (
            batch.entry_positions if crowd.weights is None else self._running(self._ordered(crowd.weights))
        )

    def _ordered(self, values: Sums) -> Sums:
        return values.take(self._cargo.astype(np.intp), mode="clip")

    def _running(self, values: Sums) -> Sums:
        return running_sums(values, self._batch.crowd.starts, self._batch.crowd.sizes)

    def sums(self) -> Iterator[tuple[int, Sums]]:
        batch = self._batch
        if not self._classes:
            yield 0, self._running(self._ordered(batch.deviations))
            return
        *present, last = np.flatnonzero(batch.sums.any(axis=1)).tolist()
        labels = self._cargo if self._counting else self._ordered(batch.target)
        weights = None if batch.crowd.weights is None else self._ordered(batch.crowd.weights)
        rest = self.size
        for label in present:
            is_label = labels == label
            left = self._running(is_label.astype(np.intp) if weights is None else is_label * weights)
            rest = rest - left
            yield label, left
        yield last, np.broadcast_to(rest, self.closed.shape)

    def rank_at(self, rungs: Ints | slice) -> Ints:
        return (self._keys.reshape(-1)[rungs] & ((1 << self._rank_bits) - 1)).astype(np.intp)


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
        size, sums = (
            running_sums(part.copy(), groups.starts, groups.lengths) for part in (groups.size, groups.sums)
        )
        super().__init__(batch, groups.nodes, groups.lengths, size, sums)
        self.closed[self.starts + self.lengths - 1] = True
        self._ranks = groups.ranks

    def rank_at(self, rungs: Ints | slice) -> Ints:
        return self._ranks[rungs]
