"""From columns with roles to the table that the engine grows on."""

import numpy as np
from numpy.typing import NDArray

from treestep.engine.errors import InputError, LimitError
from treestep.engine.table import Column, Floats, Ints, Table, sorted_labels

from .columns import take
from .grid import Grid, distinct_names
from .limits import MOST_CLASSES, check_shape
from .phrases import counted, on_lines, quote
from .roles import PART_WORDS, Job, Role

# Sums and squares of anything smaller stay finite.
_LARGEST = 1e100


def assemble(grid: Grid, roles: list[Role]) -> tuple[Table, Ints, list[str]]:
    """The table, the grid's row for each of its rows, and notes."""

    def having(job: Job) -> list[int]:
        return [index for index, role in enumerate(roles) if role.job == job]

    notes, weights = [], None
    if counts := having("class_counts"):
        rows, target, weights = _spread_counts(grid, roles, counts)
    else:
        column = roles[having("target")[0]].typed.column
        missing = np.isnan(column.values)
        rows = np.flatnonzero(~missing)
        target = take(column, rows)
        if missing.any():
            where = on_lines(grid.lines[missing].tolist())
            notes.append(
                f"Left out {counted(int(missing.sum()), 'row')} with no {quote(column.name)} ({where})."
            )
        for index in having("weight"):
            weights = _amounts(grid, index, roles[index].typed.column.values[rows], rows)
    _check_target(target, weights)
    marks = [_parts(grid, index, roles[index].typed.column, rows) for index in having("parts")]
    features = tuple(take(roles[index].typed.column, rows) for index in having("feature"))
    return Table(features, target, weights, marks[0] if marks else None), rows, notes


def _spread_counts(grid: Grid, roles: list[Role], indexes: list[int]) -> tuple[Ints, Column, Floats]:
    """One row for each class that a line counts."""
    classes = sorted_labels({grid.names[index] for index in indexes})
    everything = np.arange(len(grid.cells))
    columns = []
    for index in map(grid.names.index, classes):
        values = np.where(grid.cells[:, index] == "", 0, roles[index].typed.column.values)
        columns.append(_amounts(grid, index, values, everything))
    counts = np.column_stack(columns)
    rows, codes = np.nonzero(counts)
    check_shape(len(rows), len(roles) - len(indexes))
    name = distinct_names([*grid.names, "class"])[0][-1]
    return rows, Column(name, codes.astype(np.float64), classes), counts[rows, codes]


def _amounts(grid: Grid, index: int, values: Floats, rows: Ints) -> Floats:
    wrong = ~((values >= 0) & (values < _LARGEST))
    if wrong.any():
        raise _wrong_cell(grid, index, rows[np.argmax(wrong)], "a count of rows is a number, 0 or more")
    return values


def _parts(grid: Grid, index: int, column: Column, rows: Ints) -> NDArray[np.int8]:
    lookup = np.array(
        [*(PART_WORDS.get(label.lower(), -1) for label in column.categories or ()), -1], np.int8
    )
    codes = np.nan_to_num(column.values[rows], nan=-1) if column.categories else np.full(len(rows), -1)
    parts = lookup[codes.astype(np.intp)]
    if (parts < 0).any():
        raise _wrong_cell(
            grid, index, rows[np.argmax(parts < 0)], "a row's part is train, validation or test"
        )
    if parts.all():
        raise InputError(f"No row is marked train in {quote(column.name)}, so there is nothing to grow on.")
    return parts


def _wrong_cell(grid: Grid, index: int, row: np.intp, rule: str) -> InputError:
    text = grid.cells[row, index]
    found = quote(text) if text else "empty"
    return InputError(f"On line {grid.lines[row]}, {quote(grid.names[index])} is {found}, but {rule}.")


def _check_target(target: Column, weights: Floats | None) -> None:
    if weights is not None and not weights.any():
        raise InputError("Every count is 0, so the table stands for no rows.")
    if target.categories is None and np.abs(target.values).max() >= _LARGEST:
        raise InputError(f"The target {quote(target.name)} has numbers too large to square (1e100 or more).")
    if len(target.categories or ()) > MOST_CLASSES:
        raise LimitError(
            f"The target {quote(target.name)} has {len(target.categories or ()):,} different values; the limit "
            f"is {MOST_CLASSES} classes. Choose another target, or for numbers set task=regression."
        )
