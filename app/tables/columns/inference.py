"""Whether a column holds numbers, dates or categories, and its values as such."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from treestep.app.core.dates import write_date
from treestep.app.core.text import series
from treestep.app.tables.cells.labels import (
    UNTICKED,
    are_ticks,
    is_missing,
    is_no_number,
    merge_spellings,
    plain_spelling,
    scale_of,
    tidy,
)
from treestep.app.tables.cells.names import is_code_name, is_outline_name, words
from treestep.app.tables.cells.numbers import CLOCK, read_amount, write_number
from treestep.app.tables.columns import quantities
from treestep.app.tables.columns.quantities import DIGIT_CODE, ParsedCells, Style
from treestep.app.tables.grid import Grid, Texts, distinct
from treestep.app.tables.quoting import quote, quotes
from treestep.engine import MOST_WHOLE_NUMBER_CLASSES, Column, Ints, sorted_labels

ColumnType = Literal["numeric", "categorical"]
_MANY = 20
# (1,2) is a point and (3) an option, if the whole column is like that. Otherwise brackets mean minus.
_BRACKETED = re.compile(r"\([\d,]+\)")
_DOTTED = re.compile(r"\d{1,3}(?:\.\d{1,3})*")
_INFINITE = re.compile(r"[+−-]?(?:inf|infinity|∞)", re.IGNORECASE)
_PADDED = re.compile(r"0\d+")
# Beside these labels, or under these names, NA is North America or Namibia.
_REGIONS = {"EU", "EMEA", "APAC", "LATAM"}
_PLACE_WORDS = {"region", "continent", "country"}
_OPEN_RANGE = re.compile(r"[<>≤≥]=? ?\d+|\d+ ?\+|(?:\d+ ?(?:or )?)?more")


@dataclass(frozen=True, eq=False)
class TypedColumn:
    """One column of the file, with its type decided."""

    column: Column
    style: Style
    notes: tuple[str, ...] = ()
    # Whether it can be read as numbers.
    countable: bool = False


def read_column(grid: Grid, index: int, style: Style, wanted: ColumnType | None = None) -> TypedColumn:
    """The column as `wanted`, else as the style's type, else as what its cells look like."""
    name, cells = grid.names[index], grid.cells[:, index]
    if index in grid.declared:
        categories = grid.declared[index]
        if categories and wanted != "numeric":
            return _as_declared(name, cells, categories, replace(style, type="categorical"))
        wanted = wanted or ("numeric" if categories is None else "categorical")
    kind = wanted or ("numeric" if style.type == "dates" else style.type)
    outline = kind != "numeric" and is_outline_name(name) and _why_version_numbers(cells)
    may_be_plain = kind != "categorical" and style.type != "dates" and not style.unit and not outline
    if may_be_plain and (plain := quantities.plain_numbers(cells, style)) is not None:
        style = replace(style, type="numeric", unit="", scale=1)
        return TypedColumn(Column(name, plain), style, countable=True)
    raw, codes = distinct(cells)
    spellings = [tidy(text) for text in raw]
    may_be_dates = style.type != "numeric" and not outline
    if style.type == "dates" or (may_be_dates and quantities.mostly_dates(spellings)):
        parsed = quantities.parse_dates(name, spellings, style)
    else:
        parsed = quantities.parse_numbers(name, spellings, style, fractions=wanted == "numeric")
    counts, known = np.bincount(codes), ~np.isnan(parsed.values)
    unread = [int(at) for at in np.flatnonzero(~known) if not is_no_number(spellings[at])]
    # The spellings that are neither numbers nor ways to write a missing value.
    others = [at for at in unread if not _INFINITE.fullmatch(spellings[at])]
    mostly = bool(counts[known].sum() > counts[others].sum())
    reason = outline or (_why_categorical(name, spellings, parsed, counts, others) if mostly else None)
    if kind == "numeric" or (kind is None and mostly and not reason):
        notes = parsed.notes + _unread_notes(grid, index, [raw[at] for at in unread], parsed.dates)
        if not wanted and (padded := next(filter(_PADDED.fullmatch, spellings), None)):
            notes.append(
                f"In {quote(name)}, {quote(padded)} was read as a number. If it is a code, set categorical."
            )
        column = Column(name, parsed.values[codes], dates=parsed.dates)
        style = replace(parsed.style, type="dates" if parsed.dates else "numeric")
        return TypedColumn(column, style, tuple(notes), countable=True)
    if all(map(is_missing, spellings)) and not style.labels:
        # An empty column gets its type from the edit that fills it.
        return TypedColumn(Column(name, np.full(len(cells), np.nan), ()), style)
    ordered = mostly and not others and not reason
    numbers = dict(zip(spellings, parsed.values.tolist(), strict=True)) if ordered else {}
    labels = _guess_labels(name, spellings, counts, numbers) if style.labels is None else style.labels
    column = _as_categories(name, spellings, codes, labels, numbers)
    notes = _label_notes(column, spellings, labels)
    if reason and wanted is None:
        notes.append(f"{quote(name)} was read as categories, because {reason}.")
    style = replace(parsed.style, type="categorical", labels=labels)
    return TypedColumn(column, style, tuple(notes), countable=mostly or bool(outline))


