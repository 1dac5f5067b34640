"""A file's cells as text, before any column has a type."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from numpy.dtypes import StringDType

from treestep.app.tables.phrases import quote, quotes
from treestep.app.tables.reading import READING
from treestep.engine import InputError, Ints, SettingError

# An array of StringDType.
Texts = np.ndarray[Any, Any]
# A line's number in the file, from 1, and its cells.
Line = tuple[int, list[str]]

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@＝＋－＠].", re.DOTALL)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad\u200e\u200f"))


@dataclass(frozen=True)
class Form:
    """How the file was saved, as found or as corrected."""

    kind: str
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    # The line that holds the names.
    header: int | None = None
    # Set where the format itself fixes the decimal mark.
    decimal: str | None = None

    @property
    def has_names(self) -> bool:
        return self.header is not None or self.kind == "ARFF"


@dataclass(frozen=True, eq=False)
class Grid:
    names: tuple[str, ...]
    # Rows by columns, without spaces at either end of a cell.
    cells: Texts
    lines: Ints
    form: Form
    notes: tuple[str, ...] = ()
    # By column: the categories that the file lists, or None where it declares numbers.
    declared: dict[int, tuple[str, ...] | None] = field(default_factory=dict)
    # The columns that the format itself marks: to predict, as the rows' weights, and as no features.
    target: int | None = None
    weight: int | None = None
    ignored: frozenset[int] = frozenset()
    # The columns that the file gave no name.
    unnamed: frozenset[int] = frozenset()
    # Those, and the columns past an empty one: a sheet's side calculations stand there.
    apart: frozenset[int] = frozenset()

    def locate(self, name: str) -> int | None:
        """The column of that name, or the only one that differs in case or in how words are joined."""
        if name in self.names:
            return self.names.index(name)
        for key in (fold, _run_together):
            near = [index for index, own in enumerate(self.names) if key(own) == key(name)]
            if len(near) == 1:
                return near[0]
        return None

    def find(self, name: str, source: str) -> int:
        """As `locate`, or an error that names the setting, or whatever else, that asked for the column."""
        index = self.locate(name)
        if index is None:
            among_cells = not self.form.has_names and name in self.cells[0].tolist()
            raise SettingError(
                f"{source}: there is no column {quote(name)}. The columns are {quotes(self.names, 12)}."
                + (f" If line {self.lines[0]} holds the names, set header={self.lines[0]}." * among_cells),
                setting=source if source in READING else None,
            )
        return index

    def wrong_cell(self, name: str, row: int, rule: str, setting: str) -> InputError:
        text = self.cells[row, self.names.index(name)]
        return InputError(
            f"On line {self.lines[row]}, {quote(name)} is {quote(text) if text else 'empty'}, but {rule}.",
            setting,
        )


def texts(cells: Sequence[str] | Sequence[Sequence[str]]) -> Texts:
    return np.strings.strip(np.array(cells, dtype=StringDType()))


def cell_block(rows: Sequence[Sequence[str]], width: int) -> Texts:
    """As `texts`, but with no second copy of the array."""
    cells = [*map(str.strip, chain.from_iterable(rows))]
    return np.array(cells, dtype=StringDType()).reshape(-1, width)


def distinct(cells: Texts) -> tuple[list[str], Ints]:
    """The different cells in order of appearance, and each row's position among them."""
    values = cells.tolist()
    positions = {value: position for position, value in enumerate(dict.fromkeys(values))}
    return list(positions), np.fromiter(map(positions.__getitem__, values), np.intp, len(values))


def tidy(text: str) -> str:
    """One Unicode form, single spaces, and no apostrophe that only guards a formula."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
        # A word processor curls the quotes around a cell.
        text = re.sub(r"^“([^“”]*)”$|^‘([^‘’]*)’$", r"\1\2", text)
    text = " ".join(text.split())
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def fold(text: str) -> str:
    return tidy(text).casefold()


def _run_together(name: str) -> str:
    """One text for Petal width, petal_width and Petal.Width. The mark in x1.5 or x-1 stays."""
    return re.sub(r"(?<=[^\W_])[ _]+(?=[^\W_])|(?<=[^\W_])[.-](?=[^\W\d])", "", fold(name))


def distinct_names(given: Sequence[str]) -> tuple[tuple[str, ...], list[str]]:
    """A different name for every column, and notes on the renamed ones."""
    given = [tidy(name) for name in given]
    taken, names, notes = set(given), dict[str, None](), []
    for position, own in enumerate(given, 1):
        name = own
        if not own or own in names:
            name = base = own or f"Column {position}"
            copy = 1
            while name in taken:
                copy += 1
                name = f"{base} ({copy})"
            taken.add(name)
            if own:
                notes.append(f"Column {position} is also named {quote(own)}, so it became {quote(name)}.")
        names[name] = None
    return tuple(names), notes
