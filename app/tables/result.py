"""A table that has been read, with everything that was decided on the way."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from treestep.app.tables.assemble import assemble
from treestep.app.tables.grid import Grid
from treestep.app.tables.inspection import inspect
from treestep.app.tables.reading import Reading
from treestep.app.tables.roles import Role, assign_roles
from treestep.engine.errors import InputError
from treestep.engine.table import Ints, Table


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
    about: str | None = None
    credit: str | None = None
    # After edits: the unedited grid's row for each row of the grid, or -1 for an added one.
    kept_rows: Ints | None = None

    @cached_property
    def original(self) -> "ReadTable | None":
        """The table before any edit, under the same settings. None if there was no edit."""
        if self.grid.origin is None:
            return None
        try:
            return interpret(replace(self.grid.origin, names=self.names), self.name, self.reading)
        except InputError:
            # The settings need cells that only the edits gave, such as a new target.
            return None

    @cached_property
    def original_rows(self) -> Ints | None:
        """For each row of `table`, its row in `original.table`, or -1 if it has none."""
        if self.original is None or self.kept_rows is None:
            return None
        before = self.original._row_keys(self.original.rows)
        now = self._row_keys(self.kept_rows[self.rows])
        at = np.minimum(np.searchsorted(before, now), len(before) - 1)
        return np.where(before[at] == now, at, -1)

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


def interpret(grid: Grid, name: str, reading: Reading) -> ReadTable:
    roles, role_notes = assign_roles(grid, reading)
    table, rows, row_notes = assemble(grid, roles)
    return ReadTable(name, table, grid, tuple(roles), rows, (*grid.notes, *role_notes, *row_notes), reading)
