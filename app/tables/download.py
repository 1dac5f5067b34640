"""Tables as CSV that is safe to open in a spreadsheet, and that reads back the same."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from treestep.app.core.dates import write_date
from treestep.app.tables.cells.labels import FORMULA, tidy
from treestep.app.tables.cells.numbers import write_number
from treestep.app.tables.formats.detect import read_grid
from treestep.app.tables.grid import distinct
from treestep.app.tables.reader import ReadTable, build_table
from treestep.app.tables.reading import AUTOMATIC, Reading
from treestep.engine import Column, InputError

_SUFFIX = re.compile(r"\.(?:csv|tsv|txt|data|xlsx?|ods|arff|md|tab|tex|zip|gz)\b", re.IGNORECASE)
_NUMBER = re.compile(r"[+-][\d.,]+(?:[eE][+-]?\d+)?", re.ASCII)


def _safe_cell(text: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run as a formula."""
    if FORMULA.match(text.lstrip()) and not _NUMBER.fullmatch(text):
        return f"'{text}"
    return text


def write_csv(rows: Iterable[Sequence[str]]) -> str:
    file = io.StringIO()
    # Most cells repeat.
    safe = lru_cache(10_000)(_safe_cell)
    csv.writer(file, lineterminator="\n").writerows(map(safe, row) for row in rows)
    return file.getvalue()


def table_csv(read: ReadTable) -> bytes:
    """Every row and column of the file. The byte order mark tells Excel that it is UTF-8."""
    columns = [_written(read, index) for index in range(len(read.names))]
    # Under a made-up name, R's and pandas' row numbers would come back as a feature.
    names = [
        "" if at in read.grid.unnamed and name == f"Column {at + 1}" and read.roles[at].reason else name
        for at, name in enumerate(read.names)
    ]

    def file() -> bytes:
        return write_csv([names, *zip(*columns, strict=True)]).encode("utf-8-sig")

    plain = file()
    flagged = _flags(read, _reopened(read, plain))
    for index, flags in flagged.items():
        names[index] = f"{flags}#{read.names[index]}"
        if flags[-1] in "CD":
            columns[index] = _values(read.roles[index].typed.column)
    return file() if flagged else plain


def download_name(read: ReadTable) -> str:
    return _SUFFIX.sub("", read.name) + ".csv"


def _written(read: ReadTable, index: int) -> list[str]:
    """The cells as typed, except that dates are ISO and the decimal mark is a point."""
    typed, cells = read.roles[index].typed, read.grid.cells[:, index].tolist()
    if typed.column.categories is not None:
        spellings, codes = distinct(read.grid.cells[:, index])
        return list(np.array([*map(tidy, spellings)], dtype=object)[codes])
    # Cells that are read by their neighbours, as 800 beside 1.2K, could read differently after an edit.
    plain = typed.style.mark == "," or typed.style.scale not in (None, 1)
    if typed.column.dates or plain or (typed.style.fractions and read.history):
        return [value or text for value, text in zip(_values(typed.column), cells, strict=True)]
    return list(cells)


def _values(column: Column) -> list[str]:
    """The values as labels, ISO dates or plain numbers, which need no guessing to read back."""
    labels, write = column.categories, write_date if column.dates else write_number
    return [
        "" if np.isnan(value) else labels[int(value)] if labels else write(value)
        for value in column.values.tolist()
    ]


def _reopened(read: ReadTable, plain: bytes) -> ReadTable | None:
    """The plain download read again with the same target, if it opens and has the same names."""
    with suppress(InputError):
        again, target = build_table(read_grid(plain, AUTOMATIC), read.name, AUTOMATIC), read.table.target
        if read.reading.class_counts:
            again = again.reread(Reading(class_counts=read.reading.class_counts))
        elif again.table.target.name != target.name:
            again = again.reread(Reading(target=target.name))
        return again if again.names == read.names else None
    return None


def _flags(read: ReadTable, again: ReadTable | None) -> dict[int, str]:
    """Orange's flags, for each column whose type or role is different in `again`, the plain download."""
    flags = {}
    for index, role in enumerate(read.roles):
        other, column = again and again.roles[index], role.typed.column
        if role.kind in ("ignored", "parts"):
            flags[index] = "" if other and other.reason else "i"
        else:
            alike = other and not other.reason and _alike(column, other.typed.column)
            type_flag = "" if alike else "D" if column.categories else "C"
            flags[index] = "w" * (role.kind == "weight") + type_flag
    for index, role in enumerate(read.roles):
        if role.kind == "target" and (not again or again.reading.target or any(flags.values())):
            flags[index] = "c" + flags[index]
    return {index: own for index, own in flags.items() if own}


def _alike(column: Column, again: Column) -> bool:
    same_type = (column.categories, column.dates) == (again.categories, again.dates)
    if same_type or column.categories is None or again.categories is None:
        return same_type and np.array_equal(column.values, again.values, equal_nan=True)
    return _values(column) == _values(again)
