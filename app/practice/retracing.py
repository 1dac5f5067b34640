"""Whether some way of rounding leads from a student's own cells to the figure that they typed."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from treestep.app.practice.formulas import EXACT, Method, honest_ways
from treestep.app.practice.slips import Slip
from treestep.app.practice.typed import Typed
from treestep.app.practice.worksheet import Cell, Kind

# Rounding each step moves a figure by fewer than this many units of the last place that is kept.
_FURTHEST = 20
# A figure that is off by more than this share of the right one is little sign of right working.
_FAR = 0.1
# The steps that take no part in a kind of cell, and so need not be tried.
_IDLE: dict[Kind, tuple[str, ...]] = {
    "impurity": ("weights", "products"),
    "weight": ("shares", "logs", "terms", "products", "impurities", "results", "inputs"),
}
# The cells that can be carried in full, grouped so that none rests on a later group.
_ORDER: tuple[tuple[Kind, ...], ...] = (
    ("impurity", "mean"),
    ("weight",),
    ("weighted", "gain", "corrected", "split_entropy"),
)


class Entry(NamedTuple):
    """A cell as the student filled it in, and the slip that was found behind it."""

    typed: Typed
    slip: Slip | None = None


# In the order of working.
Entries = Mapping[Cell, Entry]
Ways = Callable[[int], list[Method]]


def as_written(entries: Entries) -> dict[Cell, float]:
    return {cell: entry.typed.value for cell, entry in entries.items()}


def is_honest(cell: Cell, typed: Typed, entries: Entries) -> bool:
    """Whether a figure follows from the earlier entries, allowing for rounding in the steps not shown."""
    # Rounding that moves more than the last digit would show in the other cells too, so it has to fit them.
    close = is_within_one(typed, cell.retrace(as_written(entries), EXACT))
    return any(
        close or _fits(method, entries) for method in methods_giving(cell, typed, entries, honest_ways)
    )


def is_within_one(typed: Typed, number: float) -> bool:
    """Whether a figure is at most one from the rounded number, in its last place."""
    return abs(typed.value - number) <= 1.5 * 10.0 ** -(typed.places or 2)


def is_far(typed: Typed, number: float) -> bool:
    """Whether a figure is neither the number rounded nor near it, as 0.02 is for 0.029."""
    return not typed.stands_for(number, truncated=False) and abs(typed.value - number) > _FAR * abs(number)


def methods_giving(
    cell: Cell, typed: Typed, entries: Entries, ways: Ways, slip: Slip | None = None
) -> Iterator[Method]:
    """Those of the ways of rounding that lead from the entries to this figure."""
    sources = cell.sources()
    entries = {each: entry for each, entry in entries.items() if each in sources}
    starts = _Starts(entries)
    scale = max(1, abs(cell.exact), *(each.exact for each in cell.inputs if each.kind == "impurity"))
    for adds in (False, True) if any(each.kind == "count" for each in entries) else (False,):
        plain = Method(slip, adds_branches=adds)
        in_full = [cell.retrace(start, plain) for start in starts.under(plain)]
        if any(map(typed.stands_for, in_full)):
            yield plain
        off = min(abs(typed.value - value) for value in in_full)
        for way in _ways_for(ways, cell.kind, typed.places):
            if off <= _FURTHEST * 10.0**-way.places * scale:
                method = way._replace(slip=slip, adds_branches=adds)
                values = [cell.retrace(start, method) for start in starts.under(method)]
                # Kept to more places, a result is rounded twice: 6/11, then 0.5455, then 0.546.
                if way.places > (typed.places or 0):
                    values += [cell.kept(value, method) for value in values]
                if any(typed.stands_for(value, truncated=way.truncates) for value in values):
                    yield method


@cache
def _ways_for(ways: Ways, kind: Kind, places: int | None) -> list[Method]:
    """The ways that differ for a kind of cell."""
    # A fraction such as 0.247/1.577 does not show how many places were kept.
    every = [way for kept in ((2, 3, 4) if places is None else (places,)) for way in ways(kept)]
    return list(dict.fromkeys(_for_kind(way, kind) for way in every))


def _for_kind(method: Method, kind: Kind) -> Method:
    idle = _IDLE.get(kind, ())
    return method._replace(shortened=tuple(step for step in method.shortened if step not in idle))


class _Starts:
    """A student goes on from what they wrote down, or from the longer figures on the calculator."""

    def __init__(self, entries: Entries) -> None:
        self._written = as_written(entries)
        self._worked = {
            kinds: {cell: entry for cell, entry in entries.items() if cell.kind in kinds} for kinds in _ORDER
        }
        # Many methods treat a kind of cell alike, and a large worksheet has scores of each kind.
        self._known: dict[tuple[tuple[Kind, ...], Method], dict[Cell, float]] = {}

    def under(self, method: Method) -> list[dict[Cell, float]]:
        carried = dict(self._written)
        for kinds, entries in self._worked.items():
            key = (kinds, _for_kind(method, kinds[0]))
            if key not in self._known:
                self._known[key] = _carried(entries, carried, key[1])
            carried |= self._known[key]
        return [self._written] if carried == self._written else [self._written, carried]


def _carried(entries: Entries, start: dict[Cell, float], method: Method) -> dict[Cell, float]:
    """The method's own value of each cell, wherever that agrees with what was written."""
    values = dict(start)
    for cell, (typed, slip) in entries.items():
        shown = cell.retrace(values, method._replace(slip=slip) if slip else method)
        kept = cell.kept(shown, method)
        # What was written exactly, as 5/14, may still be used as 0.357.
        values[cell] = kept if typed.equals(shown) or typed.stands_for(kept) else typed.value
    return {cell: values[cell] for cell in entries}


def _fits(method: Method, entries: Entries) -> bool:
    """Whether the method also gives the impurities and weights that were written rightly rounded."""
    written = as_written(entries)

    def gives(cell: Cell, typed: Typed, way: Method) -> bool:
        value = cell.retrace(written, way)
        if way.truncates and typed.places == way.places:
            return typed.equals(way.shorten(value))
        return typed.stands_for(value, truncated=False)

    return all(
        gives(cell, typed, method)
        for cell, (typed, _) in entries.items()
        if cell.kind in ("impurity", "weight") and gives(cell, typed, EXACT)
    )
