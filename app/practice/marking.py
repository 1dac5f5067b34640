"""Marks a worksheet cell by cell, following the student's own figures through."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, permutations
from typing import Literal, NamedTuple

from treestep.app.explain.measure import Measure
from treestep.app.explain.numbers import WORKING_PLACES, amount, figure
from treestep.app.explain.text import series
from treestep.app.practice.formulas import Method, coarse_ways, honest_ways, slips_of
from treestep.app.practice.slips import Slip
from treestep.app.practice.typed import Typed, nearest_reading
from treestep.app.practice.worksheet import Cell, Kind, Line, Worksheet

# "follows": wrong only because an earlier cell is. "rough": too few digits, in it or behind it, to be sure.
Status = Literal["right", "follows", "rough", "wrong", "unreadable"]
Given = Mapping[Cell, float]

_HINTS: dict[Kind, str] = {
    "count": "Count the rows that belong here. The Rows panel groups them by branch.",
    "mean": "Add up the target over these rows, and divide by how many there are.",
    "weight": "A branch's weight is its rows divided by all the rows before the split.",
    "weighted": "Multiply each branch's {impurity} by its weight, and add up the products.",
    "gain": "Take the weighted {impurity} away from the {impurity} before the split.",
    "corrected": "Scale the gain by the share of rows that have a value. A threshold then costs "
    "log₂(cuts tried) ÷ rows.",
    "split_entropy": "Work out −Σ p log p, where each p is a branch's share of the rows.",
    "ratio": "Divide the gain by the entropy of the split.",
}
_IMPURITY_HINTS = {
    "entropy": "Turn each count into a share p of this line's rows, then add up −p log p. 0 log 0 is 0.",
    "Gini impurity": "Turn each count into a share p of this line's rows, then take Σ p² from 1.",
    "error rate": "Take the largest class's share of this line's rows from 1.",
    "variance": "Square each row's distance from this line's mean, and average the squares.",
}
_NEGATIVE_GAIN = "A gain is never negative."
_COARSE = "That is close, but its last digits are off. Keep as many places in each step as in the answer."
# No rounding moves a figure further than this, so the ways need not be tried.
_FURTHEST = 0.15
# A miscount is guessed from an impurity only among this few classes, where a chance match is unlikely.
_MOST_CLASSES_RECOUNTED = 3


class Mark(NamedTuple):
    status: Status
    text: str = ""
    slip: Slip | None = None


def hint(cell: Cell, measure: Measure) -> str:
    """How to work a cell out."""
    if cell.kind == "impurity":
        return _IMPURITY_HINTS[measure.impurity]
    return _HINTS[cell.kind].format(impurity=measure.impurity)


def mark_sheet(sheet: Worksheet, measure: Measure, answers: Mapping[str, str]) -> dict[Cell, Mark]:
    """A mark for each cell that is filled in. Empty ones are taken to have been done in the head."""
    marks: dict[Cell, Mark] = {}
    given: dict[Cell, float] = {}
    # A student may write a rounded figure down, and yet go on from the calculator's full one.
    carried: dict[Cell, float] = {}
    for cell in sheet.cells:
        if not (text := answers.get(cell.id, "").strip()):
            continue
        typed = nearest_reading(text, cell.exact)
        if typed is None:
            marks[cell] = Mark("unreadable", "Type one number, such as 0.971, 0,971 or 5/14.")
            continue
        sources = cell.sources()
        doubts = [each for each, mark in marks.items() if each in sources and _misleads(mark)]
        marks[cell] = _mark(cell, typed, (given, carried), doubts, sheet, measure)
        given[cell], carried[cell] = typed.value, _in_full(cell, typed, carried, marks[cell].slip)
    return marks


def _in_full(cell: Cell, typed: Typed, carried: Given, slip: Slip | None) -> float:
    """What the calculator showed, where that can be told."""
    methods = [Method(slip, adds_branches=adds) for adds in (False, True)]
    shown = (cell.retrace(start, method) for start in (carried, {}) for method in methods)
    return next((value for value in (cell.exact, *shown) if typed.stands_for(value)), typed.value)


def _misleads(mark: Mark) -> bool:
    return mark.status in ("wrong", "rough")


def _mark(
    cell: Cell, typed: Typed, starts: Sequence[Given], doubts: list[Cell], sheet: Worksheet, measure: Measure
) -> Mark:
    """`starts` holds the earlier figures: as they were written, then as they may have been carried."""
    if typed.stands_for(cell.exact):
        return Mark("right")
    if cell.kind == "count":
        return Mark("wrong", _miscount(cell, sheet), Slip.MISCOUNT)
    follows = any(_reached(cell, typed, start, honest_ways) for start in starts)
    if (follows and not doubts) or is_honest(cell, typed):
        in_full = figure(cell.exact, WORKING_PLACES)
        return Mark("right", f"Rounding along the way moved the last digits. In full it is {in_full}.")
    if follows:
        return Mark("follows", _following(cell, typed, doubts[0], sheet))
    if typed.roughly(cell.exact):
        return Mark("rough", "That is right as far as it goes. Give at least two decimal places.")
    for start in (*starts, {}):
        if slip := _slip_behind(cell, typed, start, measure):
            return Mark("wrong", slip.hint, slip)
    if not doubts and _reached(cell, typed, starts[0], coarse_ways):
        return Mark("rough", _COARSE)
    if recounted := miscount_behind(cell, typed, starts[0], sheet):
        return Mark("wrong", recounted, Slip.MISCOUNT)
    if cell.kind == "gain" and typed.value < 0:
        return Mark("wrong", f"{_NEGATIVE_GAIN} Check that the branches' counts add up to those before it.")
    return Mark("wrong", hint(cell, measure))


def is_honest(cell: Cell, typed: Typed) -> bool:
    """Whether a number is the cell's, allowing for rounding along the way."""
    return typed.stands_for(cell.exact) or _reached(cell, typed, {}, honest_ways)


