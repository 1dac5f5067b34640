"""`api/predict` and `api/rules`."""

from dataclasses import replace
from typing import Any

import numpy as np
import orjson

from treestep.app.explain.journey import Journey
from treestep.app.explain.rules import Rule, RuleBook
from treestep.app.scene.details import shown_nodes
from treestep.app.study import Study
from treestep.app.tables import read_row
from treestep.engine.errors import InputError
from treestep.engine.table import Column

# A row that C4.5 shares out may reach every node. Only this many are explained.
MOST_TURNS = 100
# Past the year 9999.
_MOST_DAYS = 3e6


def rules(study: Study) -> list[dict[str, Any]]:
    book = RuleBook(study.trace)
    return [
        {"rule": _rule(book.leaf(node)), "otherwise": _rule(book.otherwise(node))}
        for node in range(shown_nodes(study.trace))
    ]


def _rule(rule: Rule | None) -> dict[str, Any] | None:
    return rule and {name: value for name, value in rule._asdict().items() if name != "node"}


def predict(study: Study, row: str, step: int | None = None) -> dict[str, Any]:
    """`step` counts from 1; without it the finished tree answers."""
    trace = study.trace
    if step is not None and not 1 <= step <= len(trace.steps):
        raise InputError(f"There is no step {step}: this tree's run from 1 to {len(trace.steps)}.")
    journey = Journey(trace, trace.tree if step is None else trace.tree_at(step - 1), _columns(study, row))
    turns = journey.turns()
    return {
        "prediction": journey.prediction(),
        "text": journey.verdict(turns),
        "path": [turn.node for turn in turns],
        "turns": [
            {"node": turn.node, "share": turn.share, "text": journey.text(turn)}
            for turn in turns[:MOST_TURNS]
        ],
    }


def _columns(study: Study, row: str) -> list[Column]:
    """Text is read as the table's own cells were. A JSON number in a column of numbers is taken as it is."""
    try:
        cells = orjson.loads(row)
    except orjson.JSONDecodeError:
        cells = None
    if not isinstance(cells, dict) or any(isinstance(cell, list | dict) for cell in cells.values()):
        raise InputError(
            'row must be a JSON object with a value for each column, such as {"Wind": "Weak", "Age": 30}.'
        )
    numeric = {column.name for column in study.trace.table.features if column.categories is None}
    numbers = {name: cell for name, cell in cells.items() if name in numeric and type(cell) in (int, float)}
    texts = {name: "" if cell is None else str(cell) for name, cell in cells.items() if name not in numbers}
    columns = read_row(study.source, texts).features
    return [
        _holding(column, numbers[column.name]) if column.name in numbers else column for column in columns
    ]


def _holding(column: Column, number: float) -> Column:
    if column.dates and abs(number) > _MOST_DAYS:
        raise InputError(f"{column.name} takes a date, and {number:g} days from 1970 is not one.")
    return replace(column, values=np.array([float(number)]))
