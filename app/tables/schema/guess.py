"""Everything that was guessed about a table. It is stored with the table, and the settings correct it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic_core import from_json, to_json

from treestep.app.tables.columns.inference import TypedColumn, read_column
from treestep.app.tables.columns.quantities import Style, file_style
from treestep.app.tables.grid import Grid
from treestep.app.tables.schema.identifiers import reason_to_set_aside
from treestep.app.tables.schema.targets import TargetScores, is_classes, target_scores
from treestep.engine import InputError


@dataclass(frozen=True)
class ColumnSchema:
    style: Style
    # Why it is set aside: in a plain table, and in one with weights or class counts.
    aside: str | None = None
    aside_if_counted: str | None = None
    # Whether it holds classes as the target. None for a column that was empty.
    classes: bool | None = None
    scores: TargetScores | None = None


@dataclass(frozen=True)
class Schema:
    columns: tuple[ColumnSchema, ...]
    # The sheet, header, separator and encoding: as the settings gave them, and as they were found.
    given_layout: dict[str, Any] | None = None
    found_layout: dict[str, Any] | None = None

    def to_json(self) -> bytes:
        """These bytes are hashed into the table's id, so the fields' names and order must stay."""
        return to_json(self)

    @classmethod
    def from_json(cls, stored: bytes) -> "Schema":
        try:
            fields = from_json(stored)
            for column in fields["columns"]:
                column["style"] = Style(**column["style"])
                column["scores"] = column["scores"] and TargetScores(**column["scores"])
            return cls(**fields | {"columns": tuple(ColumnSchema(**column) for column in fields["columns"])})
        except (ValueError, TypeError, KeyError):
            raise InputError("The stored table's schema is damaged. Open the file again.") from None


def guess_schema(grid: Grid) -> tuple[Schema, list[TypedColumn]]:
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
