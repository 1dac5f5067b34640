"""A file of new rows with their predictions: `api/predictions`, and `treestep predict`."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from treestep.app.core.progress import report
from treestep.app.scene.typed_row import row_cells
from treestep.app.study import Study
from treestep.app.tables import MoreRows, distinct_names, read_like, write_csv

# What the page lists. The CSV has everything.
MOST_LISTED_ROWS = 100
MOST_LISTED_COLUMNS = 24


@dataclass(frozen=True)
class PredictedRows:
    rows: MoreRows
    # A label or a number for each row.
    predictions: list[Any]

    def csv(self) -> str:
        """The rows as they were typed, with a last column `prediction`."""
        cells = self.rows.grid.cells.tolist()
        lines = ([*line, str(answer)] for line, answer in zip(cells, self.predictions, strict=True))
        # A script that asks for the column by name must get the new one.
        (last, *names), _ = distinct_names(["prediction", *self.rows.names])
        return write_csv([[*names, last], *lines])


def predict_file(study: Study, data: bytes, name: str) -> PredictedRows:
    report("Reading the rows")
    rows = read_like(study.source, data, name)
    report("Predicting")
    return PredictedRows(rows, study.shown.predict(rows.features).tolist())


def predictions(study: Study, data: bytes, name: str) -> dict[str, Any]:
    predicted = predict_file(study, data, name)
    rows, counts = predicted.rows, Counter(predicted.predictions)
    return {
        "total": len(rows),
        "counts": [counts[label] for label in study.shown.classes],
        "notes": rows.notes,
        "names": rows.names[:MOST_LISTED_COLUMNS],
        "columns": len(rows.names),
        "rows": [
            {
                "prediction": prediction,
                "cells": rows.cells(row)[:MOST_LISTED_COLUMNS],
                "row": row_cells(rows.features, row),
            }
            for row, prediction in enumerate(predicted.predictions[:MOST_LISTED_ROWS])
        ],
        "csv": predicted.csv(),
    }
