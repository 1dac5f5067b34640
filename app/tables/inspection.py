"""What the page and `treestep inspect` show about a file: its columns, or why it was refused."""

import re
from dataclasses import asdict
from typing import Any

import numpy as np

from treestep.app.core.dates import write_date
from treestep.app.tables.cells.numbers import write_number
from treestep.app.tables.formats.archives import unpack
from treestep.app.tables.formats.delimited import decode
from treestep.app.tables.formats.detect import read_grid
from treestep.app.tables.layout.rows import HeaderWidthError
from treestep.app.tables.quoting import shorten
from treestep.app.tables.reading import Reading
from treestep.app.tables.schema.roles import Role
from treestep.engine import MOST_WHOLE_NUMBER_CLASSES, Column, InputError, Table

FIRST_ROWS = 8
_BARS = 12
# More characters would make a browser's text box slow.
_MOST_TO_EDIT = 200_000


def class_counts(table: Table) -> list[dict[str, Any]]:
    if not table.classes:
        return []
    counts = np.bincount(table.target.values.astype(np.intp), table.weights, len(table.classes))
    return [{"label": label, "count": counts[at].item()} for at, label in enumerate(table.classes)]


def describe_column(role: Role) -> dict[str, Any]:
    column = role.typed.column
    known = column.values[~np.isnan(column.values)]
    values, counts = np.unique(known, return_counts=True)
    return {
        "name": column.name,
        "type": "numeric" if column.categories is None else "categorical",
        "role": role.kind if role.kind in ("feature", "target") else "ignored",
        "missing": len(column.values) - len(known),
        "job": role.kind,
        "reason": role.reason,
        "offer": role.offer,
        "dates": column.dates,
        "distinct": len(values),
        "countable": role.typed.countable,
        # Both types are likely, as with a rating from 1 to 5.
        "either": role.typed.countable and not column.dates and _few_whole(values),
        "histogram": _histogram(column, values, counts),
    }


def _few_whole(values: Any) -> bool:
    return len(values) <= MOST_WHOLE_NUMBER_CLASSES and bool(np.all(values == np.floor(values)))


def _histogram(column: Column, values: Any, counts: Any) -> list[dict[str, Any]]:
    """The commonest categories, or equal ranges of numbers. Each number has a bar when there are few."""
    write = write_date if column.dates else lambda value: write_number(float(f"{value:.6g}"))
    if column.categories is not None:
        top = np.sort(np.argsort(-counts, kind="stable")[:_BARS])
        bars = [(column.categories[int(values[at])], counts[at]) for at in top]
    elif _few_whole(values):
        bars = [(write(value), count) for value, count in zip(values, counts, strict=True)]
    else:
        shares = np.linspace(0, 1, _BARS + 1)
        edges = np.sort(values[0] * (1 - shares) + values[-1] * shares)
        totals = np.bincount(np.searchsorted(edges[1:-1], values, side="right"), counts, _BARS)
        bars = [(f"{write(edges[at])} to {write(edges[at + 1])}", totals[at]) for at in range(_BARS)]
    return [{"label": label, "count": int(count)} for label, count in bars]


def preview_file(data: bytes, reading: Reading) -> dict[str, Any]:
    """As much as can be read of a file that may be refused, so that the user can correct it in the page."""
    try:
        text = re.sub(r"\r\n?", "\n", decode(unpack(data), reading.encoding)[0])
    except InputError:
        text = None
    found: dict[str, Any] = {"names": [], "first_rows": [], "form": None, "lines": [], "misfit": None}
    found["text"] = text if len(text or "") <= _MOST_TO_EDIT else None
    try:
        grid = read_grid(data, reading)
    except InputError as error:
        if isinstance(error, HeaderWidthError) and error.separator in (" ", ",", ";", "\t"):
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
    first_rows = grid.cells[:FIRST_ROWS].tolist()
    return found | {"names": grid.names, "first_rows": first_rows, "form": asdict(grid.form)}