def _reached(
    cell: Cell, typed: Typed, given: Given, ways: Callable[[int], list[Method]], slip: Slip | None = None
) -> bool:
    """Whether one of those ways of rounding leads from the given values to this one."""
    # A fraction such as 0.247/1.577 does not show how many places were kept.
    places = (2, 3, 4) if typed.places is None else (typed.places,)
    for adds in (False, True) if any(each.kind == "count" for each in given) else (False,):
        in_full = cell.retrace(given, Method(slip, adds_branches=adds))
        if typed.stands_for(in_full):
            return True
        if not abs(typed.value - in_full) <= _FURTHEST * max(abs(in_full), 1):
            continue
        for way in chain.from_iterable(map(ways, places)):
            value = cell.retrace(given, way._replace(slip=slip, adds_branches=adds))
            if typed.stands_for(value, truncated=way.truncates):
                return True
    return False


def _plain_ways(places: int) -> list[Method]:
    """Once a slip is supposed, every way of rounding would match almost any number."""
    return [Method(None, (what,), places) for what in ("results", "inputs")] if places > 1 else []


def _slip_behind(cell: Cell, typed: Typed, given: Given, measure: Measure) -> Slip | None:
    """The slip that gives this number. An exact match counts for more than one that needs rounding."""
    slips = slips_of(measure)
    exact = (slip for slip in slips if typed.stands_for(cell.retrace(given, Method(slip))))
    rounded = (slip for slip in slips if _reached(cell, typed, given, _plain_ways, slip))
    return next(exact, None) or next(rounded, None)


def miscount_behind(cell: Cell, typed: Typed, given: Given, sheet: Worksheet) -> str:
    """Where the counts were not filled in: a hint, if slightly different ones give this number."""
    if (typed.places or 0) < 3 or cell.kind not in ("impurity", "gain"):
        return ""
    line = next((line for line in sheet.lines if line.impurity is cell), sheet.node)
    if any(each in given for each in (*line.tallies, line.impurity)):
        return ""
    for counts in _near_counts(line):
        if typed.stands_for(cell.retrace({**given, **counts}, Method(adds_branches=True))):
            said = series([f"{amount(count)} {each.heading}" for each, count in counts.items()])
            where = " before the split" if line is sheet.node else ""
            return f"This is what {said}{where} would give. {_miscount(line.tallies[0], sheet)}"
    return ""


def _near_counts(line: Line) -> Iterator[dict[Cell, float]]:
    """One row too many or too few, or one or two put in the wrong class."""
    true = {cell: cell.exact for cell in line.tallies}
    if len(true) > _MOST_CLASSES_RECOUNTED or any(cell.kind != "count" for cell in true):
        return
    changes = [{cell: by} for cell in true for by in (1, -1)]
    changes += [{to: by, away: -by} for by in (1, 2) for to, away in permutations(true, 2)]
    for change in changes:
        yield {cell: count + change.get(cell, 0) for cell, count in true.items()}


def _miscount(cell: Cell, sheet: Worksheet) -> str:
    if cell in sheet.node.tallies:
        return "Count again: each count before the split is the sum of the branches' counts below it."
    return "Count this branch's rows again. Each row goes down exactly one branch."


def _following(cell: Cell, typed: Typed, cause: Cell, sheet: Worksheet) -> str:
    line = next((line for line in sheet.lines if cause in line.cells), None)
    what = "counts" if cause.kind == "count" else cause.noun
    where = "" if line is None else " before the split" if line is sheet.node else f" for “{line.title}”"
    alarm = f" {_NEGATIVE_GAIN}" if cell.kind == "gain" and typed.value < 0 else ""
    return f"This step is right for your own figures.{alarm} Go back to the {what}{where}."
