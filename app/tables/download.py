"""Tables as CSV that is safe to open in a spreadsheet, and that reads back the same."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np

from treestep.app.tables.columns import write_value
from treestep.app.tables.grid import FORMULA, tidy
from treestep.app.tables.identifiers import BESIDE
from treestep.app.tables.result import ReadTable

_NUMBER = re.compile(r"[+-][\d.,]+(?:[eE][+-]?\d+)?", re.ASCII)


def safe_cell(text: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run as a formula."""
    if FORMULA.match(text.lstrip()) and not _NUMBER.fullmatch(text):
        return f"'{text}"
    return text


def write_csv(rows: Iterable[Sequence[str]]) -> str:
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(map(safe_cell, row) for row in rows)
    return file.getvalue()


def table_csv(read: ReadTable) -> bytes:
    """Every row and column of the file. The byte order mark tells Excel that it is UTF-8."""
    columns = [[_heading(read, index), *_written(read, index)] for index in range(len(read.names))]
    if beside := [index for index, role in enumerate(read.roles) if role.reason == BESIDE]:
        columns.insert(beside[0], [""] * len(columns[0]))
    return write_csv(zip(*columns, strict=True)).encode("utf-8-sig")


def download_name(read: ReadTable) -> str:
    stem = re.sub(r"\.(?:csv|tsv|txt|data|xlsx?|ods|arff|md)\b", "", read.name, flags=re.IGNORECASE)
    return f"{stem}.csv"


def _heading(read: ReadTable, index: int) -> str:
    """Under a made-up name, R's and pandas' row numbers would come back as a feature."""
    made_up = index in read.grid.unnamed and read.names[index] == f"Column {index + 1}"
    return "" if made_up and read.roles[index].reason else read.names[index]


def _written(read: ReadTable, index: int) -> list[str]:
    """The cells as typed, except that dates are ISO and the decimal mark is a point."""
    typed, cells = read.roles[index].typed, read.grid.cells[:, index].tolist()
    if typed.column.categories is not None:
        return [tidy(text) for text in cells]
    if typed.column.dates or typed.style.mark == ",":
        for row in np.flatnonzero(~np.isnan(typed.column.values)).tolist():
            cells[row] = write_value(typed, typed.column.values[row]).replace(",", ".")
    return list(cells)
