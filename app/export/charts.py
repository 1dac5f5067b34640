"""A split's column among its node's rows, with the cut on it, as SVG shapes.

It is a histogram by class or, for regression, a scatter with each branch's mean.
"""

from collections.abc import Iterator
from html import escape
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from treestep.app.explain import names
from treestep.app.export.boxes import class_colour, scale_colour
from treestep.app.export.text_wrapping import drawable, ems
from treestep.engine import MISSING, Column, Floats, Node, Question, Trace
from treestep.engine.trace import node_rows

WIDTH, HEIGHT = 168, 62
_PLOT = 48
_BINS, _WIDEST_BAR, _MOST_DOTS, _MOST_CUTS = 26, 28, 400, 12
_LABEL_SIZE = 10
_INK, _MUTED, _BASELINE = "#1b2230", "#535c6c", "#c9ced8"


class _Axis(NamedTuple):
    """A column along the chart. A row that has no place on it is NaN in `bars` and `dots`."""

    # The middle of each row's bar, and the place of its dot.
    bars: Floats
    dots: Floats
    bar_width: float
    # The places between the branches.
    cuts: list[float]
    # Each label's text, place and anchor.
    labels: list[tuple[str, float, str]]


def _number_axis(column: Column, values: Floats, threshold: float) -> _Axis:
    """The bars are laid out from the threshold, so that none holds rows of both sides."""
    known = values[~np.isnan(values)]
    low, high = float(known.min(initial=threshold)), float(known.max(initial=threshold))
    step = high / _BINS - low / _BINS or 1
    places = values / step - threshold / step
    first, last = np.ceil(low / step - threshold / step) - 1, max(np.ceil(high / step - threshold / step), 1)
    pitch = WIDTH / (last - first)
    ends = [names.value(column, end if column.dates else float(f"{end:.6g}")) for end in (low, high)]
    labels = [(ends[0], 0.0, "start"), (ends[1], WIDTH, "end")]
    if ems(" ".join(ends)) * _LABEL_SIZE > WIDTH:
        labels = []
    bars = (np.ceil(places) - 0.5 - first) * pitch
    return _Axis(bars, (places - first) * pitch, pitch - 0.8, [-first * pitch], labels)


def _category_axis(groups: list[dict[int, str]], codes: Floats) -> _Axis:
    """A place for each category, in the order of the branches."""
    named = {code: name for group in groups for code, name in group.items()}
    pitch = WIDTH / len(named)
    middles = {code: (at + 0.5) * pitch for at, code in enumerate(named)}
    bars = np.array([middles.get(code, np.nan) for code in codes.tolist()])
    width = min(0.8 * pitch, _WIDEST_BAR)
    spread = np.random.RandomState(0).uniform(-width / 2, width / 2, len(bars))
    labels = [(_shortened(name, pitch - 2), middles[code], "middle") for code, name in named.items()]
    if any(text == "…" for text, _, _ in labels):
        labels = [(f"{len(named):,} values", WIDTH / 2, "middle")]
    cuts = [size * pitch for size in accumulate(map(len, groups[:-1]))]
    return _Axis(bars, bars + spread, width, cuts, labels)


def _shortened(name: str, room: float) -> str:
    ways = (name, *(f"{name[:kept]}…" for kept in range(min(len(name), 40) - 1, 1, -1)))
    return next((way for way in ways if ems(way) * _LABEL_SIZE <= room), "…")


def _axis(column: Column, question: Question, values: Floats) -> _Axis:
    if question.threshold is not None:
        return _number_axis(column, values, question.threshold)
    if question.kind == "missing":
        return _category_axis([{0: "known"}, {1: names.MISSING_WORD}], np.isnan(values).astype(float))
    groups = [{code: names.category(column, code) for code in group} for group in question.groups]
    return _category_axis(groups, np.nan_to_num(values, nan=MISSING))


def _histogram(axis: _Axis, classes: Floats, weights: Floats) -> Iterator[str]:
    placed = ~np.isnan(axis.bars)
    middles, bars = np.unique(axis.bars[placed], return_inverse=True)
    counts = np.zeros((len(middles), int(classes.max(initial=0)) + 1))
    np.add.at(counts, (bars, classes[placed].astype(np.intp)), weights[placed])
    heights = counts * _PLOT / (counts.sum(axis=1).max(initial=0) or 1)
    tops = _PLOT - heights.cumsum(axis=1)
    for bar, label in np.argwhere(counts):
        yield (
            f'<rect x="{middles[bar] - axis.bar_width / 2:.1f}" y="{tops[bar, label]:.2f}" '
            f'width="{axis.bar_width:.1f}" height="{heights[bar, label]:.2f}" fill="{class_colour(label)}"/>'
        )


def _scatter(trace: Trace, node: Node, axis: _Axis, targets: Floats) -> Iterator[str]:
    low, span = targets.min(), np.ptp(targets) or 1
    least, spread = trace.table.target.values.min(), np.ptp(trace.table.target.values) or 1

    def height(target: float) -> str:
        return f"{_PLOT - 2 - (_PLOT - 4) * np.clip((target - low) / span, 0, 1):.1f}"

    placed = np.flatnonzero(~np.isnan(axis.dots))
    for row in placed[:: len(placed) // _MOST_DOTS + 1]:
        colour = scale_colour((targets[row] - least) / spread)
        centre = f'cx="{axis.dots[row]:.1f}" cy="{height(targets[row])}"'
        yield f'<circle {centre} r="1.5" fill="{colour}" opacity="0.7"/>'
    for child, (start, end) in zip(node.children, pairwise([0, *axis.cuts, WIDTH]), strict=True):
        if trace.nodes[child].samples:
            yield _line(
                f"M{start:.1f} {height(trace.node_values[child])}H{end:.1f}", _INK, ' stroke-width="1.5"'
            )


def _line(path: str, colour: str, style: str = "") -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}"{style}/>'


def split_chart(trace: Trace, node: Node) -> Iterator[str]:
    """The shapes, from the chart's top left corner."""
    assert node.split
    question, (rows, weights) = node.split.question, node_rows(trace, node.id)
    column, targets = trace.table.features[question.column], trace.table.target.values[rows]
    axis = _axis(column, question, column.values[rows])
    yield _line(f"M0 {_PLOT}H{WIDTH}", _BASELINE)
    yield from _histogram(axis, targets, weights) if trace.classes else _scatter(trace, node, axis, targets)
    for cut in axis.cuts if len(axis.cuts) <= _MOST_CUTS else ():
        yield _line(f"M{cut:.1f} -1V{_PLOT + 2}", _INK, ' stroke-dasharray="3 2"')
    for text, x, anchor in axis.labels:
        style = f'font-size="{_LABEL_SIZE}" fill="{_MUTED}" text-anchor="{anchor}"'
        yield f'<text x="{x:.1f}" y="{HEIGHT - 3}" {style}>{escape(drawable(text), quote=False)}</text>'
