"""A column's cells as numbers or dates, and the doubts about how they are written."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import filterfalse
from typing import Literal, NamedTuple

import numpy as np
from pydantic_core import from_json

from treestep.app.tables.cells import numbers
from treestep.app.tables.cells.dates import is_season, likely_order, read_date, read_date_or_serial
from treestep.app.tables.cells.labels import MAYBE_ZERO, is_no_number
from treestep.app.tables.cells.numbers import MARK_NAMES, OTHER_MARK, read_amount, read_fraction
from treestep.app.tables.grid import Grid, Texts
from treestep.app.tables.quoting import quote, quotes
from treestep.engine import Bools, Floats

# 007 and a 16-digit card number are codes: as numbers they would lose digits.
DIGIT_CODE = re.compile(r"0\d+|\d{16,}")
_CODE_LINE = re.compile(rf"\n(?:{DIGIT_CODE.pattern})\n", re.ASCII)
_MISSING = dict.fromkeys(("", "?", "NA"), "nan")
_ORDER_NAMES = {"dmy": "day first", "mdy": "month first"}
_SHAPE = str.maketrans("23456789", "1" * 8)
_ROUGHLY = re.compile(r"^(?:about|around|roughly|approx\.?|ca\.|[~≈]) ?", re.IGNORECASE)


@dataclass(frozen=True)
class Style:
    """How a column is written. Reading it fills in what is None or "auto", and the schema stores that."""

    # The decimal mark, and what decided it. chosen: the user. format: the file's format. own: this column's
    # cells. shown: other columns. doubt: a cell that either mark can read. guess: nothing.
    mark: str
    basis: Literal["chosen", "format", "own", "shown", "doubt", "guess"]
    # Of day and month in a date.
    order: str = "auto"
    order_in_doubt: bool = False
    type: Literal["numeric", "dates", "categorical"] | None = None
    # Whether 7/10 is a number.
    fractions: bool = False
    unit: str | None = None
    # A number without the unit is divided by this: 1000 for 900 beside 85K.
    scale: float | None = None
    # The labels of cells that need one: another spelling, an empty tick box, NA as a place.
    labels: dict[str, str] | None = None


class ParsedCells(NamedTuple):
    """The different cells of a column as numbers or dates. NaN is whatever is neither."""

    values: Floats
    style: Style
    dates: bool
    notes: list[str]
    units: set[str]


def file_style(grid: Grid) -> Style:
    if grid.form.decimal:
        return Style(grid.form.decimal, "format")
    cells = grid.cells
    sample = set(cells[:: cells.size // 5000 + 1].ravel().tolist())
    # Numbers of one shape, such as 2.5 and 7.1, show the same mark, so each shape is read once.
    shapes = Counter(text.translate(_SHAPE) for text in sample if "." in text or "," in text)
    amounts = (amount for shape, times in shapes.items() for amount in [read_amount(shape)] * times)
    mark = numbers.likely_mark(amounts)
    guess = "," if grid.form.separator == ";" else "."
    return Style(mark or guess, "shown" if mark else "guess")


def plain_numbers(cells: Texts, style: Style) -> Floats | None:
    """The fast path, for a column of only digits, signs, the file's decimal mark and missing values."""
    # Where the mark is a guess, a cell that has one needs a closer look.
    allowed = b"0123456789eE+-\n?NA" + (b"" if style.basis in ("guess", "doubt") else style.mark.encode())
    if "".join(cells[:20].tolist()).encode().translate(None, allowed):
        return None
    text = "\n".join(["", *cells.tolist(), ""])
    has_line_breaks = text.count("\n") != len(cells) + 1
    if has_line_breaks or text.encode().translate(None, allowed) or _CODE_LINE.search(text):
        return None
    try:
        values = _floats(text[1:-1].replace(",", "."))
    except ValueError:
        return None
    return None if np.isinf(values).any() or np.isnan(values).all() else values


def _floats(lines: str) -> Floats:
    try:
        # Twice as fast as float(), but JSON has no missing values, and no .5 or +1.
        return np.array(from_json("[" + lines.replace("\n", ",") + "]") or [np.nan], np.float64)
    except (ValueError, OverflowError):
        given = lines.split("\n")
        return np.array(list(map(_MISSING.get, given, given)), np.float64)


def mostly_dates(spellings: Sequence[str]) -> bool:
    sample = [text for text in spellings[:50] if not is_no_number(text)]
    if all(map(is_season, sample)):
        return False
    dates = filter(None, map(read_date_or_serial, sample))
    return any(map(read_date, sample)) and 2 * len(list(dates)) > len(sample)


def _scale(values: Floats, bare: Bools, unit: str) -> float:
    """The unit's size, if the bare numbers are written out in full: 900 beside 85K, or 0.5 beside 45%."""
    plain, marked = (np.abs(values[cells & (np.abs(values) > 0)]) for cells in (bare, ~bare))
    if not len(plain) or not len(marked):
        return 1
    if unit == "%":
        return 0.01 if plain.max() < 1 and marked.min() > 5 else 1
    return 1000 if unit in ("k", "K") and plain.min() > 5 * marked.max() else 1


def _divided(values: Floats, size: float) -> list[float]:
    """In decimal, so that 0.07 is exactly 7%."""
    return [float(Decimal(repr(value)) / Decimal(repr(size))) for value in values.tolist()]


