"""A figure's traces, in Plotly's sense: the points, and what a tree or an ensemble predicts under them."""

from collections.abc import Iterable, Iterator
from math import nan
from typing import Any

import numpy as np

from treestep.app.core.class_names import class_name
from treestep.app.explain import names
from treestep.app.export.boxes import SCALE, class_colour, scale_colour
from treestep.app.notebook.plotting.axes import TARGET, Axis, literal
from treestep.app.notebook.plotting.partition import Box, Cut, Projection
from treestep.engine import Column, Ensemble, Floats, Ints, Trace, Tree
from treestep.engine.trace import Model

Layer = dict[str, Any]
Axes = tuple[Axis, Axis]

# The page's markers, as in static/core/palette.js.
MARKERS = [
    *("circle", "diamond", "square", "triangle-up", "cross", "triangle-down"),
    *("star", "x", "pentagon", "triangle-left", "hourglass"),
]
# A numeric target's boxes have this many colours, since each colour is a layer.
_LEVELS = 32
_TINT = {"classification": 0.19, "regression": 0.4}
# These read on a light and on a dark background.
_GREY, _NEWEST = "#7b8794", "#2f6fed"
_SMALLEST, _LARGEST = 3.5, 13


def point_layers(model: Model, axes: Axes, rows: Ints) -> Iterator[Layer]:
    """One for each class. A row that was held out is hollow, and a row's area is its weight."""
    table, target = model.table, model.table.target
    x, y = (axis.positions(rows) for axis in axes)
    sizes = np.full(len(rows), np.clip(19 / max(len(rows), 1) ** 0.175, _SMALLEST, _LARGEST))
    if table.weights is not None and np.ptp(table.weights):
        sizes = np.maximum(2 * sizes * np.sqrt(table.weights[rows] / table.weights.max()), _SMALLEST)
    columns = {column.name: column for column in (axes[0].column, axes[1].column, target)}.values()

    def layer(chosen: Ints, symbol: str, marker: Layer) -> Layer:
        symbols = np.where(model.parts[rows[chosen]], f"{symbol}-open", symbol).tolist()
        return {
            "type": "scatter",
            "mode": "markers",
            "x": axes[0].data(x[chosen]),
            "y": axes[1].data(y[chosen]),
            "hoverinfo": "text",
            "hovertext": [_describe(columns, row) for row in rows[chosen].tolist()],
            "marker": {"symbol": symbols, "size": sizes[chosen], "opacity": 0.9, "line": {"width": 0}}
            | marker,
        }

    if not model.classes:
        bar = {
            "title": {"text": literal(target.name)},
            "thickness": 12,
            "len": 0.8,
            "y": 0,
            "yanchor": "bottom",
        }
        marker = {"color": target.values[rows], **_scale(target), "colorbar": bar}
        yield layer(np.arange(len(rows)), MARKERS[0], marker) | {"showlegend": False}
    for code, label in enumerate(model.classes):
        own = np.flatnonzero(target.values[rows] == code)
        # The legend copies the first point, so that one should not be hollow.
        own = own[np.argsort(model.parts[rows[own]] > 0, kind="stable")]
        named = {"name": literal(class_name(target.name, label)), "showlegend": True}
        yield layer(own, MARKERS[code % len(MARKERS)], {"color": class_colour(code)}) | named


def _describe(columns: Iterable[Column], row: int) -> str:
    return "<br>".join(
        literal(f"{each.name} = {names.value(each, float(each.values[row]))}") for each in columns
    )


def _scale(target: Column) -> Layer:
    return {"colorscale": SCALE, "cmin": float(target.values.min()), "cmax": float(target.values.max())}


def _is_curve(model: Model, axes: Axes) -> bool:
    """A numeric target against its one feature, where the prediction is a step function."""
    return axes[1].index == TARGET and not model.classes


def _lines(axes: Axes, paths: Iterable[list[tuple[float, float]]], **style: Any) -> Layer:
    # Plotly would take a layer with no points out of the legend, and resize the plot between frames.
    corners = [corner for path in paths for corner in (*path, (nan, nan))] or [(nan, nan)]
    x, y = (axis.data([corner[at] for corner in corners]) for at, axis in enumerate(axes))
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "hoverinfo": "skip",
        "showlegend": False,
    } | style


