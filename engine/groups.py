"""A node's rows counted by value: the way to score categories, and numbers with few distinct values."""

from typing import NamedTuple

import numpy as np

from treestep.engine.batch import Batch
from treestep.engine.coding import Coding
from treestep.engine.criteria import Sums
from treestep.engine.crowd import edges_of
from treestep.engine.table import Bools, Ints

# A full grid of nodes, values and classes pays while it has this many cells for each entry.
_SPARSEST_GRID = 16


class Groups(NamedTuple):
    """The values present in each segment, by rising rank. A segment is one column at one node."""

    # Each segment's node, column and number of groups.
    nodes: Ints
    columns: Ints
    lengths: Ints
    # Each group's rank, weight and sums (a row for each class).
    ranks: Ints
    size: Sums
    sums: Sums

    def pick(self, groups: Ints, segments: Ints) -> "Groups":
        """The given groups, which must fill the given segments in order."""
        return Groups(
            self.nodes[segments],
            self.columns[segments],
            self.lengths[segments],
            self.ranks[groups],
            self.size[groups],
            self.sums.take(groups, 1),
        )


def fit_a_grid(batch: Batch, columns: Ints, coding: Coding) -> Bools:
    return coding.missing_rank[columns] * (len(batch) * len(batch.sums)) <= _SPARSEST_GRID * len(
        batch.crowd.rows
    )


def count_groups(batch: Batch, columns: Ints, coding: Coding) -> Groups:
    """The groups of these columns at every node, node by node."""
    widths = coding.missing_rank[columns] + 1
    # A slot is one value of one column.
    first_slot = edges_of(widths)
    count = _count_cells if fit_a_grid(batch, columns, coding).all() else _count_sparse
    node, slot, tally = count(batch, columns, first_slot, coding)
    column = np.arange(len(columns)).repeat(widths)[slot]
    nodes, which = np.divmod(np.arange(len(batch) * len(columns)), len(columns))
    lengths, ranks = np.bincount(node * len(columns) + column), slot - first_slot[column]
    if batch.means is None:
        return Groups(nodes, columns[which], lengths, ranks, np.add.reduce(tally), tally)
    return Groups(nodes, columns[which], lengths, ranks, tally[1].astype(batch.samples.dtype), tally[:1])


def _count_cells(batch: Batch, columns: Ints, first_slot: Ints, coding: Coding) -> tuple[Ints, Ints, Sums]:
    """Each group's node, slot and tally: a row for each class, or one of deviations and one of weights."""
    crowd, slots = batch.crowd, first_slot.item(-1)
    weights = 1 if crowd.weights is None else crowd.weights
    places = crowd.owner * slots
    # `add.at` is quick only if the amounts are of the tally's own type.
    tallies: list[tuple[Sums, Sums | float]]
    if batch.means is None:
        grid = np.zeros((len(batch.sums), len(batch) * slots), dtype=batch.sums.dtype)
        places += crowd.target * np.intp(grid.shape[1])
        tallies = [(grid.ravel(), weights)]
    else:
        grid = np.zeros((2, len(batch) * slots))
        tallies = [(grid[0], batch.scored), (grid[1], 1.0 * weights)]
    for column, first in zip(columns.tolist(), first_slot.tolist(), strict=False):
        cell = places + coding.ranks[column].take(crowd.rows, mode="wrap")
        for tally, amounts in tallies:
            # Quicker than `bincount`, which first looks for the largest cell.
            np.add.at(tally[first:], cell, amounts)
    [filled] = ((np.add.reduce(grid) if batch.means is None else grid[1]) > 0).nonzero()
    node, slot = np.divmod(filled, slots)
    return node, slot, grid.take(filled, 1)


def _count_sparse(batch: Batch, columns: Ints, first_slot: Ints, coding: Coding) -> tuple[Ints, Ints, Sums]:
    """Where most of that grid would be empty, numbers only the cells in use."""
    crowd, copies = batch.crowd, len(columns)
    slots = coding.ranks_in(columns, crowd.rows) + first_slot[:-1, np.newaxis]
    names, cell = np.unique((crowd.owner * first_slot[-1] + slots).ravel(), return_inverse=True)
    scored = np.tile(batch.scored, copies)
    weights = None if crowd.weights is None else np.tile(crowd.weights, copies)
    if batch.means is None:
        tally = np.bincount(scored * np.intp(len(names)) + cell, weights, len(batch.sums) * len(names))
    else:
        tally = np.concatenate([np.bincount(cell, scored), np.bincount(cell, weights)])
    node, slot = np.divmod(names, first_slot[-1])
    return node, slot, tally.reshape(-1, len(names))
