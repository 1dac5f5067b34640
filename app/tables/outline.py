"""What can be made out of a file that may be refused, so that the user can correct it in place."""

import re
from dataclasses import asdict
from typing import Any

from treestep.app.tables.archives import unpacked
from treestep.app.tables.delimited import decode
from treestep.app.tables.files import read_grid
from treestep.app.tables.inspection import FIRST_ROWS
from treestep.app.tables.layout import NamesError
from treestep.app.tables.phrases import shorten
from treestep.app.tables.reading import Reading
from treestep.engine import InputError

# More would make a browser's text box slow.
_MOST_TO_EDIT = 200_000


def outline(data: bytes, reading: Reading) -> dict[str, Any]:
    """Its text, if that can be edited, and its names and first rows or else its first lines."""
    try:
        text = re.sub(r"\r\n?", "\n", decode(unpacked(data), reading.encoding)[0])
    except InputError:
        text = None
    found: dict[str, Any] = {"names": [], "first_rows": [], "form": None, "lines": [], "misfit": None}
    found["text"] = text if len(text or "") <= _MOST_TO_EDIT else None
    try:
        grid = read_grid(data, reading)
    except InputError as error:
        if isinstance(error, NamesError) and error.separator in (" ", ",", ";", "\t"):
            rows = [cells for _, cells in error.rows[:FIRST_ROWS]]
            found["misfit"] = {
                "line": error.names[0],
                "names": error.names[1],
                "width": len(rows[0]),
                "separator": error.separator,
                "first_rows": rows,
            }
        lines = (text or "")[:_MOST_TO_EDIT].splitlines()[:FIRST_ROWS]
        return found | {"lines": [shorten(line.expandtabs(), 200) for line in lines]}
    return found | {
        "names": grid.names,
        "first_rows": grid.cells[:FIRST_ROWS].tolist(),
        "form": asdict(grid.form),
    }
