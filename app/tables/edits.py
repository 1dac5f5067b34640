"""An edit is stored as a patch to the cells of another table, which never changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import orjson

from treestep.app.tables.columns import write_value
from treestep.app.tables.grid import Grid, texts, tidy
from treestep.app.tables.limits import check_shape
from treestep.app.tables.phrases import quote
from treestep.app.tables.reading import Reading
from treestep.app.tables.result import ReadTable
from treestep.engine.errors import InputError
from treestep.engine.table import Ints

# The settings that decide which cells a file has. A patch only fits the cells that it was made for.
LAYOUT = ("sheet", "header", "separator", "encoding")


@dataclass(frozen=True)
class Edit:
    """One change. It names a `row` of the table that the tree was grown on, or a `file_row`; both from 0."""

    op: Literal["set", "add", "delete", "rename", "add_column"]
    row: int | None = None
    file_row: int | None = None
    # By column name. A number is written in the column's own form, and null empties the cell.
    cells: dict[str, float | str | None] = field(default_factory=dict)
    # The column to rename, and the name that it or a new column takes.
    column: str = ""
    name: str = ""


def write_patch(read: ReadTable, edits: Sequence[Edit]) -> bytes:
    """The patch for edits whose rows all refer to `read` as it is now."""
    if not edits:
        raise InputError("The edit changes nothing.")
    changed: list[tuple[int, int, str]] = []
    added: list[list[str]] = []
    deleted: set[int] = set()
    names, new_names = list(read.names), list[str]()
    for edit in edits:
        cells = _written_cells(read, edit)
        if edit.op == "add":
            usual = [{"weight": "1", "parts": "train"}.get(role.job, "") for role in read.roles]
            added.append([cells.get(index, text) for index, text in enumerate(usual)])
        elif edit.op == "delete":
            deleted.add(_file_row(read, edit))
        elif edit.op == "rename":
            index = _free_column(read, edit.column)
            names[index] = _unused_name(edit.name, [*names[:index], *names[index + 1 :], *new_names])
        elif edit.op == "add_column":
            new_names.append(_unused_name(edit.name, [*names, *new_names]))
        else:
            changed += [(_file_row(read, edit), index, text) for index, text in cells.items()]
    layout = {name: getattr(read.reading, name) for name in LAYOUT}
    patch = {"layout": layout, "set": changed, "add": added, "delete": sorted(deleted)}
    if new_names or tuple(names) != read.names:
        # In front of the target, so that the last column stays the one to predict.
        at = next((index for index, role in enumerate(read.roles) if role.job == "target"), 0) or len(names)
        patch["columns"] = {"names": names, "at": at, "new_names": new_names}
    try:
        return orjson.dumps(patch)
    except orjson.JSONEncodeError:
        raise InputError("A cell holds something that is not text.") from None


def _free_column(read: ReadTable, name: str) -> int:
    """Settings go by name, and must fit the table before an edit as well as after it."""
    index, reading = read.grid.find(name, "edit"), read.reading
    lists = (*reading.ignore, *reading.categorical, *reading.numeric, *reading.class_counts)
    named = (reading.target, reading.weight, reading.parts, *lists)
    if index in map(read.grid.locate, filter(None, named)):
        raise InputError(f"A setting names {quote(name)}. Clear that setting before renaming the column.")
    return index


def _unused_name(given: str, taken: Sequence[str]) -> str:
    name = tidy(given)
    if not name:
        raise InputError("A column needs a name.")
    if name in taken:
        raise InputError(f"There is already a column {quote(name)}.")
    return name


def _written_cells(read: ReadTable, edit: Edit) -> dict[int, str]:
    cells = {}
    for name, value in edit.cells.items():
        if read.reading.class_counts and name == read.table.target.name:
            raise InputError("This table gives its classes as counts. Change those under Edit the table.")
        index = read.grid.find(name, "edit")
        if isinstance(value, int | float) and not np.isfinite(value):
            raise InputError("A cell's number must be finite.")
        cells[index] = (
            write_value(read.roles[index].typed, value) if isinstance(value, int | float) else value or ""
        )
    return cells


def _file_row(read: ReadTable, edit: Edit) -> int:
    row, count = (edit.file_row, len(read.grid.cells)) if edit.row is None else (edit.row, len(read.rows))
    if row is None or not 0 <= row < count:
        raise InputError(f"An edit must name a row from 0 to {count - 1:,}.")
    return row if edit.row is None else int(read.rows[row])


def patch_layout(patch: bytes) -> Reading:
    return Reading(**orjson.loads(patch)["layout"])


def apply_patches(grid: Grid, patches: Sequence[bytes]) -> Grid:
    grid = replace(grid, cells=grid.cells.copy(), notes=(), origin=grid.origin or grid)
    for patch in map(orjson.loads, patches):
        cells = grid.cells
        for row, index, text in patch["set"]:
            cells[row, index] = text.strip()
        if patch["delete"]:
            cells = np.delete(cells, patch["delete"], axis=0)
        if patch["add"]:
            check_shape(len(cells) + len(patch["add"]), len(grid.names))
            cells = np.concatenate([cells, texts(patch["add"])])
        grid = replace(grid, cells=cells)
        if columns := patch.get("columns"):
            grid = _widened(replace(grid, names=tuple(columns["names"])), columns["at"], columns["new_names"])
    if not len(grid.cells):
        raise InputError("A table needs at least one row.")
    # Lines are numbered as the editor shows them.
    return replace(grid, lines=np.arange(1, len(grid.cells) + 1))


def kept_rows(rows: Ints, patches: Sequence[bytes]) -> Ints:
    for patch in map(orjson.loads, patches):
        rows = np.concatenate([np.delete(rows, patch["delete"]), np.full(len(patch["add"]), -1)])
    return rows


def _widened(grid: Grid, at: int, names: list[str]) -> Grid:
    """With empty columns of these names in front of column `at`."""
    check_shape(len(grid.cells), len(grid.names) + len(names))

    def moved(index: int) -> int:
        return index + len(names) * (index >= at)

    empty = np.zeros((len(grid.cells), len(names)), dtype=grid.cells.dtype)
    return replace(
        grid,
        names=(*grid.names[:at], *names, *grid.names[at:]),
        cells=np.hstack([grid.cells[:, :at], empty, grid.cells[:, at:]]),
        declared={moved(index): labels for index, labels in grid.declared.items()},
        unnamed=frozenset(map(moved, grid.unnamed)),
        apart=frozenset(map(moved, grid.apart)),
        origin=grid.origin and _widened(grid.origin, at, names),
    )
