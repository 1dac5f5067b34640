"""Two ways to put each node's entries in the order of a column: sorting, and sifting a kept order."""

from collections.abc import Callable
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
    # Whether the next entry has the same value.
    tied: Bools
    # The ranks at some positions of the flattened arrays.
    rank_at: Callable[[Ints | slice], Ints]


def _ties(ranks: Sums) -> Bools:
    tied = np.empty(ranks.shape, dtype=np.bool_)
    np.equal(ranks[..., 1:], ranks[..., :-1], out=tied[..., :-1])
    return tied


def sort(batch: Batch, columns: Ints, coding: Coding) -> Ordered:
    """Packs node, rank and class (or entry) into one whole number, so a plain sort orders them all.

    `columns` has a row for each row of the result: one column for all nodes, or one for each.
    """
    crowd, entries = batch.crowd, len(batch.crowd.rows)
    classes_only = crowd.weights is None and batch.means is None
    cargo_bits = ((len(batch.sums) if classes_only else entries) - 1).bit_length()
    rank_bits = int(coding.missing_rank[columns].max()).bit_length()
    keys: Sums = np.empty((len(columns), entries), dtype=np.uint32)
    if columns.shape[1] == 1:
        for row, column in zip(keys, columns[:, 0].tolist(), strict=True):
            coding.ranks[column].take(crowd.rows, out=row, mode="wrap")
    else:
        cells = (columns * coding.ranks.shape[1]).repeat(crowd.sizes, axis=1)
        coding.ranks.take(np.add(cells, crowd.rows, out=cells), out=keys, mode="wrap")
    if (len(batch) - 1).bit_length() + rank_bits + cargo_bits > 32:
        keys = keys.astype(np.int64)
    keys <<= cargo_bits
    cargo = batch.target if classes_only else np.arange(entries)
    keys |= (crowd.owner << (rank_bits + cargo_bits) | cargo).astype(keys.dtype, copy=False)
    # Entries are already grouped by node, so short runs of whole nodes are all that needs sorting.
    runs = crowd.starts // max(_CELLS_IN_A_SORT // len(columns), 256)
    edges = crowd.starts[1:][runs[1:] != runs[:-1]].tolist()
    for start, end in pairwise([0, *edges, entries]):
        keys[:, start:end].sort(axis=1)
    target, weights = keys & ((1 << cargo_bits) - 1), None
    if not classes_only:
        weights = None if crowd.weights is None else crowd.weights.take(target)
        target = batch.scored.take(target)
    keys >>= cargo_bits
    flat, mask = keys.reshape(-1), (1 << rank_bits) - 1
    return Ordered(target, weights, _ties(keys), lambda at: (flat[at] & mask).astype(np.intp))


class Sieve:
    """Picks each node's rows out of a column's kept order. It needs each row to stand at one node at most."""

    def __init__(self, batch: Batch, coding: Coding) -> None:
        self._batch, self._coding = batch, coding
        self._node = self._by_row(batch.crowd.owner.astype(np.uint8), MOST_NODES_SIFTED)
        self.fits = np.count_nonzero(self._node != MOST_NODES_SIFTED) == len(batch.crowd.rows)
        self._target = self._by_row(batch.scored)
        self._weights = None if batch.crowd.weights is None else self._by_row(batch.crowd.weights)

    def _by_row(self, values: Sums, elsewhere: int = 0) -> Sums:
        spread = np.full(self._coding.ranks.shape[1], elsewhere, dtype=values.dtype)
        spread[self._batch.crowd.rows] = values
        return spread

    def sift(self, columns: Ints) -> Ordered:
        coding, entries, listed = self._coding, len(self._batch.crowd.rows), columns.tolist()
        rows = np.empty((len(listed), entries), dtype=np.intp)
        tied = np.zeros(rows.shape, dtype=np.bool_)
        for position, column in enumerate(listed):
            order = coding.orders[column]
            if len(self._batch) > 1 or entries < len(order):
                by_node = self._node.take(order, mode="wrap").argsort(kind="stable")
                order.take(by_node[:entries], out=rows[position], mode="wrap")
            else:
                rows[position] = order
            if len(coding.levels[column]) < len(order):
                tied[position] = _ties(coding.ranks[column].take(rows[position], mode="wrap"))

        def rank_at(at: Ints | slice) -> Ints:
            column = columns.repeat(entries) if isinstance(at, slice) else columns[at // entries]
            return coding.ranks.take(column * coding.ranks.shape[1] + rows.reshape(-1)[at]).astype(np.intp)

        weights = None if self._weights is None else self._weights.take(rows, mode="wrap")
        return Ordered(self._target.take(rows, mode="wrap"), weights, tied, rank_at)
