"""A row that a user typed, as one value in each column."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic_core import from_json

from treestep.app.study import Study
from treestep.app.tables import read_row
from treestep.engine import Column, InputError

# Past the year 9999.
_MOST_DAYS = 3e6


def parse_cells(row: str) -> dict[str, Any]:
    try:
        cells = from_json(row.encode(), allow_inf_nan=False)
    except ValueError:
        cells = None
    if not isinstance(cells, dict) or not all(map(_is_cell, cells.values())):
        raise InputError(
            'row must be a JSON object with a value for each column, such as {"Wind": "Weak", "Age": 30}.'
        )
    return cells


def _is_cell(value: object) -> bool:
    if isinstance(value, int | float):
        # JSON can write numbers that no float holds, such as 1e999.
        return abs(value) <= sys.float_info.max
    return value is None or isinstance(value, str)


def read_values(study: Study, row: str) -> list[Column]:
    """Text is read as the table's own cells were. A JSON number in a column of numbers is taken as it is."""
    cells = parse_cells(row)
    numeric = {column.name for column in study.model.table.features if column.categories is None}
    numbers = {name: cell for name, cell in cells.items() if name in numeric and type(cell) in (int, float)}
    texts = {name: "" if cell is None else str(cell) for name, cell in cells.items() if name not in numbers}
    columns = read_row(study.source, texts).features
    return [_with_value(each, numbers[each.name]) if each.name in numbers else each for each in columns]


def row_cells(columns: Sequence[Column], row: int) -> dict[str, str | float | None]:
    """One row as `read_values` takes it."""

    def cell(column: Column) -> str | float | None:
        value = float(column.values[row])
        if np.isnan(value):
            return None
        return value if column.categories is None else column.categories[int(value)]

    return {column.name: cell(column) for column in columns}


def _with_value(column: Column, number: float) -> Column:
    if column.dates and abs(number) > _MOST_DAYS:
        raise InputError(f"{column.name} takes a date, and {number:g} days from 1970 is not one.")
    return replace(column, values=np.array([float(number)]))