def parse_numbers(name: str, spellings: Sequence[str], style: Style, fractions: bool) -> ParsedCells:
    if style.type is None and "/" in "".join(spellings[:9]):
        style = replace(style, fractions=numbers.are_scores([*filterfalse(is_no_number, spellings)]))
    exact = [_ROUGHLY.sub("", text) for text in spellings]
    fractions = fractions or style.fractions
    amounts = [read_amount(text) or (read_fraction(text) if fractions else None) for text in exact]
    found = {at: amount for at, amount in enumerate(amounts) if amount}
    ambiguous = next((at for at, amount in found.items() if amount.ambiguous), None)
    if style.type is None and style.basis in ("shown", "guess"):
        if own := numbers.likely_mark(amounts):
            style = replace(style, mark=own, basis="own")
        elif ambiguous is not None and style.basis == "guess" and style.mark == ",":
            # Between semicolons either mark is common, and thousands are seldom marked.
            style = replace(style, mark="," if "," in spellings[ambiguous] else ".", basis="doubt")
    values = np.array([amount.value(style.mark) if amount else None for amount in amounts], dtype=np.float64)
    unread = np.flatnonzero(np.isnan(values)).tolist()
    other_mark = [at for at in unread if at in found and style.basis != "chosen"]
    values[other_mark] = [found[at].value(OTHER_MARK[style.mark]) for at in other_mark]
    units = {amount.unit for amount in found.values()} - {""}
    bare = np.array([amount is not None and not amount.unit for amount in amounts])
    if style.unit is None and found:
        style = replace(style, unit=max(units, default=""))
    if style.scale is None and bare.any():
        style = replace(style, scale=_scale(values, bare, style.unit or ""))
    notes = []

    def example(at: int) -> str:
        return f"In {quote(name)}, {quote(spellings[at])} was read as {numbers.write_number(values[at])}"

    if style.scale not in (None, 1) and bare.any():
        values[bare] = _divided(values[bare], style.scale or 1)
        notes.append(f"{example(int(bare.argmax()))}{style.unit}, like the other cells.")
    elif not style.unit and units and units <= {"k", "K"}:
        values[~bare] = _divided(values[~bare], 0.001)
        notes.append(f"{example(next(at for at in found if not bare[at]))}.")
    elif numbers.CLOCK in units:
        at = next(at for at, amount in found.items() if amount.unit == numbers.CLOCK)
        notes.append(f"{example(at)}: times count in their largest unit, so that they can be split in order.")
    elif len(units) > 1:
        notes.append(f"{quote(name)} mixes the units {quotes(sorted(units))}. None was converted.")
    elif units and bare.any():
        notes.append(
            f"In {quote(name)}, only some cells have {quote(max(units))}. All were read in that unit."
        )
    if ambiguous is not None and (doubt := _doubt(spellings[ambiguous], style)):
        other = MARK_NAMES[OTHER_MARK[style.mark]]
        notes.append(f"{example(ambiguous)}: {doubt}. If it is the {other}, set decimal={other}.")
    if other_mark and style.basis != "format":
        notes.append(f"{example(other_mark[0])}: the column mixes decimal points and commas.")
    if style.fractions and (shares := [at for at in found if "/" in spellings[at]]):
        notes.append(f"{example(shares[0])}: each mark counts as a share of the whole.")
    if rough := [at for at in found if exact[at] != spellings[at]]:
        notes.append(f"{example(rough[0])}.")
    if none := next((text for text in spellings if text.lower() in MAYBE_ZERO), None):
        notes.append(f"In {quote(name)}, {quote(none)} counts as missing. If it means zero, write 0.")
    return ParsedCells(values, style, False, notes, units)


def _doubt(text: str, style: Style) -> str | None:
    """Why a cell that either mark can read, such as 1,234, may have been misread."""
    if style.basis == "shown" and style.mark == "," and "." in text:
        return "other columns show that the decimal mark is the comma"
    unshown = style.basis == "doubt" or (style.basis in ("guess", "format") and "," in text)
    return "no cell shows which mark is the decimal one" if unshown else None


def parse_dates(name: str, spellings: Sequence[str], style: Style) -> ParsedCells:
    dates = list(map(read_date_or_serial, spellings))
    ambiguous = [text for text, date in zip(spellings, dates, strict=True) if date and date.ambiguous]
    if style.order == "auto" and (shown := likely_order(dates)):
        style = replace(style, order=shown)
    elif style.order == "auto" and ambiguous:
        usual = "mdy" if "/" in ambiguous[0] and style.mark == "." else "dmy"
        style = replace(style, order=usual, order_in_doubt=True)
    notes = []
    if style.order_in_doubt and ambiguous:
        first, other = quote(ambiguous[0]), "dmy" if style.order == "mdy" else "mdy"
        notes.append(
            f"In {quote(name)}, no date showed whether the day or the month comes first: {first} "
            f"was read {_ORDER_NAMES[style.order]}. For {_ORDER_NAMES[other]}, set date_order={other}."
        )
    values = np.array([date.value(style.order) if date else None for date in dates], dtype=np.float64)
    return ParsedCells(values, style, True, notes, set())
