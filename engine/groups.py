"""A node's rows counted by value: the way to score categories, and numbers with few distinct values."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treestep.engine.batch import Batch
from treestep.engine.criteria import Sums
from treestep.engine.crowd import starts_of
from treestep.engine.rules import Rules
from treestep.engine.table import Ints


@dataclass(frozen=True, eq=False)
class Groups:
    """The values present in each segment, by rising rank. A segment is one column at one node."""

    # Each segment's node and its number of groups.
    nodes: Ints
    lengths: Ints
    # Each group's rank, weight and sums (a row for each class).
    ranks: Ints
    size: Sums
    sums: Sums

    @cached_property
    def starts(self) -> Ints:
        return starts_of(self.lengths)

    @cached_property
    def segment(self) -> Ints:
        return np.arange(len(self.lengths)).repeat(self.lengths)

    def pick(self, groups: Ints, segments: Ints | slice = slice(None)) -> "Groups":
        """The given groups, which must fill the given segments in order."""
        return Groups(
            self.nodes[segments],
            self.lengths[segments],
            self.ranks[groups],
            self.size[groups],
            self.sums[:, groups],
        )


def count_groups(batch: Batch, columns: Ints, rules: Rules) -> Groups:
    """The groups of these columns at every node, column by column."""
    nodes, entries = len(batch), len(batch.crowd.rows)
    widths = rules.coding.missing_rank[columns] + 1
    is_dense = nodes * widths <= 4 * entries
    if is_dense.all() and widths.max() <= 4 * widths.mean():
        found = [_count_cells(batch, columns, int(widths.max()), rules)]
    else:
        found = [
            _count_cells(batch, columns[at : at + 1], width, rules)
            if is_dense[at]
            else _count_sparse(batch, columns.item(at), width, rules)
            for at, width in enumerate(widths.tolist())
        ]
    lengths, ranks, size, sums = (np.concatenate(parts, axis=-1) for parts in zip(*found, strict=True))
    return Groups(np.arange(nodes * len(columns)) % nodes, lengths, ranks, size, sums)


def _tally(batch: Batch, cell: Ints, cells: int) -> Sums:
    """A row for each class; for a numeric target, a row of deviations and one of weights."""
    weights = batch.crowd.weights
    if batch.means is None:
        return np.bincount(cell, weights, len(batch.sums) * cells).reshape(-1, cells)
    return np.array([np.bincount(cell, batch.scored, cells), np.bincount(cell, weights, cells)])


def _size_and_sums(batch: Batch, tally: Sums) -> tuple[Sums, Sums]:
    if batch.means is None:
        return tally.sum(axis=0), tally
    return tally[1].astype(batch.samples.dtype), tally[:1]


def _count_cells(batch: Batch, columns: Ints, width: int, rules: Rules) -> tuple[Ints, Ints, Sums, Sums]:
    """Counts into a full grid of nodes and values."""
    base, ranks, rows = batch.entry_cells * width, rules.coding.ranks, batch.crowd.rows
    tallies = [
        _tally(batch, base + ranks[c].take(rows, mode="wrap"), len(batch) * width) for c in columns.tolist()
    ]
    size, sums = _size_and_sums(batch, np.concatenate(tallies, axis=1))
    filled = np.flatnonzero(size > 0)
    segment, rank = np.divmod(filled, width)
    return np.bincount(segment), rank, size[filled], sums.take(filled, axis=1)


def _count_sparse(batch: Batch, column: int, width: int, rules: Rules) -> tuple[Ints, Ints, Sums, Sums]:
    """Where most of that grid would be empty, numbers only the cells in use."""
    crowd = batch.crowd
    names, cell = np.unique(crowd.owner * width + rules.coding.ranks[column][crowd.rows], return_inverse=True)
    if batch.means is None:
        cell += batch.target * len(names)
    node, rank = np.divmod(names, width)
    return np.bincount(node), rank, *_size_and_sums(batch, _tally(batch, cell, len(names)))
