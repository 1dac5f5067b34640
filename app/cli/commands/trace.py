from treestep.app.cli.commands import study_command
from treestep.app.core.terminal import show_json
from treestep.app.scene.trace_json import trace_json
from treestep.app.study import Study


@study_command
def command(study: Study) -> None:
    """Print every node and step as JSON."""
    show_json(trace_json(study))
