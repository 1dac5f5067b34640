from pathlib import Path
from typing import Annotated

import typer

from treestep.app.commands import read_file, study_command
from treestep.app.study import Study
from treestep.app.tables import read_like
from treestep.app.tables.download import write_csv
from treestep.app.tables.grid import distinct_names
from treestep.app.terminal import note, show

Rows = Annotated[
    Path, typer.Argument(help="A table of new rows, with the same column names.", metavar="ROWS")
]


@study_command
def command(study: Study, rows: Rows) -> None:
    """Learn from FILE, then write each of ROWS back as CSV with its prediction added."""
    more = read_like(study.source, *read_file(rows))
    for text in more.notes:
        note(f"Note: {text}")
    predictions = map(str, study.shown.predict(more.features).tolist())
    lines = ([*cells, answer] for cells, answer in zip(more.grid.cells.tolist(), predictions, strict=True))
    # A script that asks for the column by name must get the new one.
    (last, *names), _ = distinct_names(["prediction", *more.names])
    show(write_csv([[*names, last], *lines]).removesuffix("\n"))
