"""More rows for a table that has been read: to predict, or to test on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from treestep.app.core.numbers import count
from treestep.app.tables.cells.labels import is_no_number, match_labels, merge_spellings, tidy
from treestep.app.tables.columns.inference import read_column
from treestep.app.tables.columns.quantities import Style, file_style
from treestep.app.tables.formats.detect import read_grid
from treestep.app.tables.grid import FileFormat, Grid, distinct, texts
from treestep.app.tables.layout.header import is_quantity
from treestep.app.tables.limits import MOST_CLASSES, check_shape
from treestep.app.tables.quoting import file_name, quote, quotes
from treestep.app.tables.reader import ReadTable
from treestep.app.tables.reading import AUTOMATIC, Reading
from treestep.app.tables.schema.table import expand_counts, row_weights
from treestep.engine import Column, Floats, InputError, Ints, LimitError, Part, Table


@dataclass(frozen=True, eq=False)
class MoreRows:
    """Rows read with another table's types. Each column's categories are that table's, then any new ones."""

    grid: Grid
    # In the order of the first table's features.
    features: tuple[Column, ...]
    # None where the file has no such column. It may have missing values.
    target: Column | None
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.grid.cells)

    @property
    def names(self) -> tuple[str, ...]:
        return self.grid.names

    def cells(self, row: int) -> list[str]:
        """A row as it was typed, in the order of `names`."""
        return list(self.grid.cells[row].tolist())


def read_like(first: ReadTable, data: bytes, name: str) -> MoreRows:
    """A second file, matched by column name. It may be saved in another way, and need not hold the target."""
    try:
        return _match(first, _second_grid(first, data))
    except InputError as error:
        raise type(error)(f"{file_name(name)}: {error}") from None


def read_row(first: ReadTable, cells: Mapping[str, str]) -> MoreRows:
    """One typed row, by column name. A feature that is not given is missing."""
    given = {
        first.grid.find(name, "row"): text.encode(errors="replace").decode() for name, text in cells.items()
    }
    row = texts([[given.get(index, "") for index in range(len(first.names))]])
    rows = _match(first, Grid(first.names, row, np.array([1]), FileFormat("typed")))
    for column in rows.features:
        text = row[0, first.names.index(column.name)]
        if column.categories is None and np.isnan(column.values[0]) and not is_no_number(text):
            raise InputError(
                f"{quote(column.name)} takes a {'date' if column.dates else 'number'}, not {quote(text)}."
            )
    return rows


def with_test_rows(first: ReadTable, data: bytes, name: str) -> ReadTable:
    """The table with a second file's rows added as test rows."""
    return _with_rows(first, read_like(first, data, name), file_name(name))


def with_test_frame(first: ReadTable, frame: Any, y: Any, name: str) -> ReadTable:
    """The table with a frame's or an array's rows added as test rows. `y` gives their targets."""
    # Imported on first use, since only notebooks need narwhals.
    from treestep.app.tables.formats.frames import frame_grid

    try:
        grid, _ = frame_grid(frame, y)
        names = grid.names if y is None else grid.names[:-1]
        if not (isinstance(frame, dict) or hasattr(frame, "columns")):
            names = _names_by_position(first, len(names), has_target=y is None)
        more = _match(first, replace(grid, names=names if y is None else (*names, first.table.target.name)))
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None
    return _with_rows(first, more, name)


def _names_by_position(first: ReadTable, width: int, has_target: bool) -> tuple[str, ...]:
    names = tuple(own for own in first.names if has_target or own != first.table.target.name)
    if len(names) != width:
        raise InputError(f"It has {count(width, 'column')}, and needs {len(names)}: {quotes(names, 12)}.")
    return names


def _with_rows(first: ReadTable, more: MoreRows, name: str) -> ReadTable:
    table = first.table
    rows, target, weights = _test_targets(first, more, name)
    check_shape(len(table) + len(rows), len(first.names))
    if len(target.categories or ()) > MOST_CLASSES:
        raise LimitError(f"With {name}, the target has more than the limit of {MOST_CLASSES} classes.")
    own_parts = np.zeros(len(table), np.int8) if table.parts is None else table.parts
    pairs = zip(table.features, more.features, strict=True)
    joined = Table(
        tuple(_joined(old, new, new.values[rows]) for old, new in pairs),
        _joined(table.target, target, target.values),
        None if table.weights is None else np.concatenate([table.weights, weights]),
        np.concatenate([own_parts, np.full(len(rows), Part.TEST, np.int8)]),
    )
    notes = list(more.notes)
    if unlabelled := len(more) - len(np.unique(rows)):
        notes.append(f"Left out {count(unlabelled, 'row')} with no {quote(target.name)}.")
    return replace(
        first,
        table=joined,
        grid=_joined_grid(first.grid, more.grid),
        rows=np.concatenate([first.rows, rows + len(first.grid.cells)]),
        notes=(*first.notes, *(f"{name}: {note}" for note in notes)),
    )


