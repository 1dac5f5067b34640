"""A table's cells, with no layout left to detect. It is the form in which a link carries a table.

Links are kept for years, so a field may be added, with a default, but none may change its meaning.
"""

from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

import numpy as np

from treestep.app.tables.grid import FileFormat, Grid, distinct_names, texts
from treestep.app.tables.limits import check_shape
from treestep.engine import InputError

if TYPE_CHECKING:
    from pydantic import TypeAdapter

SNAPSHOT = b"\0treestep snapshot 1\n"
DAMAGED = (
    "The table in the link is damaged or cut short. Some mail and chat programs break long links: "
    "copy the whole link into the address bar, or ask for it again."
)


@dataclass(frozen=True)
class Snapshot:
    names: tuple[str, ...]
    # A list for each column.
    cells: tuple[tuple[str, ...], ...]
    # As in `Grid` and `FileFormat`.
    notes: tuple[str, ...] = ()
    declared: dict[int, tuple[str, ...] | None] = field(default_factory=dict)
    weight: int | None = None
    unnamed: tuple[int, ...] = ()
    decimal: Literal[".", ","] | None = None
    # Only for an edited table whose rows are drawn into parts: each row's place before the edits, which is
    # negative if it was added, and what decided the draw then, by column.
    former_rows: tuple[int, ...] = ()
    former_cells: dict[int, tuple[str, ...]] = field(default_factory=dict)

    def check(self) -> None:
        width, rows = len(self.names), max(map(len, self.cells), default=0)
        former = max(map(len, self.former_cells.values()), default=0)
        check_shape(max(rows, former), width)
        kept = [row for row in self.former_rows if row >= 0]
        columns = {*self.declared, *self.unnamed, *self.former_cells, self.weight or 0}
        if not (
            rows
            and [*map(len, self.cells)] == [rows] * width
            and distinct_names(self.names)[0] == self.names
            and columns <= set(range(width))
            and len(self.former_rows) == (rows if former else 0)
            and all(len(cells) == former for cells in self.former_cells.values())
            and all(-(2**31) < row < former for row in self.former_rows)
            and kept == sorted(set(kept))
        ):
            raise InputError(DAMAGED)

    def grid(self) -> Grid:
        cells = texts(self.cells).T
        return Grid(
            self.names,
            cells,
            np.arange(1, len(cells) + 1),
            FileFormat("link", header=1, decimal=self.decimal),
            self.notes,
            self.declared,
            weight=self.weight,
            unnamed=frozenset(self.unnamed),
        )

    def to_bytes(self) -> bytes:
        return SNAPSHOT + _json().dump_json(self, exclude_defaults=True)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Snapshot":
        try:
            snapshot = _json().validate_json(data.removeprefix(SNAPSHOT))
        except ValueError:
            raise InputError(DAMAGED) from None
        snapshot.check()
        return snapshot


@cache
def _json() -> "TypeAdapter[Snapshot]":
    # Imported on first use, since the command line starts sooner without it.
    from pydantic import TypeAdapter

    return TypeAdapter(Snapshot)
