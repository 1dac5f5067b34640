from pathlib import Path
from typing import Annotated

import typer

from treestep.app.cli.commands import study_command
from treestep.app.core.terminal import note, show
from treestep.app.scene.predictions import predict_file
from treestep.app.store import read_file
from treestep.app.study import Study

Rows = Annotated[
    Path, typer.Argument(help="A table of new rows, with the same column names.", metavar="ROWS")
]


@study_command
def command(study: Study, rows: Rows) -> None:
    """Learn from FILE, then write each of ROWS back as CSV with its prediction added."""
    predicted = predict_file(study, *read_file(rows))
    for text in predicted.rows.notes:
        note(f"Note: {text}")
    show(predicted.csv().removesuffix("\n"))
