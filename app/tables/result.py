"""A table that has been read, with everything that was decided on the way."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from treestep.app.tables.assemble import assemble
from treestep.app.tables.columns import read_column
from treestep.app.tables.grid import Grid
from treestep.app.tables.inspection import inspect
from treestep.app.tables.patches import History
from treestep.app.tables.reading import Reading
from treestep.app.tables.roles import Role, assign_roles, role_notes
from treestep.app.tables.schema import Schema, guess_schema
from treestep.app.tables.targets import find_leaks, leak_notes
from treestep.engine import InputError, Ints, Table


@dataclass(frozen=True, eq=False)
class ReadTable:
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
    history: History | None
    # The likely columns to predict, best first, and the note that names them if the first is in doubt.
    targets: tuple[str, ...]
    target_note: str | None
    # The features that are the target in other words.
    leaks: tuple[str, ...]
    about: str | None = None
    credit: str | None = None

    @property
    def target_evident(self) -> bool:
        return self.target_note is None

    def reread(self, reading: Reading) -> "ReadTable":
        """The same cells and schema, with other corrections."""
        return interpret(self.grid, self.name, reading, self.schema, self.history)

    @cached_property
    def original(self) -> "ReadTable | None":
        """The table before any edit, under the same settings. None if there was no edit."""
        if self.history is None:
            return None
        try:
            return interpret(self.history.original, self.name, self.reading, self.schema)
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
        return inspect(self)


def interpret(
    grid: Grid, name: str, reading: Reading, schema: Schema | None = None, history: History | None = None
) -> ReadTable:
    """Without a schema, one is guessed."""
    if schema is None:
        schema, typed = guess_schema(grid)
    elif len(schema.columns) != len(grid.names):
        raise InputError("The stored table's schema does not fit its cells. Open the file again.")
    else:
        typed = [read_column(grid, index, own.style) for index, own in enumerate(schema.columns)]
        # What the new cells decide, such as the type of a column that was empty, stays decided.
        decided = (replace(own, style=read.style) for own, read in zip(schema.columns, typed, strict=True))
        schema = replace(schema, columns=tuple(decided))
    if history:
        reading = reading.renamed(history.present_name)
    roles, targets, doubt = assign_roles(grid, history.original if history else grid, schema, typed, reading)
    table, rows, row_notes = assemble(grid, roles)
    # The lines of a table of counts are no sample.
    leaks = () if reading.class_counts else find_leaks(table)
    notes = (*grid.notes, *filter(None, [doubt]), *role_notes(roles), *row_notes, *leak_notes(leaks, table))
    return ReadTable(
        name, table, grid, tuple(roles), rows, notes, reading, schema, history, targets, doubt, leaks
    )
