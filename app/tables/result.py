"""A table that has been read, with everything that was decided on the way."""

from dataclasses import dataclass
from typing import Any

from treestep.app.tables.assemble import assemble
from treestep.app.tables.grid import Grid
from treestep.app.tables.inspection import inspect
from treestep.app.tables.reading import Reading
from treestep.app.tables.roles import Role, assign_roles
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
