"""A column's cells as numbers or dates, and the doubts about how they are written."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import filterfalse
from typing import Literal, NamedTuple

import numpy as np
import orjson

from treestep.app.tables.dates import (
    ORDER_NAMES,
    SERIAL_OF_EPOCH,
    is_season,
    read_date,
    read_dates,
    shown_order,
    write_date,
)
from treestep.app.tables.grid import Grid, Texts
from treestep.app.tables.labels import MAYBE_ZERO, is_no_number
from treestep.app.tables.names import is_date_name
from treestep.app.tables.numbers import (
    CLOCK,
    MARK_NAMES,
    OTHER_MARK,
    are_marks,
    read_amount,
    read_fraction,
    shown_mark,
    write_number,
)
from treestep.app.tables.phrases import quote
from treestep.app.tables.reading import Reading
from treestep.engine.errors import SettingError
from treestep.engine.table import Bools, Floats

# 007 and a 16-digit card number are codes: as numbers they would lose digits.
DIGIT_CODE = re.compile(r"0\d+|\d{16,}")
_CODE_LINE = re.compile(rf"\n(?:{DIGIT_CODE.pattern})\n", re.ASCII)
_GAPS = dict.fromkeys(("", "?", "NA"), "nan")
_SHAPE = str.maketrans("23456789", "1" * 8)
_MARKS = {".": ".", ",": ",", "point": ".", "dot": ".", "comma": ","}


class Style(NamedTuple):
    """How numbers and dates are written, and how sure that is."""

    mark: str
    # Whether the user or the format fixed the mark, a cell showed it, or neither.
    basis: Literal["chosen", "format", "shown", "guess"]
    order: str


class Parsed(NamedTuple):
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
    # Numbers of one shape, such as 2.5 and 7.1, show the same mark, so each shape is read once.
    shapes = Counter(text.translate(_SHAPE) for text in sample if "." in text or "," in text)
    mark = shown_mark(amount for shape, times in shapes.items() for amount in [read_amount(shape)] * times)
    guess = "," if grid.form.separator == ";" else "."
    return Style(mark or guess, "shown" if mark else "guess", reading.date_order)


def plain_numbers(cells: Texts, style: Style) -> Floats | None:
    """The quick way, for a column of nothing but digits, signs, the file's decimal mark and gaps."""
    # Where the mark is a guess, a cell that has one needs a closer look.
    allowed = b"0123456789eE+-\n?NA" + (b"" if style.basis == "guess" else style.mark.encode())
    if "".join(cells[:20].tolist()).encode().translate(None, allowed):
        return None
    text = "\n".join(["", *cells.tolist(), ""])
    if (
        text.encode().translate(None, allowed)
        or text.count("\n") != len(cells) + 1
        or _CODE_LINE.search(text)
    ):
        return None
    try:
        values = _floats(text.replace(",", "."))
    except ValueError:
        return None
    return None if np.isinf(values).any() or np.isnan(values).all() else values


def _floats(lines: str) -> Floats:
    """Each number stands between two line ends."""
    try:
        # Four times as fast as float(), but it takes no gaps, and no .5 or +1.
        return np.array(orjson.loads("[" + lines[1:-1].replace("\n", ",") + "]") or [np.nan], np.float64)
    except orjson.JSONDecodeError:
        given = lines[1:-1].split("\n")
        return np.array(list(map(_GAPS.get, given, given)), np.float64)


def mostly_dates(spellings: Sequence[str]) -> bool:
    sample = [text for text in spellings[:50] if not is_no_number(text)]
    if all(map(is_season, sample)):
        return False
    return any(map(read_date, sample)) and 2 * sum(map(bool, read_dates(sample))) > len(sample)


def serial_notes(name: str, values: Floats) -> tuple[str, ...]:
    """Nothing shows for sure that plain numbers are dates, so they stay numbers. The splits are the same."""
    if not is_date_name(name) or not 10_000 <= (first := np.nanmin(values)) <= np.nanmax(values) < 70_000:
        return ()
    return (
        f"{quote(name)} was read as numbers. If {write_number(first)} is a spreadsheet's count of days for "
        f"{write_date(first - SERIAL_OF_EPOCH)}, format the column as dates and save it again.",
    )


def _size_of_unit(values: Floats, bare: Bools, unit: str) -> Decimal | None:
    """The unit's size, if the bare numbers are written out in full: 900 beside 85K, or 0.5 beside 45%."""
    plain, marked = (np.abs(values[cells & (np.abs(values) > 0)]) for cells in (bare, ~bare))
    if not len(plain) or not len(marked):
        return None
    if unit == "%":
        return Decimal("0.01") if plain.max() < 1 and marked.min() > 5 else None
    return Decimal(1000) if unit in "kK" and plain.min() > 5 * marked.max() else None


def parse_numbers(name: str, spellings: Sequence[str], style: Style, fractions: bool) -> Parsed:
    marks = "/" in "".join(spellings[:9]) and are_marks([*filterfalse(is_no_number, spellings)])
    fractions = fractions or marks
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
    if marks:
        notes.append(f"{example(int(np.isnan(values).argmin()))}: each mark counts as a share of the whole.")
    if CLOCK in units:
        at = next(at for at, amount in enumerate(amounts) if amount and amount.unit == CLOCK)
        notes.append(f"{example(at)}: times count in their largest unit, so that they can be split in order.")
    elif len(units) == 2 and "" in units:
        bare = np.array([amount is not None and not amount.unit for amount in amounts])
        if size := _size_of_unit(values, bare, max(units)):
            values[bare] = [float(Decimal(repr(value)) / size) for value in values[bare].tolist()]
            notes.append(f"{example(int(bare.argmax()))}{max(units)}, like the other cells.")
        else:
            notes.append(
                f"In {quote(name)}, only some cells have {quote(max(units))}. All were read in that unit."
            )
    if none := next((text for text in spellings if text.lower() in MAYBE_ZERO), None):
        notes.append(f"In {quote(name)}, {quote(none)} counts as missing. If it means zero, write 0.")
    return Parsed(values, style, False, notes, units - {""})


def _settled(text: str, style: Style) -> tuple[Style, str | None]:
    """How to read 1,234 or 1.234 in a column with no clearer cell, and the doubt that remains."""
    unshown = "no cell shows which mark is the decimal one"
    if style.basis == "guess" and style.mark == ",":
        # Between semicolons either mark is common, and thousands are seldom marked.
        return style._replace(mark="," if "," in text else "."), unshown
    if style.basis == "shown" and style.mark == "," and "." in text:
        return style, "other columns show that the decimal mark is the comma"
    return style, unshown if style.basis in ("guess", "format") and "," in text else None


def parse_dates(name: str, spellings: Sequence[str], style: Style) -> Parsed:
    dates = read_dates(spellings)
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
    return Parsed(values, style._replace(order=order), True, notes, set())
