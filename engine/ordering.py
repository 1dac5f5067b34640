"""Two ways to put each node's entries in the order of a column: sorting, and sifting a kept order."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from treestep.engine.batch import Batch
from treestep.engine.coding import Coding
from treestep.engine.criteria import Sums
from treestep.engine.table import Bools, Floats, Ints

# A node's number must fit a byte, beside the mark for rows that are at none of them.
MOST_NODES_SIFTED = 255
_CELLS_IN_A_SORT = 2048


class Ordered(NamedTuple):
    """A row for each column, holding the batch's entries by node and then by value."""

    # The entries' classes or deviations, and their weights.
    target: Sums
    weights: Floats | None
    # Whether the next entry has the same value. Not set for a node's last entry.
    tied: Bools
    ranks: Sums
    # The entry at each place, where the sort carried it.
    entries: Ints | None = None


def _mark_ties(ranks: Sums, tied: Bools) -> None:
    np.equal(ranks[1:], ranks[:-1], out=tied[:-1])


def sort(batch: Batch, columns: Ints, coding: Coding) -> Ordered:
    """Packs node, rank and class (or entry) into one whole number, so a plain sort orders them all.

    `columns` has a row for each row of the result: one column for all nodes, or one for each.
    """
    crowd, entries = batch.crowd, len(batch.crowd.rows)
    classes_only = crowd.weights is None and batch.means is None
    cargo_bits, rank_bits = (
        ((len(batch.sums) if classes_only else entries) - 1).bit_length(),
        coding.rank_bits,
    )
    keys = coding.ranks_in(columns, crowd.rows) if columns.shape[1] == 1 else coding.ranks_at(columns, crowd)
    if (len(crowd.sizes) - 1).bit_length() + rank_bits + cargo_bits > 32:
        keys = keys.astype(np.int64)
    keys <<= cargo_bits
    labels = crowd.owner << (rank_bits + cargo_bits)
    labels |= crowd.target if classes_only else np.arange(entries)
    keys |= labels.astype(keys.dtype, copy=False)
    if keys.size <= _CELLS_IN_A_SORT:
        keys.sort()
    else:
        # Entries are already grouped by node, so short runs of whole nodes are all that needs sorting.
        runs = crowd.starts // max(_CELLS_IN_A_SORT // len(columns), 256)
        for start, end in pairwise([0, *crowd.starts[1:][runs[1:] != runs[:-1]].tolist(), entries]):
            keys[:, start:end].sort()
    target, weights, order = keys & ((1 << cargo_bits) - 1), None, None
    if not classes_only:
        order = target.astype(np.intp, copy=False)
        target, weights = (
            batch.scored.take(order),
            None if crowd.weights is None else crowd.weights.take(order),
        )
    keys >>= cargo_bits
    keys &= (1 << rank_bits) - 1
    tied = np.empty(keys.shape, dtype=np.bool_)
    _mark_ties(keys.ravel(), tied.ravel())
    return Ordered(target, weights, tied, keys, order)


class Sieve:
    """Picks each node's rows out of a column's kept order. It needs each row to stand at one node at most."""

    def __init__(self, batch: Batch, coding: Coding) -> None:
        self._batch, self._coding = batch, coding
        self._node = self._by_row(batch.crowd.owner.astype(np.uint8), MOST_NODES_SIFTED)
        self.fits = np.count_nonzero(self._node != MOST_NODES_SIFTED) == len(batch.crowd.rows)
        self._deviations = None if batch.means is None else self._by_row(batch.scored)
        self._weights = None if batch.crowd.weights is None else self._by_row(batch.crowd.weights)

    def _by_row(self, values: Sums, elsewhere: int = 0) -> Sums:
        spread = np.full(self._coding.ranks.shape[1], elsewhere, dtype=values.dtype)
        spread[self._batch.crowd.rows] = values
        return spread

    def sift(self, columns: Ints) -> Ordered:
        batch, shape = self._batch, (len(columns), len(self._batch.crowd.rows))
        target, ranks = np.empty(shape, dtype=batch.scored.dtype), np.empty(shape, dtype=np.uint32)
        tied, weights = np.zeros(shape, dtype=np.bool_), None if self._weights is None else np.empty(shape)
        for row, column in enumerate(columns.tolist()):
            order = self._coding.orders[column]
            if len(batch) == 1 and shape[1] == len(order.rows):
                places = np.arange(shape[1])
            else:
                places = self._node.take(order.rows, mode="wrap").argsort(kind="stable")[: shape[1]]
            scored = (
                order.labels if self._deviations is None else self._deviations.take(order.rows, mode="wrap")
            )
            assert scored is not None
            scored.take(places, out=target[row], mode="wrap")
            if self._weights is not None and weights is not None:
                self._weights.take(order.rows, mode="wrap").take(places, out=weights[row], mode="wrap")
            if order.ranks is None:
                ranks[row] = places
            else:
                order.ranks.take(places, out=ranks[row], mode="wrap")
                _mark_ties(ranks[row], tied[row])
        return Ordered(target, weights, tied, ranks)
