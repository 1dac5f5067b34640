"""From columns with roles to the table that the engine grows on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from treestep.app.core.numbers import count
from treestep.app.tables.columns.inference import take_rows
from treestep.app.tables.grid import Grid, distinct_names
from treestep.app.tables.limits import MOST_CLASSES, check_shape
from treestep.app.tables.quoting import on_lines, quote
from treestep.app.tables.schema.identifiers import PART_WORDS
from treestep.app.tables.schema.roles import Role, RoleKind
from treestep.engine import Column, Floats, InputError, Ints, LimitError, Table, sorted_labels

# Sums and squares of anything smaller stay finite.
LARGEST = 1e100


def engine_table(grid: Grid, roles: list[Role]) -> tuple[Table, Ints, list[str]]:
    """The table, the grid's row for each of its rows, and notes."""

    def columns_with(kind: RoleKind) -> list[Column]:
        return [role.typed.column for role in roles if role.kind == kind]

    notes, weights = [], None
    if counts := columns_with("class_counts"):
        rows, target, weights = _counted_classes(grid, counts)
    else:
        column = columns_with("target")[0]
        missing = np.isnan(column.values)
        rows = np.flatnonzero(~missing)
        target = take_rows(column, rows)
        if missing.any():
            left_out, where = count(int(missing.sum()), "row"), on_lines(grid.lines[missing].tolist())
            notes.append(f"Left out {left_out} with no {quote(column.name)} ({where}).")
        for weight in columns_with("weight"):
            weights = row_weights(grid, weight, rows)
    if weights is not None and not weights.any():
        setting = "class_counts" if counts else "weight"
        raise InputError("Every count is 0, so the table stands for no rows.", setting)
    _check_target(target)
    parts = next((_parts(grid, column, rows) for column in columns_with("parts")), None)
    features = tuple(take_rows(column, rows) for column in columns_with("feature"))
    return Table(features, target, weights, parts), rows, notes


def row_weights(grid: Grid, column: Column, rows: Ints, setting: str = "weight") -> Floats:
    values = column.values[rows]
    wrong = ~((values >= 0) & (values < LARGEST))
    if wrong.any():
        row = int(rows[np.argmax(wrong)])
        raise grid.wrong_cell(column.name, row, "a count of rows is a number, 0 or more", setting)
    return values


def expand_counts(grid: Grid, columns: Sequence[Column]) -> tuple[Ints, Floats, Floats]:
    """One row for each class that a line counts: the line, the class and the count. An empty cell is 0."""
    everything, counts = np.arange(len(grid.cells)), []
    for column in columns:
        values = np.where(grid.cells[:, grid.names.index(column.name)] == "", 0, column.values)
        counts.append(row_weights(grid, replace(column, values=values), everything, "class_counts"))
    table = np.column_stack(counts)
    rows, codes = np.nonzero(table)
    return rows, codes.astype(np.float64), table[rows, codes]


def _counted_classes(grid: Grid, columns: list[Column]) -> tuple[Ints, Column, Floats]:
    by_name = {column.name: column for column in columns}
    classes = sorted_labels(set(by_name))
    rows, codes, weights = expand_counts(grid, [by_name[label] for label in classes])
    check_shape(len(rows), len(grid.names) - len(classes))
    return rows, Column(distinct_names([*grid.names, "class"])[0][-1], codes, classes), weights


def _parts(grid: Grid, column: Column, rows: Ints) -> NDArray[np.int8]:
    known = [PART_WORDS.get(label.lower(), -1) for label in column.categories or ()]
    codes = np.nan_to_num(column.values[rows], nan=-1) if column.categories else np.full(len(rows), -1)
    parts = np.array([*known, -1], np.int8)[codes.astype(np.intp)]
    if (parts < 0).any():
        row = int(rows[np.argmax(parts < 0)])
        raise grid.wrong_cell(column.name, row, "a row's part is train, validation or test", "parts")
    if parts.all():
        raise InputError(
            f"No row is marked train in {quote(column.name)}, so there is nothing to grow on.", "parts"
        )
    return parts


def _check_target(target: Column) -> None:
    name, classes = quote(target.name), len(target.categories or ())
    if target.categories is None and np.abs(target.values).max() >= LARGEST:
        raise InputError(f"The target {name} has numbers too large to square (1e100 or more).", "target")
    if classes > MOST_CLASSES:
        raise LimitError(
            f"The target {name} has {classes:,} different values; the limit is {MOST_CLASSES} classes. "
            "Choose another target, or for numbers set task=regression.",
            setting="target",
        )