def _filled(axes: Axes, boxes: Iterable[Box], **style: Any) -> Layer:
    outlines = ([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)] for _, (x0, x1), (y0, y1), _ in boxes)
    return _lines(axes, outlines, fill="toself", line={"width": 0}, **style)


def _stroked(axes: Axes, cuts: Iterable[Cut], name: str, colour: str, width: float) -> Layer:
    paths = (list(zip(cut.x, cut.y, strict=True)) for cut in cuts)
    return _lines(axes, paths, name=name, line={"color": colour, "width": width})


def _curve(axes: Axes, levels: Iterable[tuple[tuple[float, float], float]]) -> Layer:
    path = [(at, value) for span, value in sorted(levels) for at in span]
    return _lines(axes, [path], name="prediction", line={"color": _NEWEST, "width": 2.5})


class TreeLayers:
    """Gives the same layers at every step, since a frame can change a layer but cannot add or remove one."""

    def __init__(self, trace: Trace, axes: Axes) -> None:
        self._trace, self._axes, self._projection = trace, axes, Projection(trace, axes)
        self._values = trace.node_values
        asked = {node.split.question.column for node in trace.nodes if node.split}
        self._may_be_divided = not asked <= {axis.index for axis in axes}
        if trace.classes:
            self._colours = [class_colour(int(code)) for code in self._values]
        else:
            target = trace.table.target.values
            spread = np.ptp(target)
            shares = (self._values - target.min()) / spread if spread else np.full(len(self._values), 0.5)
            levels = [scale_colour(level / (_LEVELS - 1)) for level in range(_LEVELS)]
            self._colours = [levels[round(share * (_LEVELS - 1))] for share in shares.clip(0, 1).tolist()]

    def at(self, tree: Tree, newest: int | None, *, decided: bool) -> list[Layer]:
        """`newest` is the node that has just been split. A root that is not yet `decided` has no box."""
        axes, (boxes, cuts) = self._axes, self._projection.partition(tree)
        by_colour: dict[str, list[Box]] = {colour: [] for colour in self._colours}
        for box in boxes if decided else ():
            if not box.divided:
                by_colour[self._colours[box.node]].append(box)
        tint = _TINT["classification" if _is_curve(self._trace, axes) else self._trace.task]
        divided = [box for box in boxes if box.divided]
        stripes = {"shape": "/", "size": 9, "solidity": 0.25, "fgcolor": _GREY, "fgopacity": 0.35}
        layers = [
            *(
                _filled(axes, own, name="region", fillcolor=colour, opacity=tint)
                for colour, own in by_colour.items()
            ),
            _filled(
                axes,
                divided,
                name="split on other columns",
                fillcolor="rgba(0,0,0,0)",
                fillpattern=stripes,
                showlegend=self._may_be_divided,
                legendrank=2000,
            ),
            _stroked(axes, (cut for cut in cuts if cut.node != newest), "cuts", _GREY, 1),
            _stroked(axes, (cut for cut in cuts if cut.node == newest), "newest cut", _NEWEST, 2.5),
        ]
        if _is_curve(self._trace, axes):
            layers.append(_curve(axes, ((box.x, float(self._values[box.node])) for box in boxes)))
        return layers


def surface_layers(ensemble: Ensemble, axes: Axes, surface: dict[str, Any]) -> list[Layer]:
    """`surface` is the page's own reply, so both show the same cells."""
    inner: list[Floats] = [*surface["edges"], np.empty(0)][:2]
    x, y = ([axis.span[0], *own.tolist(), axis.span[1]] for axis, own in zip(axes, inner, strict=True))
    answers = np.repeat(surface["answers"], surface["lengths"]).reshape(len(y) - 1, len(x) - 1)
    if _is_curve(ensemble, axes):
        return [_curve(axes, (((x[at], x[at + 1]), value) for at, value in enumerate(answers[0].tolist())))]
    if count := len(ensemble.classes):
        bands = [[(code + end) / count, class_colour(code)] for code in range(count) for end in (0, 1)]
        colours = {"colorscale": bands, "zmin": -0.5, "zmax": count - 0.5}
    else:
        colours = dict(
            zip(("colorscale", "zmin", "zmax"), _scale(ensemble.table.target).values(), strict=True)
        )
    cells = {"type": "heatmap", "x": axes[0].data(x), "y": axes[1].data(y), "z": answers, "name": "region"}
    return [cells | colours | {"opacity": _TINT[ensemble.task], "showscale": False, "hoverinfo": "skip"}]