def _why_categorical(
    name: str, spellings: Sequence[str], parsed: ParsedCells, counts: Ints, others: list[int]
) -> str | None:
    """The reason, if any, to read a column of mostly numbers as categories."""
    known = ~np.isnan(parsed.values)
    numbers = parsed.values[known]
    whole = bool(np.all(numbers == np.floor(numbers)))
    # Leading zeros suggest a code, unless the column has many values or a 0, and no name of a code.
    amounts = (len(numbers) > MOST_WHOLE_NUMBER_CLASSES or "0" in spellings) and not is_code_name(name)
    amounts = amounts and len(set(numbers)) == len(numbers) and numbers.max() < 1e15
    if whole and not amounts and (code := next(filter(DIGIT_CODE.fullmatch, spellings), None)):
        return f"{quote(code)} looks like a code, which would lose digits as a number"
    if len(parsed.units) > 1:
        return f"it mixes the units {quotes(sorted(parsed.units))}"
    if all(_BRACKETED.fullmatch(spellings[at]) for at in np.flatnonzero(known).tolist()):
        return "its cells are in brackets"
    for text in spellings if len(spellings) <= MOST_WHOLE_NUMBER_CLASSES else ():
        if f"{text}*" in spellings:
            return f"it has both {quotes([text, f'{text}*'])}"
    if not others:
        return None
    if scale_of({plain_spelling(text) for text in spellings[:50] if not is_missing(text)}):
        return "its cells say yes or no"
    other_rows, rows = counts[others].sum(), counts[known].sum()
    if len(numbers) > _MANY:
        # A few different words are typing errors. Many, as among ticket numbers, make the column categorical.
        mixed = len(others) > _MANY and other_rows > rows / 10
    else:
        # 0, 1, 2, 3+ is a scale of its own; in 1, 2, 3, x the x is a typing error.
        few = whole and not parsed.dates and len(numbers) <= MOST_WHOLE_NUMBER_CLASSES
        repeated = len(numbers) <= rows / 2
        open_end = any(_OPEN_RANGE.fullmatch(spellings[at]) for at in others)
        narrow = open_end and np.ptp(numbers) <= MOST_WHOLE_NUMBER_CLASSES
        is_scale = narrow or (repeated and (open_end or counts[others].max() > 1))
        mixed = (few and is_scale) or other_rows > max(1, rows / 4)
    if mixed:
        noun = "dates" if parsed.dates else "numbers"
        return f"it has {quotes([spellings[at] for at in others])} among its {noun}"
    return None


def _unread_notes(grid: Grid, index: int, unread: list[str], dates: bool) -> list[str]:
    if not unread:
        return []
    cells = grid.cells[:, index]
    named = [f"{quote(text)} on line {grid.lines[np.argmax(cells == text)]}" for text in unread[:5]]
    subject = series(named + [""] * (len(unread) - len(named)), 5)
    noun = "date" if dates else "number"
    verdict = f"is not a {noun}, so it counts" if len(unread) == 1 else f"are not {noun}s, so they count"
    return [f"In {quote(grid.names[index])}, {subject} {verdict} as missing."]


