"""Tables by their bytes, or by their id: an example's name or a stored table's hash."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treestep.app.examples import EXAMPLES
from treestep.app.tables.download import table_csv
from treestep.app.tables.edits import Edit, apply_patches, kept_rows, patch_layout, write_patch
from treestep.app.tables.files import read_grid
from treestep.app.tables.grid import tidy
from treestep.app.tables.reading import AS_FOUND, Reading
from treestep.app.tables.result import ReadTable, interpret
from treestep.app.tables.store import contents, file_name, lineage, store_table
from treestep.engine.errors import InputError

_EDITED = " (edited)"


def read_table(data: bytes, name: str, reading: Reading = AS_FOUND) -> ReadTable:
    return interpret(read_grid(data, reading), file_name(name), reading)


def open_table(table_id: str, reading: Reading = AS_FOUND) -> ReadTable:
    if example := EXAMPLES.get(table_id):
        grid = read_grid(example.data, replace(reading, encoding=reading.encoding or "utf-8"))
        read = interpret(grid, example.title, reading)
        return replace(read, about=example.about, credit=example.credit)
    entries = lineage(table_id)
    example = EXAMPLES.get(entries[0].parent or "")
    data, *patches = [example.data, *contents(entries)] if example else contents(entries)
    if not patches:
        return read_table(data, entries[0].name, reading)
    grid = apply_patches(read_grid(data, patch_layout(patches[0])), patches)
    kept = kept_rows(np.arange(len((grid.origin or grid).cells)), patches)
    read = interpret(grid, entries[-1].name, reading)
    return replace(read, credit=example.credit if example else None, kept_rows=kept)


def table_bytes(table_id: str) -> tuple[bytes, str]:
    """A file that holds the table, and its name."""
    if example := EXAMPLES.get(table_id):
        return example.data, example.title
    entry = lineage(table_id)[-1]
    return table_csv(open_table(table_id)) if entry.parent else contents([entry])[0], entry.name


def parent_of(table_id: str) -> str:
    parent = None if table_id in EXAMPLES else lineage(table_id)[-1].parent
    if parent is None:
        raise InputError("This table was not made by editing another.")
    return parent


def table_size(table_id: str) -> int:
    """The bytes that opening the table reads."""
    if example := EXAMPLES.get(table_id):
        return len(example.data)
    return sum(entry.size for entry in lineage(table_id))


def store_edit(table_id: str, read: ReadTable, edits: Sequence[Edit]) -> tuple[str, ReadTable]:
    """The id and content of `read` after the edits. Nothing is stored unless the result can be read."""
    patch = write_patch(read, edits)
    name = read.name.removesuffix(_EDITED) + _EDITED
    edited = interpret(apply_patches(read.grid, [patch]), name, read.reading)
    if any(edit.op == "rename" for edit in edits) and edited.table.target.name not in _target_names(
        read, edits
    ):
        raise InputError("That name would make another column the target. Choose a different one.")
    kept = kept_rows(np.arange(len(read.grid.cells)) if read.kept_rows is None else read.kept_rows, [patch])
    return store_table(patch, name, parent=table_id), replace(edited, credit=read.credit, kept_rows=kept)


def _target_names(read: ReadTable, edits: Sequence[Edit]) -> set[str]:
    """What the target may be called after the edits."""
    own = read.grid.locate(read.table.target.name)
    renamed = {
        tidy(edit.name) for edit in edits if edit.op == "rename" and read.grid.locate(edit.column) == own
    }
    return renamed or {read.table.target.name}
