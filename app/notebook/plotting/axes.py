"""Which columns are on a figure's axes, and where each row lies on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from html import escape
from numbers import Integral
from typing import Any

import numpy as np

from treestep.app.core.text import series
from treestep.app.scene.ensembles.scene_json import leading_columns
from treestep.engine import Column, Ensemble, Floats, Ints, SettingError, Trace

# A table with one feature has its target on the y axis.
TARGET = -1

Span = tuple[float, float]

_MARGIN = 0.07
# The share of a category's band that its points spread over.
_SPREAD = 0.76
# Their multiples, modulo 1, fill a square evenly, which gives a jitter that is the same every time.
_JITTER = {"x": 0.7548776662466927, "y": 0.5698402909980532}
_MOST_TICKS = 40
_SECONDS_A_DAY = 86_400


def literal(text: str) -> str:
    """Plotly reads tags and entities in any text, and a formula between dollar signs."""
    return escape(text, quote=False).replace("$", "&#36;")


@dataclass(frozen=True)
class Axis:
    """A position on it is a number, a count of days, or a category's code."""

    side: str
    index: int
    column: Column

    @property
    def span(self) -> Span:
        if self.column.categories is not None:
            return -0.5, len(self.column.categories) - 0.5
        known = self.column.values[~np.isnan(self.column.values)]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
        margin = max((high - low) * _MARGIN or 1, abs(high) * 1e-13)
        return low - margin, high + margin

    def positions(self, rows: Ints) -> Floats:
        values = self.column.values[rows]
        if self.column.categories is None:
            return values
        return np.asarray(values + _SPREAD * ((0.5 + np.arange(len(rows)) * _JITTER[self.side]) % 1 - 0.5))

    def data(self, positions: Sequence[float] | Floats) -> list[Any]:
        """Positions as Plotly takes them. NaN becomes None, which breaks a line."""
        numbers = np.array(positions, dtype=np.float64)
        values: Any = numbers
        if self.column.dates:
            # Plotly would read a number in the viewer's time zone.
            values = np.datetime_as_string((np.nan_to_num(numbers) * _SECONDS_A_DAY).astype("datetime64[s]"))
        return list(np.where(np.isnan(numbers), np.array(None), values.astype(object)).tolist())

    def layout(self) -> dict[str, Any]:
        categories = self.column.categories
        # Bands read from the top down.
        ends = self.span[::-1] if categories and self.side == "y" else self.span
        layout: dict[str, Any] = {
            "title": {"text": literal(self.column.name)},
            "type": "date" if self.column.dates else "linear",
            "range": self.data(ends),
            "showgrid": False,
            "zeroline": False,
            "automargin": True,
        }
        if categories:
            codes = range(0, len(categories), -(-len(categories) // _MOST_TICKS))
            layout |= {"tickvals": list(codes), "ticktext": [literal(categories[code]) for code in codes]}
        return layout


def choose_axes(model: Trace | Ensemble, x: object, y: object) -> tuple[Axis, Axis]:
    """The columns asked for, and else those that divide the most rows."""
    table = model.table
    names = [column.name for column in table.features]
    if len(names) == 1 and y in (None, table.target.name):
        _find(names, "x", x)
        return Axis("x", 0, table.features[0]), Axis("y", TARGET, table.target)
    first, second = _find(names, "x", x), _find(names, "y", y)
    spare = (column for column in _ranked(model) if column not in (first, second))
    first = next(spare, second or 0) if first is None else first
    second = next(spare) if second is None else second
    if first == second:
        raise SettingError("x and y must be two different columns.", "y")
    return Axis("x", first, table.features[first]), Axis("y", second, table.features[second])


def _find(names: list[str], side: str, given: Any) -> int | None:
    if given is None:
        return None
    if str(given) in names:
        return names.index(str(given))
    if isinstance(given, Integral) and 0 <= int(given) < len(names):
        return int(given)
    # Only the end may be left out, as the unit of "petal length (cm)".
    if len(longer := [name for name in names if name.startswith(f"{given} (")]) == 1:
        return names.index(longer[0])
    near = get_close_matches(str(given), names, n=1)
    hint = f"Did you mean {near[0]}?" if near else f"The columns are {series(names, 12)}."
    raise SettingError(f"{side}: there is no column “{given}”. {hint}", side)


def _ranked(model: Trace | Ensemble) -> list[int]:
    features = model.table.features
    if len(features) <= 2:
        return list(range(len(features)))
    if isinstance(model, Ensemble):
        used = leading_columns(model)
    else:
        largest = sorted((model.nodes[at] for at in sorted(model.tree.children)), key=lambda n: -n.samples)
        used = [node.split.question.column for node in largest if node.split]
    varied = [at for at, column in enumerate(features) if len(column.categories or ()) != 1]
    return list(dict.fromkeys([*used, *varied, *range(len(features))]))
