"""Whether a column holds numbers, dates or categories, and its values as such."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from treestep.app.tables.dates import ORDER_NAMES, read_date, shown_order, write_date
from treestep.app.tables.grid import Grid, Texts, distinct, tidy
from treestep.app.tables.labels import is_missing, is_no_number, unify
from treestep.app.tables.numbers import (
    MARK_NAMES,
    OTHER_MARK,
    read_amount,
    read_fraction,
    shown_mark,
    write_number,
)
from treestep.app.tables.phrases import listing, quote, quotes
from treestep.app.tables.reading import Reading
from treestep.engine.errors import SettingError
from treestep.engine.table import MOST_WHOLE_NUMBER_CLASSES, Column, Floats, Ints, sorted_labels

Kind = Literal["numeric", "categorical"]
# 007 and a 16-digit card number are codes: as numbers they would lose digits.
DIGIT_CODE = re.compile(r"0\d+|\d{16,}")
_PLAIN_CELLS = re.compile(r"[\d.eE+\n-]*", re.ASCII)
_CODE_LINE = re.compile(rf"\n(?:{DIGIT_CODE.pattern})\n")
_OPEN_RANGE = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?(?:\+|(?:or )?more)")
_MARKS = {".": ".", ",": ",", "point": ".", "dot": ".", "comma": ","}


class Style(NamedTuple):
    """How numbers and dates are written, and how sure that is."""

    mark: str
    # Whether the user or the format fixed the mark, a cell showed it, or neither.
    basis: Literal["chosen", "format", "shown", "guess"]
    order: str


@dataclass(frozen=True, eq=False)
class Typed:
    """One column of the file, read."""

    column: Column
    style: Style
    notes: tuple[str, ...] = ()
    # It could be read as numbers, and so has two readings.
    countable: bool = False


class _Parsed(NamedTuple):
    """The different cells of a column as numbers or dates. NaN is whatever is neither."""

    values: Floats
    style: Style
    dates: bool
    notes: list[str]
    units: set[str]


def file_style(grid: Grid, reading: Reading) -> Style:
    if reading.decimal is not None:
        if reading.decimal.lower() not in _MARKS:
            raise SettingError(f"decimal must be . or , (or point or comma), not {quote(reading.decimal)}.")
        return Style(_MARKS[reading.decimal.lower()], "chosen", reading.date_order)
    if grid.form.decimal:
        return Style(grid.form.decimal, "format", reading.date_order)
    cells = (grid.origin or grid).cells
    sample = set(cells[:: cells.size // 5000 + 1].ravel().tolist())
    mark = shown_mark(read_amount(text) for text in sample if "." in text or "," in text)
    guess = "," if grid.form.separator == ";" else "."
    return Style(mark or guess, "shown" if mark else "guess", reading.date_order)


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
    if wanted != "categorical" and not dates and (plain := _plain_numbers(cells, style)) is not None:
        return Typed(Column(name, plain), style, countable=True)
    raw, codes = distinct(cells)
    spellings = [tidy(text) for text in raw]
    if _mostly_dates(spellings) if dates is None else dates:
        parsed = _parse_dates(name, spellings, style)
    else:
        parsed = _parse_numbers(name, spellings, style, fractions=wanted == "numeric")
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
        notes.append(f"{quote(name)} was read as categories, because {objection}.")
    return Typed(column, parsed.style, tuple(notes), countable=mostly)


def _plain_numbers(cells: Texts, style: Style) -> Floats | None:
    """The quick way, for a column of nothing but digits, signs, one decimal mark and gaps."""
    if not _PLAIN_CELLS.fullmatch(re.sub(r"[,?]|NA", "", "\n".join(cells[:20].tolist()))):
        return None
    given = (cells != "") & (cells != "?") & (cells != "NA")
    text = "\n".join(["", *cells[given].tolist(), ""])
    if OTHER_MARK[style.mark] in text or (style.basis == "guess" and style.mark in text):
        return None
    text = text.replace(",", ".")
    if not given.any() or not _PLAIN_CELLS.fullmatch(text) or _CODE_LINE.search(text):
        return None
    values = np.full(len(cells), np.nan)
    try:
        values[given] = np.array(text[1:-1].split("\n"), dtype=np.float64)
    except ValueError:
        return None
    return None if np.isinf(values).any() else values


def _mostly_dates(spellings: Sequence[str]) -> bool:
    sample = [text for text in spellings[:50] if not is_no_number(text)]
    return 2 * sum(read_date(text) is not None for text in sample) > len(sample)


def _parse_numbers(name: str, spellings: Sequence[str], style: Style, fractions: bool) -> _Parsed:
    amounts = [read_amount(text) or (read_fraction(text) if fractions else None) for text in spellings]
    unclear = [at for at, amount in enumerate(amounts) if amount and amount.ambiguous]
    doubt = None
    if style.basis in ("shown", "guess") and (own := shown_mark(amounts)):
        style = style._replace(mark=own, basis="shown")
    elif unclear:
        style, doubt = _settled(spellings[unclear[0]], style)
    values = np.array([amount.value(style.mark) if amount else None for amount in amounts], dtype=np.float64)
    contrary = []
    for at in np.flatnonzero(np.isnan(values)).tolist() if style.basis != "chosen" else ():
        if amount := amounts[at]:
            values[at] = amount.value(OTHER_MARK[style.mark])
            contrary.append(at)
    units = {amount.unit for amount in amounts if amount}
    notes = []

    def example(at: int) -> str:
        return f"In {quote(name)}, {quote(spellings[at])} was read as {write_number(values[at])}"

    if doubt:
        other = MARK_NAMES[OTHER_MARK[style.mark]]
        notes.append(f"{example(unclear[0])}: {doubt}. If it is the {other}, set decimal={other}.")
    if contrary and style.basis != "format":
        notes.append(f"{example(contrary[0])}: the column mixes decimal points and commas.")
    if len(units) == 2 and "" in units:
        notes.append(
            f"In {quote(name)}, only some cells have {quote(max(units))}. All were read in that unit."
        )
    return _Parsed(values, style, False, notes, units - {""})


def _settled(text: str, style: Style) -> tuple[Style, str | None]:
    """How to read 1,234 or 1.234 in a column with no clearer cell, and the doubt that remains."""
    unshown = "no cell shows which mark is the decimal one"
    if style.basis == "guess" and style.mark == ",":
        # Between semicolons either mark is common, and thousands are seldom marked.
        return style._replace(mark="," if "," in text else "."), unshown
    if style.basis == "shown" and style.mark == "," and "." in text:
        return style, "other columns show that the decimal mark is the comma"
    return style, unshown if style.basis in ("guess", "format") and "," in text else None


def _parse_dates(name: str, spellings: Sequence[str], style: Style) -> _Parsed:
    dates = [read_date(text) for text in spellings]
    order = (shown_order(dates) or "auto") if style.order == "auto" else style.order
    unclear = [text for text, date in zip(spellings, dates, strict=True) if date and date.ambiguous]
    notes = []
    if order == "auto" and unclear:
        order, other = ("mdy", "dmy") if "/" in unclear[0] and style.mark == "." else ("dmy", "mdy")
        notes.append(
            f"In {quote(name)}, no date shows whether the day or the month comes first: {quote(unclear[0])} "
            f"was read {ORDER_NAMES[order]}. For {ORDER_NAMES[other]}, set date_order={other}."
        )
    values = np.array([date.value(order) if date else None for date in dates], dtype=np.float64)
    return _Parsed(values, style._replace(order=order), True, notes, set())


def _objection(spellings: Sequence[str], parsed: _Parsed, counts: Ints, strays: list[int]) -> str | None:
    """Why a column of mostly numbers holds categories all the same."""
    known = ~np.isnan(parsed.values)
    numbers = parsed.values[known]
    whole = bool(np.all(numbers == np.floor(numbers)))
    if whole and (code := next(filter(DIGIT_CODE.fullmatch, spellings), None)):
        return f"{quote(code)} looks like a code, which would lose digits as a number"
    if len(parsed.units) > 1:
        return f"it mixes the units {quotes(sorted(parsed.units))}"
    if not strays or len(numbers) > 2 * MOST_WHOLE_NUMBER_CLASSES:
        return None
    # 0, 1, 2, 3+ is a scale of its own; 1, 2, 3, x is a slip.
    stray_rows, rows = counts[strays].sum(), counts[known].sum()
    is_scale = whole and not parsed.dates and len(numbers) <= min(MOST_WHOLE_NUMBER_CLASSES, rows / 2)
    is_level = counts[strays].max() > 1 or any(_OPEN_RANGE.fullmatch(spellings[at]) for at in strays)
    if (is_scale and is_level) or stray_rows > max(1, rows / 4):
        noun = "dates" if parsed.dates else "numbers"
        return f"it has {quotes([spellings[at] for at in strays])} among its {noun}"
    return None


def _stray_notes(grid: Grid, index: int, strays: list[str], dates: bool) -> list[str]:
    if not strays:
        return []
    cells = grid.cells[:, index]
    named = [f"{quote(text)} on line {grid.lines[np.argmax(cells == text)]}" for text in strays[:5]]
    subject = listing(named + [""] * (len(strays) - len(named)))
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
    value = {} if numbers is None else dict(zip(spellings, numbers.tolist(), strict=True))
    # 1 and 1.0 are one label, but 1.1 and 1.10 may be two.
    usual: dict[float, str] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], len(text), text)) if value else ():
        if value[text].is_integer() and usual.setdefault(value[text], text) != text:
            same[text] = usual[value[text]]
    categories = sorted_labels({same.get(text, text) for text in counts})
    if value:
        categories = tuple(sorted(categories, key=lambda text: np.nan_to_num(value[text], nan=np.inf)))
    position = {label: float(at) for at, label in enumerate(categories)}
    lookup = np.array([position.get(same.get(text, text), np.nan) for text in spellings])
    return Column(name, lookup[codes], categories), notes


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
