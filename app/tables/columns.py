"""Whether a column holds numbers, dates or categories, and its values as such."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from treestep.app.explain.text import series
from treestep.app.tables.dates import write_date
from treestep.app.tables.grid import Grid, Texts, distinct, tidy
from treestep.app.tables.labels import (
    UNTICKED,
    are_ticks,
    is_missing,
    is_no_number,
    plain_spelling,
    scale_of,
    unify,
)
from treestep.app.tables.names import is_outline_name
from treestep.app.tables.numbers import read_amount, write_number
from treestep.app.tables.phrases import quote, quotes
from treestep.app.tables.quantities import (
    DIGIT_CODE,
    Parsed,
    Style,
    mostly_dates,
    parse_dates,
    parse_numbers,
    plain_numbers,
    serial_notes,
)
from treestep.engine.table import MOST_WHOLE_NUMBER_CLASSES, Column, Floats, Ints, sorted_labels

Kind = Literal["numeric", "categorical"]
_MANY = 20
# A point, or the number of an option. Among plain numbers it is an amount owed.
_BRACKETED = re.compile(r"\([\d,]+\)")
_DOTTED = re.compile(r"\d{1,3}(?:\.\d{1,3})*")
_OPEN_RANGE = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?\+|(?:\d+ ?(?:or )?)?more")


@dataclass(frozen=True, eq=False)
class Typed:
    """One column of the file, read."""

    column: Column
    style: Style
    notes: tuple[str, ...] = ()
    # It could be read as numbers, and so has two readings.
    countable: bool = False


def read_column(
    grid: Grid, index: int, style: Style, wanted: Kind | None = None, dates: bool | None = None
) -> Typed:
    """The column as `wanted`, or as what its cells look like."""
    name, cells = grid.names[index], grid.cells[:, index]
    if index in grid.declared:
        categories = grid.declared[index]
        if categories is not None and wanted != "numeric":
            return _as_declared(name, cells, categories, style)
        wanted = wanted or "numeric"
    if wanted != "numeric" and is_outline_name(name) and (outline := _as_outline(name, cells, style)):
        return outline if wanted is None else replace(outline, notes=())
    if wanted != "categorical" and not dates and (plain := plain_numbers(cells, style)) is not None:
        return Typed(Column(name, plain), style, serial_notes(name, plain), countable=True)
    raw, codes = distinct(cells)
    spellings = [tidy(text) for text in raw]
    if mostly_dates(spellings) if dates is None else dates:
        parsed = parse_dates(name, spellings, style)
    else:
        parsed = parse_numbers(name, spellings, style, fractions=wanted == "numeric")
    counts = np.bincount(codes)
    strays = [int(at) for at in np.flatnonzero(np.isnan(parsed.values)) if not is_no_number(spellings[at])]
    known = ~np.isnan(parsed.values)
    mostly = bool(counts[known].sum() > counts[strays].sum())
    objection = _objection(spellings, parsed, counts, strays) if mostly else None
    if wanted == "numeric" or (wanted is None and mostly and objection is None):
        notes = parsed.notes + _stray_notes(grid, index, [raw[at] for at in strays], parsed.dates)
        column = Column(name, parsed.values[codes], dates=parsed.dates)
        return Typed(column, parsed.style, tuple(notes), countable=True)
    ordered = mostly and not strays and objection is None
    column, notes = _as_categories(name, spellings, codes, parsed.values if ordered else None)
    if objection and wanted is None:
        notes.append(_categories_note(name, objection))
    return Typed(column, parsed.style, tuple(notes), countable=mostly)


def _categories_note(name: str, reason: str) -> str:
    return f"{quote(name)} was read as categories, because {reason}."


def _objection(spellings: Sequence[str], parsed: Parsed, counts: Ints, strays: list[int]) -> str | None:
    """Why a column of mostly numbers holds categories all the same."""
    known = ~np.isnan(parsed.values)
    numbers = parsed.values[known]
    whole = bool(np.all(numbers == np.floor(numbers)))
    if whole and (code := next(filter(DIGIT_CODE.fullmatch, spellings), None)):
        return f"{quote(code)} looks like a code, which would lose digits as a number"
    if len(parsed.units) > 1:
        return f"it mixes the units {quotes(sorted(parsed.units))}"
    if all(_BRACKETED.fullmatch(spellings[at]) for at in np.flatnonzero(known).tolist()):
        return "its cells are in brackets"
    if len(spellings) <= MOST_WHOLE_NUMBER_CLASSES and (
        twin := [t for t in spellings if f"{t}*" in spellings]
    ):
        return f"it has both {quotes([twin[0], twin[0] + '*'])}"
    if not strays:
        return None
    if scale_of({plain_spelling(text) for text in spellings[:50] if not is_missing(text)}):
        return "its cells say yes or no"
    stray_rows, rows = counts[strays].sum(), counts[known].sum()
    if len(numbers) > _MANY:
        # A few words are slips, however often they occur. Ticket numbers have a different one in many rows.
        mixed = len(strays) > _MANY and stray_rows > rows / 10
    else:
        # 0, 1, 2, 3+ is a scale of its own; 1, 2, 3, x is a slip.
        few = whole and not parsed.dates and len(numbers) <= MOST_WHOLE_NUMBER_CLASSES
        repeated = len(numbers) <= rows / 2
        open_end = any(_OPEN_RANGE.fullmatch(spellings[at]) for at in strays)
        is_scale = (
            (repeated or np.ptp(numbers) <= MOST_WHOLE_NUMBER_CLASSES)
            if open_end
            else repeated and counts[strays].max() > 1
        )
        mixed = (few and is_scale) or stray_rows > max(1, rows / 4)
    if mixed:
        noun = "dates" if parsed.dates else "numbers"
        return f"it has {quotes([spellings[at] for at in strays])} among its {noun}"
    return None


def _stray_notes(grid: Grid, index: int, strays: list[str], dates: bool) -> list[str]:
    if not strays:
        return []
    cells = grid.cells[:, index]
    named = [f"{quote(text)} on line {grid.lines[np.argmax(cells == text)]}" for text in strays[:5]]
    subject = series(named + [""] * (len(strays) - len(named)), 5)
    noun = "date" if dates else "number"
    verdict = f"is not a {noun}, so it counts" if len(strays) == 1 else f"are not {noun}s, so they count"
    return [f"In {quote(grid.names[index])}, {subject} {verdict} as missing."]


def _as_categories(
    name: str, spellings: Sequence[str], codes: Ints, numbers: Floats | None
) -> tuple[Column, list[str]]:
    """`numbers` holds the value of each spelling, where all are numbers."""
    counts = Counter[str]()
    for text, count in zip(spellings, np.bincount(codes).tolist(), strict=True):
        if not is_missing(text):
            counts[text] += count
    same, notes = unify(counts, name)
    if "" in spellings and are_ticks(counts):
        same[""] = UNTICKED
        counts[UNTICKED] += 1
        notes.append(f"{quote(name)} holds only ticks, so an empty cell is the category {quote(UNTICKED)}.")
    value = {} if numbers is None else dict(zip(spellings, numbers.tolist(), strict=True))
    # 1 and 1.0 are one label, but 1.1 and 1.10 may be two.
    usual: dict[float, str] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], len(text), text)) if value else ():
        if value[text].is_integer() and usual.setdefault(value[text], text) != text:
            same[text] = usual[value[text]]
    categories = sorted_labels({same.get(text, text) for text in counts})
    if "NA" in spellings and categories and all(len(label) == 2 and label.isupper() for label in categories):
        notes.append(
            f"In {quote(name)}, “NA” counts as missing. If it is a code like the others, respell it."
        )
    if value:
        categories = tuple(sorted(categories, key=lambda text: np.nan_to_num(value[text], nan=np.inf)))
    position = {label: float(at) for at, label in enumerate(categories)}
    lookup = np.array([position.get(same.get(text, text), np.nan) for text in spellings])
    return Column(name, lookup[codes], categories), notes


def _as_outline(name: str, cells: Texts, style: Style) -> Typed | None:
    """Versions and section numbers, where they would be misread as decimals or as dates."""
    raw, codes = distinct(cells)
    spellings = [tidy(text) for text in raw]
    known = [text for text in spellings if not is_no_number(text)]
    if not all(map(_DOTTED.fullmatch, known)):
        return None
    # Measurements that keep a closing zero all have as many decimals.
    uneven = len({len(text.partition(".")[2]) for text in known if "." in text}) > 1
    for text in known:
        if text.count(".") > 1 or (uneven and re.search(r"\.[1-9]0$", text)):
            column, _ = _as_categories(name, spellings, codes, None)
            reason = f"{quote(text)} looks like a version or section number"
            return Typed(column, style, (_categories_note(name, reason),), countable=True)
    return None


def _as_declared(name: str, cells: Texts, categories: tuple[str, ...], style: Style) -> Typed:
    """Declared labels are exact: NA is a label, and Yes is not yes. An edit may add more."""
    raw, codes = distinct(cells)
    spellings = [tidy(text) for text in raw]
    labels = dict.fromkeys([*categories, *(text for text in spellings if not is_missing(text))])
    position = {label: float(at) for at, label in enumerate(labels)}
    lookup = np.array([position.get(text, np.nan) for text in spellings])
    countable = all(read_amount(label) for label in labels)
    return Typed(Column(name, lookup[codes], tuple(labels), declared=True), style, countable=countable)


def write_value(typed: Typed, value: float) -> str:
    """A number of this column, as text that reads back the same."""
    return write_date(value) if typed.column.dates else write_number(value, typed.style.mark)


def take(column: Column, rows: Ints) -> Column:
    """The given rows, without the categories that none of them has."""
    values = column.values[rows]
    if column.categories is None or column.declared:
        return replace(column, values=values)
    known = ~np.isnan(values)
    codes = values[known].astype(np.intp)
    used = np.bincount(codes, minlength=len(column.categories)) > 0
    values[known] = (np.cumsum(used) - 1)[codes]
    return Column(column.name, values, tuple(column.categories[code] for code in np.flatnonzero(used)))
