"""From columns with roles to the table that the engine grows on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from treestep.app.core.numbers import count
from treestep.app.tables.columns import take
from treestep.app.tables.grid import Grid, distinct_names
from treestep.app.tables.identifiers import PART_WORDS
from treestep.app.tables.limits import MOST_CLASSES, check_shape
from treestep.app.tables.phrases import on_lines, quote
from treestep.app.tables.roles import Job, Role
from treestep.engine import Column, Floats, InputError, Ints, LimitError, Table, sorted_labels

# Sums and squares of anything smaller stay finite.
LARGEST = 1e100


def assemble(grid: Grid, roles: list[Role]) -> tuple[Table, Ints, list[str]]:
    """The table, the grid's row for each of its rows, and notes."""

    def having(job: Job) -> list[Column]:
        return [role.typed.column for role in roles if role.job == job]

    notes, weights = [], None
    if counts := having("class_counts"):
        rows, target, weights = _counted_classes(grid, counts)
    else:
        column = having("target")[0]
        missing = np.isnan(column.values)
        rows = np.flatnonzero(~missing)
        target = take(column, rows)
        if missing.any():
            where = on_lines(grid.lines[missing].tolist())
            notes.append(
                f"Left out {count(int(missing.sum()), 'row')} with no {quote(column.name)} ({where})."
            )
        for weight in having("weight"):
            weights = row_weights(grid, weight, rows)
    if weights is not None and not weights.any():
        setting = "class_counts" if counts else "weight"
        raise InputError("Every count is 0, so the table stands for no rows.", setting)
    _check_target(target)
    marks = [_parts(grid, column, rows) for column in having("parts")]
    features = tuple(take(column, rows) for column in having("feature"))
    return Table(features, target, weights, marks[0] if marks else None), rows, notes


def row_weights(grid: Grid, column: Column, rows: Ints, setting: str = "weight") -> Floats:
    values = column.values[rows]
    wrong = ~((values >= 0) & (values < LARGEST))
    if wrong.any():
        raise grid.wrong_cell(
            column.name, int(rows[np.argmax(wrong)]), "a count of rows is a number, 0 or more", setting
        )
    return values


def spread_counts(grid: Grid, columns: Sequence[Column]) -> tuple[Ints, Floats, Floats]:
    """One row for each class that a line counts: the line, the class and the count. A blank counts none."""
    everything, counts = np.arange(len(grid.cells)), []
    for column in columns:
        blank = grid.cells[:, grid.names.index(column.name)] == ""
        counts.append(
            row_weights(
                grid, replace(column, values=np.where(blank, 0, column.values)), everything, "class_counts"
            )
        )
    table = np.column_stack(counts)
    rows, codes = np.nonzero(table)
    return rows, codes.astype(np.float64), table[rows, codes]


def _counted_classes(grid: Grid, columns: list[Column]) -> tuple[Ints, Column, Floats]:
    by_name = {column.name: column for column in columns}
    classes = sorted_labels(set(by_name))
    rows, codes, weights = spread_counts(grid, [by_name[label] for label in classes])
    check_shape(len(rows), len(grid.names) - len(classes))
    return rows, Column(distinct_names([*grid.names, "class"])[0][-1], codes, classes), weights


def _parts(grid: Grid, column: Column, rows: Ints) -> NDArray[np.int8]:
    lookup = np.array(
        [*(PART_WORDS.get(label.lower(), -1) for label in column.categories or ()), -1], np.int8
    )
    codes = np.nan_to_num(column.values[rows], nan=-1) if column.categories else np.full(len(rows), -1)
    parts = lookup[codes.astype(np.intp)]
    if (parts < 0).any():
        row = int(rows[np.argmax(parts < 0)])
        raise grid.wrong_cell(column.name, row, "a row's part is train, validation or test", "parts")
    if parts.all():
        raise InputError(
            f"No row is marked train in {quote(column.name)}, so there is nothing to grow on.",
            setting="parts",
        )
    return parts


def _check_target(target: Column) -> None:
    if target.categories is None and np.abs(target.values).max() >= LARGEST:
        raise InputError(
            f"The target {quote(target.name)} has numbers too large to square (1e100 or more).",
            setting="target",
        )
    if len(target.categories or ()) > MOST_CLASSES:
        raise LimitError(
            f"The target {quote(target.name)} has {len(target.categories or ()):,} different values; "
            f"the limit is {MOST_CLASSES} classes. Choose another target, or for numbers set task=regression.",
            setting="target",
        )
