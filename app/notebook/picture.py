"""The picture that a trace shows in a notebook. The engine finds it by an entry point in pyproject.toml."""

from treestep.app.export.svg import tree_svg
from treestep.engine import Trace

# A larger tree is drawn down to the depth that has no more nodes than this.
_MOST_NODES = 63


def picture(trace: Trace, step: int | None = None) -> str:
    """The tree after a step, from 1, as SVG."""
    tree = trace.tree if step is None else trace.tree_at(step - 1)
    depths = sorted(trace.nodes[node].depth for node in tree.nodes())
    depth = max(depths[_MOST_NODES] - 1, 1) if len(depths) > _MOST_NODES else None
    return tree_svg(trace, step, depth=depth)
