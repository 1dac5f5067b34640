"""Takes a snapshot of a table for a link, without what the receiver has no need to see, and opens one."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from treestep.app.tables.cells.labels import tidy
from treestep.app.tables.formats.snapshot import Snapshot
from treestep.app.tables.grid import Grid
from treestep.app.tables.reader import EditHistory, ReadTable
from treestep.app.tables.reading import AUTOMATIC
from treestep.app.tables.schema.guess import ColumnSchema, Schema

# The roles of the columns that decide which rows are held out.
_DRAWN_BY = ("target", "weight", "class_counts", "parts")


def take_snapshot(grid: Grid, kept: Sequence[int]) -> Snapshot:
    """The cells that these columns have now. The file's notes stay behind, as they may quote other lines."""
    place = {index: at for at, index in enumerate(kept)}
    return Snapshot(
        tuple(grid.names[index] for index in kept),
        tuple(tuple(grid.cells[:, index].tolist()) for index in kept),
        declared={place[index]: labels for index, labels in grid.declared.items() if index in place},
        weight=None if grid.weight is None else place.get(grid.weight),
        unnamed=tuple(place[index] for index in sorted(grid.unnamed) if index in place),
        decimal="," if grid.form.decimal == "," else "." if grid.form.decimal else None,
    )


def column_schemas(read: ReadTable, kept: Sequence[int]) -> tuple[ColumnSchema, ...]:
    """These columns' schemas, without the spellings that only deleted or overwritten cells had."""
    schemas = []
    for index in kept:
        own, cells = read.schema.columns[index], set(map(tidy, read.grid.cells[:, index].tolist()))
        labels = own.style.labels and {text: to for text, to in own.style.labels.items() if text in cells}
        schemas.append(replace(own, style=replace(own.style, labels=labels)))
    return tuple(schemas)


def with_former_draw(snapshot: Snapshot, reads: Collection[ReadTable]) -> Snapshot:
    """With as much of the unedited table as keeps each row in its part and its fold, for each reading."""
    former: dict[int, tuple[str, ...]] = {}
    rows: tuple[int, ...] = ()
    for read in reads:
        if read.history is None or read.original is None:
            continue
        rows = tuple(read.history.rows.tolist())
        for index, role in enumerate(read.original.roles):
            if role.kind not in _DRAWN_BY:
                continue
            column, at = role.typed.column, snapshot.names.index(read.names[index])
            if role.kind == "target" and column.categories is None and not column.dates:
                # The draw depends only on the targets' order, so their values stay private.
                ranks = np.unique(column.values, return_inverse=True)[1]
                former.setdefault(
                    at, tuple(np.where(np.isnan(column.values), "", ranks.astype(str)).tolist())
                )
            else:
                former[at] = tuple(read.original.grid.cells[:, index].tolist())
    return replace(snapshot, former_rows=rows, former_cells=former)


def snapshot_schema(snapshot: Snapshot, columns: tuple[ColumnSchema, ...]) -> Schema:
    return Schema(columns, AUTOMATIC.layout, snapshot.grid().form.layout)


def open_snapshot(snapshot: Snapshot) -> tuple[Grid, EditHistory | None]:
    grid = snapshot.grid()
    if not snapshot.former_cells:
        return grid, None
    rows, length = np.array(snapshot.former_rows, np.intp), max(map(len, snapshot.former_cells.values()))
    cells = np.zeros((length, len(grid.names)), dtype=grid.cells.dtype)
    cells[rows[rows >= 0]] = grid.cells[rows >= 0]
    for index, column in snapshot.former_cells.items():
        cells[:, index] = column
    original = replace(grid, cells=cells, lines=np.arange(1, length + 1))
    return grid, EditHistory(original, rows, tuple((name, name) for name in grid.names))
