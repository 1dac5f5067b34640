"""Tables as CSV that is safe to open in a spreadsheet, and that reads back the same."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from treestep.app.tables.columns import read_column
from treestep.app.tables.dates import write_date
from treestep.app.tables.grid import FORMULA, Form, Grid, distinct_names, texts, tidy
from treestep.app.tables.numbers import write_number
from treestep.app.tables.result import ReadTable
from treestep.app.tables.schema import guess_schema
from treestep.app.tables.targets import rank_targets
from treestep.engine.table import Column, sorted_labels

# Orange's flags in front of a name: class, ignore, meta or weight; continuous or discrete.
_FLAGGED = re.compile(r"(?!#)(?P<job>[cimw]?)(?P<type>[CD]?)#(?P<name>\S.*)", re.DOTALL)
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
    columns = [_written(read, index) for index in range(len(read.names))]
    # Under a made-up name, R's and pandas' row numbers would come back as a feature.
    unnamed = frozenset(
        at for at in read.grid.unnamed if read.names[at] == f"Column {at + 1}" and read.roles[at].reason
    )
    cells = texts(columns).T
    guarded = np.strings.startswith(cells, "'")
    cells[guarded] = list(map(safe_cell, cells[guarded].tolist()))
    grid = Grid(read.names, cells, read.grid.lines, Form("text"), unnamed=unnamed, apart=unnamed)
    names = ["" if index in unnamed else name for index, name in enumerate(read.names)]
    for index, flags in _flags(read, grid).items():
        names[index] = f"{flags}#{read.names[index]}"
        if flags[-1] in "CD":
            columns[index] = _values(read.roles[index].typed.column)
    return write_csv([names, *zip(*columns, strict=True)]).encode("utf-8-sig")


def download_name(read: ReadTable) -> str:
    stem = re.sub(r"\.(?:csv|tsv|txt|data|xlsx?|ods|arff|md)\b", "", read.name, flags=re.IGNORECASE)
    return f"{stem}.csv"


def _written(read: ReadTable, index: int) -> list[str]:
    """The cells as typed, except that dates are ISO and the decimal mark is a point."""
    typed, cells = read.roles[index].typed, read.grid.cells[:, index].tolist()
    if typed.column.categories is not None:
        return [tidy(text) for text in cells]
    # Plain numbers also keep 0.65 beside 7/10, and 800 whose 1.2K was deleted.
    plain = typed.style.mark == "," or typed.style.scale not in (None, 1)
    if typed.column.dates or plain or (typed.style.fractions and read.history):
        return [value or text for value, text in zip(_values(typed.column), cells, strict=True)]
    return list(cells)


def _values(column: Column) -> list[str]:
    """Each value in the one way that needs no guess."""
    labels, write = column.categories, write_date if column.dates else write_number
    return [
        "" if np.isnan(value) else labels[int(value)] if labels else write(value)
        for value in column.values.tolist()
    ]


def _flags(read: ReadTable, grid: Grid) -> dict[int, str]:
    """For the columns that would be guessed otherwise when `grid`, the download, is opened."""
    schema, typed = guess_schema(grid)
    counted, flags = read.table.weights is not None, {}
    for index, (role, own, again) in enumerate(zip(read.roles, schema.columns, typed, strict=True)):
        aside, column = own.aside_if_counted if counted else own.aside, role.typed.column
        if role.job in ("ignored", "parts"):
            flags[index] = "" if aside or own.classes is None else "i"
            continue
        if role.job == "target" and own.classes:
            again = read_column(grid, index, again.style, "categorical")
        alike = _alike(column, again.column) and (role.job == "target" or not aside)
        kind = "" if alike and not _FLAGGED.match(column.name) else "C" if column.categories is None else "D"
        flags[index] = "w" * (role.job == "weight") + kind
    free = {at: own.scores for at, own in enumerate(schema.columns) if own.scores}
    for index, role in enumerate(read.roles):
        if role.job == "target" and (any(flags.values()) or not free or rank_targets(free)[0][0] != index):
            flags[index] = "c" + flags[index]
    return {index: own for index, own in flags.items() if own}


def _alike(column: Column, again: Column) -> bool:
    if column.categories is None or again.categories is None:
        same_type = (column.categories, column.dates) == (again.categories, again.dates)
        return same_type and np.array_equal(column.values, again.values, equal_nan=True)
    return _values(column) == _values(again)


def read_flags(grid: Grid) -> Grid:
    """The grid with the flags taken off its names, and declared."""
    flagged = {at: match for at, name in enumerate(grid.names) if (match := _FLAGGED.fullmatch(name))}
    if not flagged:
        return grid
    names = [flagged[at]["name"] if at in flagged else name for at, name in enumerate(grid.names)]
    jobs = {match["job"]: at for at, match in flagged.items()}
    declared = {
        at: sorted_labels({*map(tidy, grid.cells[:, at].tolist())} - {"", "?"})
        if match["type"] == "D"
        else None
        for at, match in flagged.items()
        if match["type"]
    }
    return replace(
        grid,
        names=distinct_names(names)[0],
        form=replace(grid.form, decimal=".") if None in declared.values() else grid.form,
        declared=grid.declared | declared,
        target=jobs.get("c", grid.target),
        weight=jobs.get("w", grid.weight),
        ignored=grid.ignored | {at for at, match in flagged.items() if match["job"] in ("i", "m")},
    )
