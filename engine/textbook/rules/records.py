"""Rows and splits."""

from dataclasses import dataclass
from typing import Any

from treestep.engine.textbook.rules.switches import rules

Rows = list["Row"]


@dataclass
class Row:
    x: dict[str, Any]  # each column's value
    y: Any  # the target
    if rules.weighted:
        weight: float = 1


@dataclass(frozen=True)
class Split:
    column: str
    if rules.numbers:
        threshold: float = 0
    if rules.categories:
        groups: tuple[Any, ...] = ()  # each branch's values
    if rules.missing_numbers and not rules.c45:
        missing: Any = None  # the branch for missing values


# Choices made by hand. None makes a leaf.
FORCED: dict[str, Split | None] = {}
