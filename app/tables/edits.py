"""An edit is stored as a patch to the cells of another table, which never changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import orjson

from treestep.app.tables.columns import write_value
from treestep.app.tables.grid import Grid, texts
from treestep.app.tables.limits import check_shape
from treestep.app.tables.reading import Reading
from treestep.app.tables.result import ReadTable
from treestep.engine.errors import InputError

# The settings that decide which cells a file has. A patch only fits the cells that it was made for.
LAYOUT = ("sheet", "header", "separator", "encoding")


@dataclass(frozen=True)
class Edit:
    """One change. It names a `row` of the table that the tree was grown on, or a `file_row`; both from 0."""

    op: Literal["set", "add", "delete"]
    row: int | None = None
    file_row: int | None = None
    # By column name. A number is written in the column's own form, and null empties the cell.
    cells: dict[str, float | str | None] = field(default_factory=dict)


def write_patch(read: ReadTable, edits: Sequence[Edit]) -> bytes:
    """The patch for edits whose rows all refer to `read` as it is now."""
    if not edits:
        raise InputError("The edit changes nothing.")
    changed: list[tuple[int, int, str]] = []
    added: list[list[str]] = []
    deleted: set[int] = set()
    for edit in edits:
        cells = _written_cells(read, edit)
        if edit.op == "add":
            usual = [{"weight": "1", "parts": "train"}.get(role.job, "") for role in read.roles]
            added.append([cells.get(index, text) for index, text in enumerate(usual)])
        elif edit.op == "delete":
            deleted.add(_file_row(read, edit))
        else:
            changed += [(_file_row(read, edit), index, text) for index, text in cells.items()]
    layout = {name: getattr(read.reading, name) for name in LAYOUT}
    try:
        return orjson.dumps({"layout": layout, "set": changed, "add": added, "delete": sorted(deleted)})
    except orjson.JSONEncodeError:
        raise InputError("A cell holds something that is not text.") from None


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
    cells = grid.cells.copy()
    for patch in map(orjson.loads, patches):
        for row, index, text in patch["set"]:
            cells[row, index] = text.strip()
        if patch["delete"]:
            cells = np.delete(cells, patch["delete"], axis=0)
        if patch["add"]:
            check_shape(len(cells) + len(patch["add"]), len(grid.names))
            cells = np.concatenate([cells, texts(patch["add"])])
    if not len(cells):
        raise InputError("A table needs at least one row.")
    # Lines are numbered as the editor shows them.
    return replace(
        grid, cells=cells, lines=np.arange(1, len(cells) + 1), notes=(), origin=grid.origin or grid
    )
