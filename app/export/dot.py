"""The tree in Graphviz's language."""

from treestep.app.export.boxes import Box, tint, tree_boxes
from treestep.app.export.text_wrapping import wrapped
from treestep.engine import Trace

_LINE_EMS = 20
# Graphviz reads entities in any label, and a backslash in one of its HTML-like labels too.
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\\": "\\\\"})
_OPENING = """\
digraph tree {
  graph [ordering=out, ranksep=0.45, nodesep=0.3];
  node [shape=box, style="rounded,filled", fillcolor=white, color="#8d96a5", fontname=Helvetica, fontsize=11];
  edge [arrowhead=none, color="#8d96a5", fontname=Helvetica, fontsize=11];"""


def tree_dot(trace: Trace, step: int | None = None) -> str:
    boxes = tree_boxes(trace, step)
    nodes = (f"  n{box.node.id} [label=<{_label(box)}>{_style(box)}];" for box in boxes)
    edges = (
        f"  n{box.node.id} -> n{boxes[child].node.id} [label=< {_lines(boxes[child].edge)} >];"
        for box in boxes
        for child in box.children
    )
    return "\n".join([_OPENING, *nodes, *edges, "}\n"])


def _lines(text: str) -> str:
    return "<br/>".join(line.translate(_ESCAPES) for line in wrapped(text, _LINE_EMS))


def _label(box: Box) -> str:
    lines = [f"<b>{_lines(box.title)}</b>", *map(_lines, box.contents), _lines(box.measures)]
    return "<br/>".join(filter(None, lines))


def _style(box: Box) -> str:
    if box.leaf:
        return f', color="{box.colour}", fillcolor="{tint(box.colour)}"'
    return ', style="rounded,dashed"' if box.waiting else ""