def _guess_labels(name: str, spellings: list[str], rows: Ints, numbers: dict[str, float]) -> dict[str, str]:
    """`Style.labels`. `rows` counts each spelling, and `numbers` has its value if all are numbers."""
    every = Counter[str]()
    for text, count in zip(spellings, rows.tolist(), strict=True):
        every[text] += count
    counts = {text: count for text, count in every.items() if not is_missing(text)}
    labels = merge_spellings(counts)
    if "" in every and are_ticks(counts):
        labels[""] = UNTICKED
    places = _REGIONS.intersection(counts) or _PLACE_WORDS.intersection(words(name))
    if "NA" in every and places and all(map(str.isupper, counts)):
        labels["NA"] = "NA"
    # 1 and 1.0 are one label, but 1.1 and 1.10 may be two.
    shortest: dict[float, str] = {}
    for text in sorted(numbers, key=lambda text: (len(text), text)):
        if numbers[text].is_integer() and shortest.setdefault(numbers[text], text) != text:
            labels[text] = shortest[numbers[text]]
    return labels


def _as_categories(
    name: str, spellings: Sequence[str], codes: Ints, labels: Mapping[str, str], numbers: Mapping[str, float]
) -> Column:
    cells = [labels.get(text) or ("" if is_missing(text) else text) for text in spellings]
    categories = sorted_labels(set(cells) - {""})
    if numbers:
        value = {text: np.nan_to_num(numbers.get(text, 0), nan=np.inf) for text in categories}
        categories = tuple(sorted(categories, key=value.__getitem__))
    position = {label: float(at) for at, label in enumerate(categories)}
    return Column(name, np.array([position.get(label, np.nan) for label in cells])[codes], categories)


def _label_notes(column: Column, spellings: Sequence[str], labels: Mapping[str, str]) -> list[str]:
    name, notes = quote(column.name), []
    used = {text: labels[text] for text in spellings if text in labels}
    if used.pop("", None):
        notes.append(f"{name} holds only ticks, so an empty cell is the category {quote(UNTICKED)}.")
    if used.pop("NA", None):
        notes.append(f"In {name}, “NA” was read as a place. If it means missing, empty those cells.")
    elif "NA" in spellings and all(len(text) == 2 and text.isupper() for text in column.categories or ()):
        notes.append(f"In {name}, “NA” counts as missing. If it is a code like the others, respell it.")
    if merged := [f"{quote(text)} as {quote(label)}" for text, label in used.items()]:
        notes.append(f"In {name}, spellings were evened out: {series(merged, 4)}.")
    return notes


def _why_version_numbers(cells: Texts) -> str | None:
    """Versions and section numbers would be misread as decimals or as dates."""
    known = [text for text in map(tidy, distinct(cells)[0]) if not is_no_number(text)]
    # Measurements that keep a closing zero all have as many decimals.
    uneven = len({len(text.partition(".")[2]) for text in known if "." in text}) > 1
    for text in known if all(map(_DOTTED.fullmatch, known)) else ():
        if text.count(".") > 1 or (uneven and re.search(r"\.[1-9]0$", text)):
            return f"{quote(text)} looks like a version or section number"
    return None


def _as_declared(name: str, cells: Texts, categories: tuple[str, ...], style: Style) -> TypedColumn:
    """Declared labels are exact: NA is a label, and Yes is not yes. An edit may add more."""
    raw, codes = distinct(cells)
    spellings = [tidy(text) for text in raw]
    labels = dict.fromkeys([*categories, *(text for text in spellings if not is_missing(text))])
    position = {label: float(at) for at, label in enumerate(labels)}
    lookup = np.array([position.get(text, np.nan) for text in spellings])
    countable = all(read_amount(label) for label in labels)
    return TypedColumn(Column(name, lookup[codes], tuple(labels), declared=True), style, countable=countable)


def write_value(typed: TypedColumn, value: float) -> str:
    """A number of this column, as text that reads back the same."""
    if typed.column.dates:
        return write_date(value)
    number, unit = write_number(value, typed.style.mark), typed.style.unit
    if not unit or unit == CLOCK or typed.column.categories is not None:
        return number
    return unit + number if read_amount(unit + number) else number + unit


def take_rows(column: Column, rows: Ints) -> Column:
    """The given rows, without the categories that none of them has."""
    values = column.values[rows]
    if column.categories is None or column.declared:
        return replace(column, values=values)
    known = ~np.isnan(values)
    codes = values[known].astype(np.intp)
    used = np.bincount(codes, minlength=len(column.categories)) > 0
    values[known] = (np.cumsum(used) - 1)[codes]
    return Column(column.name, values, tuple(column.categories[code] for code in np.flatnonzero(used)))
