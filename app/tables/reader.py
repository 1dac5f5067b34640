"""Runs the stages: bytes to a grid, the grid to a schema, and both with the settings to a table."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from treestep.app.tables.cells.labels import fold
from treestep.app.tables.columns.inference import TypedColumn, read_column
from treestep.app.tables.columns.quantities import Style
from treestep.app.tables.formats.detect import read_grid
from treestep.app.tables.grid import FileFormat, Grid, texts
from treestep.app.tables.inspection import FIRST_ROWS, class_counts, describe_column
from treestep.app.tables.quoting import file_name
from treestep.app.tables.reading import AUTOMATIC, Reading
from treestep.app.tables.schema.guess import ColumnSchema, Schema, guess_schema
from treestep.app.tables.schema.roles import Role, assign_roles, role_notes
from treestep.app.tables.schema.table import engine_table
from treestep.app.tables.schema.targets import find_leaks, leak_notes
from treestep.engine import InputError, Ints, Table


@dataclass(frozen=True, eq=False)
class EditHistory:
    """How an edited grid came from its file."""

    # The file's cells, under the present names. An added column is empty here.
    original: Grid
    # The original's row for each row. Added rows are -1, -2 and so on.
    rows: Ints
    # For each column, its name before each edit, and then now. It is empty before the column was added.
    names: tuple[tuple[str, ...], ...]

    @property
    def former_names(self) -> dict[str, str | None]:
        """For each column that the last edit renamed, its name before; None for one that it added."""
        return {now: before or None for *_, before, now in self.names if before != now}

    def present_name(self, name: str) -> str:
        """A setting may still call a column by a name that it had before."""
        if self.original.locate(name) is None:
            for names in self.names:
                if fold(name) in map(fold, names):
                    return names[-1]
        return name


@dataclass(frozen=True, eq=False)
class ReadTable:
    """The table for the engine, with its cells as text and everything that was decided while reading."""

    name: str
    table: Table
    grid: Grid
    # One for each column of the grid.
    roles: tuple[Role, ...]
    # The grid's row for each row of the table.
    rows: Ints
    notes: tuple[str, ...]
    reading: Reading
    # The guesses, without the corrections in `reading`.
    schema: Schema
    # None unless the table was edited.
    history: EditHistory | None
    # The likely columns to predict, best first, and the note that names them if the first is in doubt.
    targets: tuple[str, ...]
    target_note: str | None
    # The features that give the target away.
    leaks: tuple[str, ...]
    about: str | None = None
    credit: str | None = None

    @property
    def target_evident(self) -> bool:
        return self.target_note is None

    def with_layout(self, given: Reading) -> "ReadTable":
        """With the layout recorded in its schema, ready to be stored."""
        schema = replace(self.schema, given_layout=given.layout, found_layout=self.grid.form.layout)
        return replace(self, schema=schema)

    def reread(self, reading: Reading) -> "ReadTable":
        """The same cells and schema, with other corrections."""
        return build_table(self.grid, self.name, reading, self.schema, self.history)

    @cached_property
    def original(self) -> "ReadTable | None":
        """The table before any edit, under the same settings. None if there was no edit."""
        if self.history is None:
            return None
        try:
            return build_table(self.history.original, self.name, self.reading, self.schema)
        except InputError:
            # The settings need cells that only the edits gave, such as a new target.
            return None

    @cached_property
    def original_rows(self) -> Ints | None:
        """For each row of `table`, its row in `original.table`, or a negative number if it has none."""
        if self.original is None or self.history is None:
            return None
        before = self.original._row_keys(self.original.rows)
        # A test file's rows come after the edited ones.
        lines = np.append(self.history.rows, -1)[np.minimum(self.rows, len(self.history.rows))]
        now = self._row_keys(lines)
        at = np.minimum(np.searchsorted(before, now), len(before) - 1)
        return np.where(before[at] == now, at, np.minimum(lines, -1))

    def _row_keys(self, lines: Ints) -> Ints:
        """With class counts, a line gives one row for each class."""
        if not self.reading.class_counts:
            return lines
        return lines * len(self.table.classes) + self.table.target.values.astype(np.intp)

    @property
    def names(self) -> tuple[str, ...]:
        """Every column of the file, those set aside too."""
        return self.grid.names

    def cells(self, row: int) -> list[str]:
        """A row of the table as it was typed, in the order of `names`."""
        return list(self.grid.cells[self.rows[row]].tolist())

    def inspect(self) -> dict[str, Any]:
        """How the file was read, as JSON values."""
        table = self.table
        styles = [role.typed.style for role in self.roles]
        marks = [style.mark for style in styles if style.basis not in ("guess", "doubt")]
        return {
            "name": self.name,
            "rows": int(np.count_nonzero(np.bincount(self.rows))),
            "target": table.target.name,
            "targets": list(self.targets),
            "target_evident": self.target_evident,
            "target_note": self.target_note,
            "leaks": list(self.leaks),
            "leak_notes": leak_notes(self.leaks, table),
            "parts_columns": [role.typed.column.name for role in self.roles if role.offer == "parts"],
            "task": table.task,
            "classes": class_counts(table),
            "notes": list(self.notes),
            "columns": [describe_column(role) for role in self.roles],
            "form": asdict(self.grid.form) | {"decimal": max(marks, key=marks.count, default=None)},
            "edited": self.history is not None,
            "first_rows": self.grid.cells[:FIRST_ROWS].tolist(),
        }


def read_table(data: bytes, name: str, reading: Reading = AUTOMATIC) -> ReadTable:
    return build_table(read_grid(data, reading), file_name(name), reading).with_layout(reading)


def read_frame(frame: Any, reading: Reading = AUTOMATIC, name: str = "table", y: Any = None) -> ReadTable:
    """A pandas or Polars frame, a dict of columns, or rows by columns. `y` adds a target column."""
    # Imported on first use, since only notebooks need narwhals.
    from treestep.app.tables.formats.frames import frame_grid

    grid, declared = frame_grid(frame, y)
    categorical = (*reading.categorical, *(own for own in declared if own not in reading.numeric))
    target = reading.target or (grid.names[-1] if y is not None else None)
    return build_table(grid, name, replace(reading, target=target, categorical=categorical))


def as_read(table: Table, name: str) -> ReadTable:
    """A table whose columns already have their types. Nothing is guessed, and its grid's cells are empty."""
    columns, rows = (*table.features, table.target), np.arange(len(table))
    styles = [Style(".", "format", type="categorical" if own.categories else "numeric") for own in columns]
    *features, target = map(TypedColumn, columns, styles)
    roles = (*(Role(own, "feature") for own in features), Role(target, "target"))
    cells = np.broadcast_to(texts([""]), (len(rows), len(columns)))
    grid = Grid(tuple(own.name for own in columns), cells, rows + 1, FileFormat("frame", decimal="."))
    schema = Schema(tuple(map(ColumnSchema, styles)))
    return ReadTable(name, table, grid, roles, rows, (), AUTOMATIC, schema, None, grid.names[-1:], None, ())