def _second_grid(first: ReadTable, data: bytes) -> Grid:
    """A few rows say little about their layout, so several are tried until one fits the first table."""
    wanted = [column.name for column in first.table.features]
    alike = Reading(separator=first.grid.form.separator or ",", encoding=first.reading.encoding)
    grids, errors = [], {}
    for reading in (AUTOMATIC, replace(alike, header=1), Reading(header=None), replace(alike, header=None)):
        try:
            grids.append(read_grid(data, reading))
        except LimitError:
            raise
        except InputError as error:
            errors[reading] = error
            continue
        if grids[-1].form.has_names and all(grids[-1].locate(name) is not None for name in wanted):
            return grids[-1]
    for grid in grids:
        if placed := _named_like(first, grid):
            return placed
    if AUTOMATIC in errors:
        raise errors[AUTOMATIC]
    absent = [name for name in wanted if grids[0].locate(name) is None]
    raise InputError(
        f"There is no column {quotes(absent or wanted)}. The columns are {quotes(grids[0].names, 12)}."
    )


def _named_like(first: ReadTable, grid: Grid) -> Grid | None:
    """A file without names is matched by position: all the columns, all but the target, or the features."""
    features = tuple(column.name for column in first.table.features)
    unlabelled = tuple(name for name in first.names if name != first.table.target.name)
    names = next((own for own in (first.names, unlabelled, features) if len(own) == len(grid.names)), None)
    if grid.form.has_names or names is None:
        return None
    # Misspelt names must not be predicted as if they were a row.
    top = dict(zip(names, map(tidy, grid.cells[0].tolist()), strict=True))
    if 2 * sum(_is_value_of(column, top[column.name]) for column in first.table.features) <= len(features):
        return None
    return replace(grid, names=names, notes=("It has no names, so its columns were matched by position.",))


def _is_value_of(column: Column, text: str) -> bool:
    if column.categories is None:
        return is_quantity(text) or is_no_number(text)
    return match_labels([text], column.categories)[0] in ("", *column.categories)


def _match(first: ReadTable, grid: Grid) -> MoreRows:
    own_style, notes = file_style(grid), list(grid.notes)
    typed = {role.typed.column.name: role.typed for role in first.roles}

    def read(like: Column) -> Column:
        index = grid.find(like.name, "column")
        if like.categories is not None:
            return _labels_like(like, grid, index, notes)
        numbers = read_column(grid, index, _style_like(typed[like.name].style, own_style, grid), "numeric")
        if numbers.column.dates != like.dates:
            numbers = read_column(grid, index, replace(numbers.style, type="numeric"))
        notes.extend(numbers.notes)
        return replace(numbers.column, name=like.name)

    target = first.table.target
    has_target = grid.locate(target.name) is not None and not first.reading.class_counts
    features = tuple(map(read, first.table.features))
    return MoreRows(grid, features, read(target) if has_target else None, tuple(notes))


def _style_like(first: Style, own: Style, grid: Grid) -> Style:
    """The first file's style decides whatever the second leaves unclear."""
    if own.basis == "guess" and first.basis not in ("guess", "doubt", "format"):
        own = Style(first.mark, "shown")
    # A typed row is in the unit that the tree shows.
    if first.scale not in (None, 1) and grid.form.kind != "typed":
        own = replace(own, unit=first.unit, scale=first.scale)
    return replace(own, order=first.order, type="dates" if first.type == "dates" else None)


def _labels_like(like: Column, grid: Grid, index: int, notes: list[str]) -> Column:
    known = like.categories or ()
    raw, codes = distinct(grid.cells[:, index])
    labels = match_labels([tidy(text) for text in raw], known)
    spelt = merge_spellings(dict.fromkeys(set(labels) - {"", *known}, 1))
    labels = [spelt.get(label, label) for label in labels]
    position = {label: at for at, label in enumerate(dict.fromkeys([*known, *filter(None, labels)]))}
    unseen = list(position)[len(known) :]
    if unseen:
        notes.append(f"{quote(like.name)} has {quotes(unseen)}, which the first table does not.")
    lookup = np.array([position[label] if label else np.nan for label in labels], np.float64)
    return replace(like, values=lookup[codes], categories=(*known, *unseen))


def _test_targets(first: ReadTable, more: MoreRows, name: str) -> tuple[Ints, Column, Floats]:
    """The rows that can be scored, with their targets and weights."""
    grid, style = more.grid, file_style(more.grid)

    def numbers(column: str) -> Column:
        return read_column(grid, grid.find(column, name), style, "numeric").column

    if first.reading.class_counts:
        rows, codes, weights = expand_counts(grid, [numbers(label) for label in first.table.classes])
        return rows, replace(first.table.target, values=codes), weights
    if more.target is None or np.isnan(more.target.values).all():
        raise InputError(f"{name} has no {quote(first.table.target.name)} to score the predictions against.")
    rows = np.flatnonzero(~np.isnan(more.target.values))
    weight = next((role.typed.column.name for role in first.roles if role.kind == "weight"), None)
    weighted = weight is not None and grid.locate(weight) is not None
    weights = row_weights(grid, numbers(weight or ""), rows) if weighted else np.ones(len(rows))
    return rows, replace(more.target, values=more.target.values[rows]), weights


def _joined(old: Column, new: Column, values: Floats) -> Column:
    extra = len(new.categories or ()) - len(old.categories or ())
    return replace(old, values=np.append(old.values, values), categories=new.categories, test_only=extra)


def _joined_grid(first: Grid, second: Grid) -> Grid:
    cells = np.zeros((len(second.cells), len(first.names)), dtype=first.cells.dtype)
    for position, index in enumerate(map(second.locate, first.names)):
        if index is not None:
            cells[:, position] = second.cells[:, index]
    return replace(first, cells=np.vstack([first.cells, cells]), lines=np.append(first.lines, second.lines))
