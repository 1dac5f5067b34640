"""Lines that stand for many rows: a weight column, or a column of counts for each class."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treestep.app.tables.grid import Grid
from treestep.engine.table import Column, Floats, Ints

# Sums and squares of anything smaller stay finite.
LARGEST = 1e100


def row_weights(grid: Grid, column: Column, rows: Ints) -> Floats:
    values = column.values[rows]
    wrong = ~((values >= 0) & (values < LARGEST))
    if wrong.any():
        raise grid.wrong_cell(
            column.name, int(rows[np.argmax(wrong)]), "a count of rows is a number, 0 or more"
        )
    return values


def spread_counts(grid: Grid, columns: Sequence[Column]) -> tuple[Ints, Floats, Floats]:
    """One row for each class that a line counts: the line, the class and the count. A blank counts none."""
    everything, counts = np.arange(len(grid.cells)), []
    for column in columns:
        blank = grid.cells[:, grid.names.index(column.name)] == ""
        counts.append(
            row_weights(grid, replace(column, values=np.where(blank, 0, column.values)), everything)
        )
    table = np.column_stack(counts)
    rows, codes = np.nonzero(table)
    return rows, codes.astype(np.float64), table[rows, codes]