def build_table(
    grid: Grid, name: str, reading: Reading, schema: Schema | None = None, history: EditHistory | None = None
) -> ReadTable:
    """Read the grid by the schema, which is guessed if none is given, and by the user's corrections."""
    if schema is None:
        schema, typed = guess_schema(grid)
    elif len(schema.columns) != len(grid.names):
        raise InputError("The stored table's schema does not fit its cells. Open the file again.")
    else:
        typed = [read_column(grid, index, own.style) for index, own in enumerate(schema.columns)]
        # Keep what edited cells have decided, such as the type of a column that was empty.
        decided = (replace(own, style=read.style) for own, read in zip(schema.columns, typed, strict=True))
        schema = replace(schema, columns=tuple(decided))
    if history:
        reading = reading.renamed(history.present_name)
    roles, targets, doubt = assign_roles(grid, history.original if history else grid, schema, typed, reading)
    table, rows, row_notes = engine_table(grid, roles)
    # A table of class counts lists combinations, not observations.
    leaks = () if reading.class_counts else find_leaks(table)
    notes = (*grid.notes, *filter(None, [doubt]), *role_notes(roles), *row_notes, *leak_notes(leaks, table))
    return ReadTable(
        name, table, grid, tuple(roles), rows, notes, reading, schema, history, targets, doubt, leaks
    )
