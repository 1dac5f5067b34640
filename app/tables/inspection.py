"""How a file was read, for the preview and for `treestep inspect`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from treestep.app.core.dates import write_date
from treestep.app.tables.numbers import write_number
from treestep.app.tables.roles import Role
from treestep.app.tables.targets import leak_notes
from treestep.engine import MOST_WHOLE_NUMBER_CLASSES, Column

if TYPE_CHECKING:
    from treestep.app.tables.result import ReadTable

FIRST_ROWS = 8
_BARS = 12


def inspect(read: "ReadTable") -> dict[str, Any]:
    table = read.table
    numbers = [
        role.typed.style.mark for role in read.roles if role.typed.style.basis not in ("guess", "doubt")
    ]
    return {
        "name": read.name,
        "rows": int(np.count_nonzero(np.bincount(read.rows))),
        "target": table.target.name,
        "targets": list(read.targets),
        "target_evident": read.target_evident,
        "target_note": read.target_note,
        "leaks": list(read.leaks),
        "leak_notes": leak_notes(read.leaks, table),
        "parts_columns": [role.typed.column.name for role in read.roles if role.offer == "parts"],
        "task": table.task,
        "classes": _classes(read),
        "notes": list(read.notes),
        "columns": [_describe(role) for role in read.roles],
        "form": asdict(read.grid.form) | {"decimal": max(numbers, key=numbers.count, default=None)},
        "edited": read.history is not None,
        "first_rows": read.grid.cells[:FIRST_ROWS].tolist(),
    }


def _classes(read: "ReadTable") -> list[dict[str, Any]]:
    table = read.table
    if not table.classes:
        return []
    counts = np.bincount(table.target.values.astype(np.intp), table.weights, len(table.classes))
    return [
        {"label": label, "count": count} for label, count in zip(table.classes, counts.tolist(), strict=True)
    ]


def _describe(role: Role) -> dict[str, Any]:
    column = role.typed.column
    known = column.values[~np.isnan(column.values)]
    values, counts = np.unique(known, return_counts=True)
    numeric = column.categories is None
    return {
        "name": column.name,
        "type": "numeric" if numeric else "categorical",
        "role": role.job if role.job in ("feature", "target") else "ignored",
        "missing": len(column.values) - len(known),
        "job": role.job,
        "reason": role.reason,
        "offer": role.offer,
        "dates": column.dates,
        "distinct": len(values),
        "countable": role.typed.countable,
        # Both readings are likely, as with a rating from 1 to 5.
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
