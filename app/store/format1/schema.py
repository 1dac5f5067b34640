"""The schema of a table that was stored without one. Its links keep their target and their task."""

from dataclasses import replace

import numpy as np

from treestep.app.tables.cells.names import is_prose_name, is_target_name, is_weight_name
from treestep.app.tables.grid import Grid
from treestep.app.tables.schema.guess import Schema, guess_schema
from treestep.app.tables.schema.targets import DECLARED, LAST, TargetScores


def schema_of(grid: Grid, original: Grid) -> Schema:
    """Version 0.1 took types from the edited cells, and roles and the task from the original ones."""
    now = guess_schema(grid)
    before = now if original is grid else guess_schema(original)
    columns = []
    for index, name in enumerate(grid.names):
        schema, typed = now if before[0].columns[index].classes is None else before
        own, column = schema.columns[index], typed[index].column
        known = np.unique(column.values[~np.isnan(column.values)])
        classes = column.categories is not None or (len(known) <= 10 and bool(np.all(known % 1 == 0)))
        counts = column.categories is None and is_weight_name(name)
        if own.scores is None:
            scores = None
        elif is_target_name(name):
            scores = TargetScores(DECLARED, DECLARED)
        elif counts or column.dates or is_prose_name(name):
            scores = TargetScores(-1, LAST if len(grid.names) == 2 else None)
        else:
            scores = TargetScores(min(own.scores.anywhere, 0), LAST if own.scores.as_last else None)
        style = now[0].columns[index].style
        columns.append(replace(own, style=style, classes=classes if len(known) else None, scores=scores))
    return Schema(tuple(columns))
