"""An edit is stored as a patch: JSON that lists changes to the cells of a table, which never changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from pydantic_core import from_json, to_json

from treestep.app.tables.cells.labels import match_labels, tidy
from treestep.app.tables.columns.inference import write_value
from treestep.app.tables.columns.quantities import file_style
from treestep.app.tables.grid import Grid, texts
from treestep.app.tables.limits import check_shape
from treestep.app.tables.quoting import quote
from treestep.app.tables.reader import EditHistory, ReadTable
from treestep.app.tables.reading import LAYOUT, Reading
from treestep.app.tables.schema.guess import ColumnSchema, Schema
from treestep.engine import InputError

_DAMAGED = "The stored edit is damaged: it does not fit its table. Open the file again, and repeat the edit."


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


def write_patch(read: ReadTable, edits: Sequence[Edit]) -> tuple[bytes, Schema]:
    """The patch for edits whose rows all refer to `read` as it is now, and the schema after it."""
    if not edits:
        raise InputError("The edit changes nothing.")
    changed: list[tuple[int, int, str]] = []
    added: list[list[str]] = []
    deleted: set[int] = set()
    names, new_names = list(read.names), list[str]()
    for edit in edits:
        cells = _written_cells(read, edit)
        if edit.op == "add":
            defaults = [{"weight": "1", "parts": "train"}.get(role.kind, "") for role in read.roles]
            added.append([cells.get(index, text) for index, text in enumerate(defaults)])
        elif edit.op == "delete":
            deleted.add(_file_row(read, edit))
        elif edit.op == "rename":
            index = read.grid.find(edit.column, "edit")
            names[index] = _unused_name(edit.name, [*names[:index], *names[index + 1 :], *new_names])
        elif edit.op == "add_column":
            new_names.append(_unused_name(edit.name, [*names, *new_names]))
        else:
            changed += [(_file_row(read, edit), index, text) for index, text in cells.items()]
    layout = read.schema.given_layout or read.reading.layout
    written = [[row[index] for row in added] for index in range(len(names))]
    for _, index, text in changed:
        written[index].append(text)
    columns = _with_spellings(read, written)
    patch: dict[str, Any] = {"layout": layout, "set": changed, "add": added, "delete": sorted(deleted)}
    if new_names or tuple(names) != read.names:
        # In front of the target, so that the last column stays the one to predict.
        at = next((index for index, role in enumerate(read.roles) if role.kind == "target"), 0) or len(names)
        patch["columns"] = {"names": names, "at": at, "new_names": new_names}
        columns[at:at] = [ColumnSchema(file_style(read.grid))] * len(new_names)
    try:
        return to_json(patch), replace(read.schema, columns=tuple(columns))
    except ValueError:
        raise InputError("A cell holds something that is not text.") from None


def _with_spellings(read: ReadTable, written: Sequence[list[str]]) -> list[ColumnSchema]:
    """A typed cell takes the spelling of the label that the column has, never the other way round."""
    columns = []
    for index, (own, role) in enumerate(zip(read.schema.columns, read.roles, strict=True)):
        # Numbers that are read as classes have labels too.
        labels, known = role.typed.style.labels, role.typed.column.categories
        if labels is not None and known and (cells := [tidy(text) for text in written[index] if text]):
            spelt = zip(cells, match_labels(cells, known), strict=True)
            labels = {text: label for text, label in spelt if label not in ("", text)} | labels
        columns.append(replace(own, style=replace(own.style, labels=labels)))
    return columns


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
        if not isinstance(value, int | float):
            cells[index] = value or ""
        elif np.isfinite(value):
            cells[index] = write_value(read.roles[index].typed, value)
        else:
            raise InputError("A cell's number must be finite.")
    return cells


def _file_row(read: ReadTable, edit: Edit) -> int:
    row, count = (edit.file_row, len(read.grid.cells)) if edit.row is None else (edit.row, len(read.rows))
    if row is None or not 0 <= row < count:
        raise InputError(f"An edit must name a row from 0 to {count - 1:,}.")
    return row if edit.row is None else int(read.rows[row])


def patch_layout(patch: bytes) -> Reading:
    """The layout settings that the patch was made under. With others, its rows and columns would not fit."""
    try:
        return Reading(**{name: from_json(patch)["layout"][name] for name in LAYOUT})
    except (ValueError, TypeError, KeyError):
        raise InputError(_DAMAGED) from None


def apply_patches(
    grid: Grid, history: EditHistory | None, patches: Sequence[bytes]
) -> tuple[Grid, EditHistory]:
    history = history or EditHistory(grid, np.arange(len(grid.cells)), tuple((name,) for name in grid.names))
    grid = replace(grid, cells=grid.cells.copy(), notes=())
    try:
        for patch in patches:
            grid, history = _patched(grid, history, from_json(patch))
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError):
        raise InputError(_DAMAGED) from None
    if not len(grid.cells):
        raise InputError("A table needs at least one row.")
    # Lines are numbered as the editor shows them.
    return replace(grid, lines=np.arange(1, len(grid.cells) + 1)), history


def _patched(grid: Grid, history: EditHistory, patch: dict[str, Any]) -> tuple[Grid, EditHistory]:
    cells, rows, original = grid.cells, history.rows, history.original
    for row, index, text in patch["set"]:
        cells[row, index] = text.strip()
    if patch["delete"]:
        cells, rows = np.delete(cells, patch["delete"], axis=0), np.delete(rows, patch["delete"])
    if patch["add"]:
        check_shape(len(cells) + len(patch["add"]), len(grid.names))
        cells = np.concatenate([cells, texts(patch["add"])])
        rows = np.append(rows, rows.min(initial=0) - 1 - np.arange(len(patch["add"])))
    grid, names = replace(grid, cells=cells), history.names
    if columns := patch.get("columns"):
        at, new_names = columns["at"], columns["new_names"]
        grid, original = (_insert_columns(own, columns["names"], at, new_names) for own in (grid, original))
        names = (*names[:at], *[("",)] * len(new_names), *names[at:])
    names = tuple((*former, name) for former, name in zip(names, grid.names, strict=True))
    return grid, EditHistory(original, rows, names)


def _insert_columns(grid: Grid, names: list[str], at: int, new_names: list[str]) -> Grid:
    """Rename the columns to `names`, and insert empty ones in front of column `at`."""
    check_shape(len(grid.cells), len(names) + len(new_names))

    def moved(index: int) -> int:
        return index + len(new_names) * (index >= at)

    empty = np.zeros((len(grid.cells), len(new_names)), dtype=grid.cells.dtype)
    return replace(
        grid,
        names=(*names[:at], *new_names, *names[at:]),
        cells=np.hstack([grid.cells[:, :at], empty, grid.cells[:, at:]]),
        declared={moved(index): labels for index, labels in grid.declared.items()},
        unnamed=frozenset(map(moved, grid.unnamed)),
        apart=frozenset(map(moved, grid.apart)),
        ignored=frozenset(map(moved, grid.ignored)),
        target=None if grid.target is None else moved(grid.target),
        weight=None if grid.weight is None else moved(grid.weight),
    )
