"""Everything that was guessed about a table. It is stored with the table, and the settings correct it."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import orjson

from treestep.app.tables.columns import Typed, read_column
from treestep.app.tables.grid import Grid
from treestep.app.tables.identifiers import reason_to_set_aside
from treestep.app.tables.quantities import Style, file_style
from treestep.app.tables.targets import Scores, is_classes, target_scores
from treestep.engine import InputError


@dataclass(frozen=True)
class ColumnSchema:
    style: Style
    # Why it is set aside; and why if each line stands for many rows, when it may have a label of its own.
    aside: str | None = None
    aside_if_counted: str | None = None
    # Whether it holds classes as the target. None for a column that was empty.
    classes: bool | None = None
    scores: Scores | None = None


@dataclass(frozen=True)
class Schema:
    columns: tuple[ColumnSchema, ...]
    # The sheet, header, separator and encoding: as the settings gave them, and as they were found.
    given_layout: dict[str, Any] | None = None
    found_layout: dict[str, Any] | None = None

    def to_json(self) -> bytes:
        return orjson.dumps(asdict(self), default=lambda record: record._asdict())

    @classmethod
    def from_json(cls, stored: bytes) -> "Schema":
        try:
            fields = orjson.loads(stored)
            columns = tuple(
                ColumnSchema(
                    **own
                    | {"style": Style(**own["style"]), "scores": own["scores"] and Scores(**own["scores"])}
                )
                for own in fields["columns"]
            )
            return cls(**fields | {"columns": columns})
        except (ValueError, TypeError, KeyError):
            raise InputError("The stored table's schema is damaged. Open the file again.") from None


def guess_schema(grid: Grid) -> tuple[Schema, list[Typed]]:
    """The schema that the cells suggest, and the columns as they were read on the way."""
    style = file_style(grid)
    typed = [read_column(grid, index, style) for index in range(len(grid.names))]
    columns = []
    for index, own in enumerate(typed):
        aside = reason_to_set_aside(grid, index, own.column, counted=False)
        if_counted = aside and reason_to_set_aside(grid, index, own.column, counted=True)
        classes = None if np.isnan(own.column.values).all() else is_classes(grid, index, own.column)
        columns.append(ColumnSchema(own.style, aside, if_counted, classes))
    scores = target_scores(
        grid, [own.column for own in typed], [own.aside for own in columns], [own.classes for own in columns]
    )
    return Schema(tuple(replace(own, scores=s) for own, s in zip(columns, scores, strict=True))), typed
