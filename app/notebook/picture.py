"""The picture that a trace shows in a notebook. The engine finds it by an entry point in pyproject.toml."""

from treestep.app.export.svg import tree_svg
from treestep.engine import Trace

# A larger tree is drawn down to the depth that has no more nodes than this.
_MOST_NODES = 127


def picture(trace: Trace, step: int | None = None) -> str:
    """The tree after a step, from 1, as SVG."""
    return tree_svg(trace, step)
