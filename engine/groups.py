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
    found = [_count_column(batch, column, rules) for column in columns.tolist()]
    lengths, ranks, size, sums = (np.concatenate(parts, axis=-1) for parts in zip(*found, strict=True))
    return Groups(np.tile(np.arange(len(batch)), len(columns)), lengths, ranks, size, sums)


def _count_column(batch: Batch, column: int, rules: Rules) -> tuple[Ints, Ints, Sums, Sums]:
    crowd, nodes, classes = batch.crowd, len(batch), len(batch.sums)
    width = rules.coding.missing_rank.item(column) + 1
    cell = rules.coding.ranks[column].take(crowd.rows, mode="wrap").astype(np.intp)
    names = None
    if nodes * width > 4 * len(cell):
        # Most cells would be empty, so number only those in use.
        names, cell = np.unique(crowd.owner * width + cell, return_inverse=True)
        cells = len(names)
        if batch.means is None:
            cell += batch.target * cells
    else:
        cells = nodes * width
        cell += batch.entry_cells * width
    if batch.means is None:
        sums: Sums = np.bincount(cell, crowd.weights, classes * cells).reshape(classes, cells)
        size: Sums = sums.sum(axis=0)
    else:
        sums = np.bincount(cell, batch.scored, cells)[np.newaxis]
        size = np.bincount(cell, crowd.weights, cells)
    filled = np.flatnonzero(size > 0)
    node, rank = np.divmod(filled if names is None else names[filled], width)
    return np.bincount(node, minlength=nodes), rank, size[filled], sums.take(filled, axis=1)
