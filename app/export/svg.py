"""The tree as a picture: plain shapes and text, with no style sheet, so that any editor can open it."""

from collections.abc import Iterator
from html import escape
from itertools import accumulate
from typing import NamedTuple

from treestep.app.core.class_names import class_name
from treestep.app.export import charts as split_charts
from treestep.app.export.boxes import Box, class_colour, tint, tree_boxes
from treestep.app.export.text_wrapping import drawable, ems, wrapped
from treestep.app.export.tree_layout import middles
from treestep.engine import Trace

_TITLE_SIZE, _SMALL_SIZE, _LINE = 13, 11.5, 15
_BOLD_SCALE = 1.07
_PADDING, _BAR, _GAP_ACROSS, _GAP_DOWN, _MARGIN = 9, 14, 14, 40, 12
_WIDEST_TEXT, _WIDEST_COUNTS, _NARROWEST_LEGEND = 200, 270, 320
_MOST_IN_LEGEND = 12
# Each chart needs its node's rows, and a picture with more of them cannot be read.
_MOST_CHARTS = 200
_BRANCH_TINT = 0.42
_INK, _MUTED, _OUTLINE, _BRANCH = "#1b2230", "#535c6c", "#8d96a5", "#c9ced8"


class _BoxText(NamedTuple):
    """A box's text, wrapped into lines, and its chart's shapes."""

    edge: list[str]
    title: list[str]
    contents: list[str]
    measures: list[str]
    chart: str

    @classmethod
    def of(cls, box: Box, chart: str) -> "_BoxText":
        small = _WIDEST_TEXT / _SMALL_SIZE
        title = wrapped(box.title, _WIDEST_TEXT / _TITLE_SIZE / _BOLD_SCALE)
        contents = [line for item in box.contents for line in wrapped(item, small)]
        # A chart makes a box tall, so its counts share a line if they can.
        if chart and ems(joined := " · ".join(contents)) * _SMALL_SIZE <= _WIDEST_COUNTS:
            contents = [joined]
        return cls(wrapped(box.edge, small), title, contents, wrapped(box.measures, small), chart)

    @property
    def width(self) -> float:
        title = _widest(self.title, _TITLE_SIZE * _BOLD_SCALE)
        numbers = _widest([*self.contents, *self.measures], _SMALL_SIZE)
        return max(title, numbers, split_charts.WIDTH if self.chart else 0) + 2 * _PADDING

    @property
    def picture_height(self) -> float:
        """That of the chart, or of the bar."""
        return split_charts.HEIGHT + 8 if self.chart else _BAR

    @property
    def height(self) -> float:
        return _LINE * (len(self.title) + len(self.contents) + len(self.measures)) + self.picture_height + 11

    @property
    def edge_width(self) -> float:
        return _widest(self.edge, _SMALL_SIZE) + 12

    @property
    def edge_height(self) -> float:
        return _LINE * len(self.edge) + 3


def _widest(lines: list[str], size: float) -> float:
    return round(max(map(ems, lines), default=0) * size)


def tree_svg(trace: Trace, step: int | None = None, *, depth: int | None = None, charts: bool = False) -> str:
    """With `charts`, the splits show their columns' distributions."""
    boxes = tree_boxes(trace, step, depth)
    charted = [box.node for box in boxes if charts and box.children][:_MOST_CHARTS]
    shapes = {node.id: "".join(split_charts.split_chart(trace, node)) for node in charted}
    texts = [_BoxText.of(box, shapes.get(box.node.id, "")) for box in boxes]
    widths = [max(text.width, text.edge_width) + _GAP_ACROSS for text in texts]
    xs = middles([box.children for box in boxes], widths)
    tree_width = max(x + width / 2 for x, width in zip(xs, widths, strict=True))
    legend, legend_width, legend_height = _legend(trace, max(tree_width, _NARROWEST_LEGEND))
    ys, bottoms = _levels(boxes, texts, legend_height)
    branches = []
    for at, box in enumerate(boxes):
        for child in box.children:
            start, end = (xs[at], ys[at] + texts[at].height), (xs[child], ys[child])
            share = boxes[child].node.samples / boxes[0].node.samples
            branches.append(_branch(start, bottoms[at], end, boxes[child].colour, share))
    width, height = round(max(tree_width, legend_width)) + 2 * _MARGIN, round(bottoms[-1]) + 2 * _MARGIN
    opening = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="{-_MARGIN} {-_MARGIN} {width} {height}" role="img" xml:space="preserve" '
        f'font-family="Arial, Helvetica, sans-serif" font-size="{_SMALL_SIZE}" fill="{_INK}">',
        f"<title>A decision tree that predicts {escape(drawable(trace.table.target.name))}</title>",
        f'<rect x="{-_MARGIN}" y="{-_MARGIN}" width="{width}" height="{height}" fill="#fff"/>',
    ]
    return "\n".join([*opening, *legend, *branches, *map(_node, boxes, texts, xs, ys), "</svg>\n"])


