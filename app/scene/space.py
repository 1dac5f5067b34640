"""What the feature space needs to draw every node's region."""

from math import isfinite

from treestep.engine import Trace
from treestep.engine.trace import Condition, regions


def bounds(trace: Trace) -> list[dict[str, object] | None]:
    """For each node, its merged condition on the column that its parent splits on. It inherits the rest."""
    nodes = trace.nodes
    found: list[dict[str, object] | None] = []
    for node, region in zip(nodes, regions(trace), strict=True):
        split = None if node.parent is None else nodes[node.parent].split
        found.append(split and _bound(split.question.column, region[split.question.column]))
    return found


def _bound(column: int, condition: Condition) -> dict[str, object]:
    if condition.categories is not None or not condition.known:
        return {"column": column, "categories": sorted(condition.categories or ())}
    ends = {"low": condition.low, "high": condition.high}
    return {"column": column, **{name: end for name, end in ends.items() if isfinite(end)}}
