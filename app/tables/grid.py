"""A file's cells as text, before any column has a type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from numpy.dtypes import StringDType

from treestep.app.tables.cells.labels import fold, tidy
from treestep.app.tables.quoting import quote, quotes
from treestep.app.tables.reading import LAYOUT, READING
from treestep.engine import InputError, Ints, SettingError

# An array of StringDType.
Texts = np.ndarray[Any, Any]
# A line's number in the file, from 1, and its cells.
Line = tuple[int, list[str]]


@dataclass(frozen=True)
class FileFormat:
    """How the file was saved, as detected or as the settings say."""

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
    def layout(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in LAYOUT}

    @property
    def has_names(self) -> bool:
        return self.header is not None or self.kind == "ARFF"


@dataclass(frozen=True, eq=False)
class Grid:
    names: tuple[str, ...]
    # Rows by columns, without spaces at either end of a cell.
    cells: Texts
    lines: Ints
    form: FileFormat
    notes: tuple[str, ...] = ()
    # By column: the categories that the file lists, or None where it declares numbers.
    declared: dict[int, tuple[str, ...] | None] = field(default_factory=dict)
    # The columns that the format itself marks: to predict, as the rows' weights, and as no features.
    target: int | None = None
    weight: int | None = None
    ignored: frozenset[int] = frozenset()
    # The columns that the file gave no name.
    unnamed: frozenset[int] = frozenset()
    # The unnamed columns and those to the right of an empty one. They may be a sheet's side calculations.
    apart: frozenset[int] = frozenset()

    def locate(self, name: str) -> int | None:
        """The column of that name, or the only one that differs in case or in how words are joined."""
        if name in self.names:
            return self.names.index(name)
        for key in (fold, _without_joiners):
            near = [index for index, own in enumerate(self.names) if key(own) == key(name)]
            if len(near) == 1:
                return near[0]
        return None

    def find(self, name: str, source: str) -> int:
        """Like `locate`, but the column must exist. `source` is the setting or request that names it."""
        index = self.locate(name)
        if index is None:
            in_first_row = not self.form.has_names and name in self.cells[0].tolist()
            raise SettingError(
                f"{source}: there is no column {quote(name)}. The columns are {quotes(self.names, 12)}."
                + (f" If line {self.lines[0]} holds the names, set header={self.lines[0]}." * in_first_row),
                setting=source if source in READING else None,
            )
        return index

    def wrong_cell(self, name: str, row: int, rule: str, setting: str) -> InputError:
        text = self.cells[row, self.names.index(name)]
        shown = quote(text) if text else "empty"
        return InputError(f"On line {self.lines[row]}, {quote(name)} is {shown}, but {rule}.", setting)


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


def _without_joiners(name: str) -> str:
    """Petal width, petal_width and Petal.Width become equal. The dot in x1.5 and the dash in x-1 stay."""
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
