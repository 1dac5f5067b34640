"""The picture that a trace shows in a notebook. The engine finds it by an entry point in pyproject.toml."""

from treestep.app.export.svg import tree_svg
from treestep.engine import Trace


def picture(trace: Trace) -> str:
    return tree_svg(trace)