def _levels(boxes: list[Box], texts: list[_BoxText], start: float) -> tuple[list[float], list[float]]:
    """The top and the bottom of each box's level."""
    depths = [0] * len(boxes)
    for at, box in enumerate(boxes):
        for child in box.children:
            depths[child] = depths[at] + 1
    heights, labels = [0.0] * (depths[-1] + 1), [0.0] * (depths[-1] + 1)
    for depth, text in zip(depths, texts, strict=True):
        heights[depth] = max(heights[depth], text.height)
        labels[depth] = max(labels[depth], text.edge_height)
    rises = (height + _GAP_DOWN + label for height, label in zip(heights, labels[1:], strict=False))
    tops = list(accumulate(rises, initial=start))
    return [tops[depth] for depth in depths], [tops[depth] + heights[depth] for depth in depths]


def _legend(trace: Trace, room: float) -> tuple[list[str], float, float]:
    """Its shapes, its width, and the height that it takes. The target's name comes first."""
    classes = trace.classes if len(trace.classes) <= _MOST_IN_LEGEND else ()
    swatches = [
        (class_name(trace.table.target.name, label), class_colour(at)) for at, label in enumerate(classes)
    ]
    shapes, x, y, widest = [], 0.0, 10.0, 0.0
    for label, colour in [(f"Predicts {trace.table.target.name}", ""), *swatches]:
        text = "".join(wrapped(label, _WIDEST_TEXT / _SMALL_SIZE))
        indent = 14 if colour else 0
        width = indent + _widest([text], _SMALL_SIZE)
        if x and x + width > room:
            x, y = 0, y + _LINE + 2
        if colour:
            shapes.append(_rect(x, y - 9, 10, 10, f'rx="2" fill="{colour}"'))
        shapes.extend(_text([text], x + indent, y, f' fill="{_MUTED}"'))
        widest, x = max(widest, x + width), x + width + 14
    return shapes, widest, y + 16


def _branch(
    start: tuple[float, float], turn: float, end: tuple[float, float], colour: str, share: float
) -> str:
    """As thick as its share of the rows. It turns between the levels, to pass under no other box."""
    (x0, y0), (x1, y1) = start, end
    bend, turned = turn + _GAP_DOWN / 2, turn + _GAP_DOWN - 4
    curve = f"C{x0:.1f} {bend:.1f} {x1:.1f} {bend:.1f} {x1:.1f} {turned:.1f}"
    path = f"M{x0:.1f} {y0:.1f}V{turn:.1f}{curve}V{y1:.1f}"
    stroke = f'stroke="{tint(colour, _BRANCH_TINT)}" stroke-width="{1.5 + 8 * share:.1f}"'
    return f'<path d="{path}" fill="none" {stroke}/>'


def _node(box: Box, text: _BoxText, x: float, y: float) -> str:
    fill, stroke = (tint(box.colour), box.colour) if box.leaf else ("#fff", _OUTLINE)
    dashes = ' stroke-dasharray="4 3"' if box.waiting else ""
    bar_top = _LINE * len(text.title) + 9
    below = bar_top + text.picture_height + 7
    left = (text.width - split_charts.WIDTH) / 2
    chart = f'<g transform="translate({left:.1f} {bar_top + 3})">{text.chart}</g>'
    shapes = [
        *_edge_label(text),
        _rect(0, 0, text.width, text.height, f'rx="9" fill="{fill}" stroke="{stroke}"{dashes}'),
        *_text(text.title, _PADDING, 18, f' font-size="{_TITLE_SIZE}" font-weight="bold"'),
        *([chart] if text.chart else _bar(box, bar_top, text.width - 2 * _PADDING)),
        *_text(text.contents, _PADDING, below),
        *_text(text.measures, _PADDING, below + _LINE * len(text.contents), f' fill="{_MUTED}"'),
    ]
    return f'<g transform="translate({x - text.width / 2:.1f} {y:.1f})">{"".join(shapes)}</g>'


def _edge_label(text: _BoxText) -> Iterator[str]:
    if text.edge:
        top, style = -text.edge_height - 4, f'rx="9" fill="#fff" stroke="{_BRANCH}"'
        yield _rect((text.width - text.edge_width) / 2, top, text.edge_width, text.edge_height, style)
        yield from _text(text.edge, text.width / 2, top + 13, ' text-anchor="middle"')


def _bar(box: Box, y: float, room: float) -> Iterator[str]:
    yield _rect(_PADDING, y, room, 6, 'fill="#e3e6ec"')
    x: float = _PADDING
    for colour, share in box.bar:
        yield _rect(x, y, room * share, 6, f'fill="{colour}"')
        x += room * share


def _rect(x: float, y: float, width: float, height: float, style: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" {style}/>'


def _text(lines: list[str], x: float, y: float, style: str = "") -> Iterator[str]:
    for at, line in enumerate(lines):
        yield f'<text x="{x:.1f}" y="{y + at * _LINE:.1f}"{style}>{escape(line, quote=False)}</text>'
