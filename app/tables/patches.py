"""An edit is stored as a patch to the cells of another table, which never changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import orjson

from treestep.app.tables.grid import Grid, fold, texts
from treestep.app.tables.limits import check_shape
from treestep.app.tables.reading import LAYOUT, Reading
from treestep.engine import InputError, Ints

_DAMAGED = "The stored edit is damaged: it does not fit its table. Open the file again, and repeat the edit."


@dataclass(frozen=True, eq=False)
class History:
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


def patch_layout(patch: bytes) -> Reading:
    """A patch only fits the cells that it was made for."""
    try:
        return Reading(**{name: orjson.loads(patch)["layout"][name] for name in LAYOUT})
    except (ValueError, TypeError, KeyError):
        raise InputError(_DAMAGED) from None


def apply_patches(grid: Grid, history: History | None, patches: Sequence[bytes]) -> tuple[Grid, History]:
    history = history or History(grid, np.arange(len(grid.cells)), tuple((name,) for name in grid.names))
    grid = replace(grid, cells=grid.cells.copy(), notes=())
    try:
        for patch in patches:
            grid, history = _patched(grid, history, orjson.loads(patch))
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError):
        raise InputError(_DAMAGED) from None
    if not len(grid.cells):
        raise InputError("A table needs at least one row.")
    # Lines are numbered as the editor shows them.
    return replace(grid, lines=np.arange(1, len(grid.cells) + 1)), history


def _patched(grid: Grid, history: History, patch: dict[str, Any]) -> tuple[Grid, History]:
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
        grid, original = (_widened(own, columns["names"], at, new_names) for own in (grid, original))
        names = (*names[:at], *[("",)] * len(new_names), *names[at:])
    names = tuple((*former, name) for former, name in zip(names, grid.names, strict=True))
    return grid, History(original, rows, names)


def _widened(grid: Grid, names: list[str], at: int, new_names: list[str]) -> Grid:
    """Under `names`, with empty columns in front of column `at`."""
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
