from typing import Annotated

import typer

from treestep.app.cli.commands import study_command
from treestep.app.core.terminal import show
from treestep.app.explain.document import as_text
from treestep.app.export.solution import worked_solution
from treestep.app.study import Study

Brief = Annotated[bool, typer.Option("--brief", help="Work out only the splits that are made.")]


@study_command
def command(study: Study, brief: Brief = False) -> None:
    """Print the worked solution: every step, with its arithmetic."""
    for position, text in enumerate(as_text(worked_solution(study, brief=brief))):
        show(f"\n{text}" if position else text)
