"""What can be made out of a file that was refused, so that the user can see what to correct."""

from dataclasses import asdict
from typing import Any

from treestep.app.tables.delimited import decode
from treestep.app.tables.files import read_grid
from treestep.app.tables.inspection import FIRST_ROWS
from treestep.app.tables.phrases import shorten
from treestep.app.tables.reading import Reading
from treestep.engine.errors import InputError

_START = 100_000


def outline(data: bytes, reading: Reading) -> dict[str, Any]:
    """Its names and first rows; failing that, its first lines of text; failing that, nothing."""
    found: dict[str, Any] = {"names": [], "first_rows": [], "form": None, "lines": []}
    try:
        grid = read_grid(data, reading)
    except InputError:
        return found | {"lines": _first_lines(data, reading)}
    return found | {
        "names": grid.names,
        "first_rows": grid.cells[:FIRST_ROWS].tolist(),
        "form": asdict(grid.form),
    }


def _first_lines(data: bytes, reading: Reading) -> list[str]:
    try:
        text, _ = decode(data, reading.encoding)
    except InputError:
        return []
    return [shorten(line.expandtabs(), 200) for line in text[:_START].splitlines()[:FIRST_ROWS]]
