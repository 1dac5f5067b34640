"""Workbooks: xlsx, xls and ods."""

import io
import struct
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from xml.parsers.expat import ExpatError

import python_calamine as calamine

from treestep.app.tables.cells.labels import fold
from treestep.app.tables.formats.archives import ARCHIVE_ERRORS, ZIP
from treestep.app.tables.formats.workbook_size import check_xls, check_zipped_workbook
from treestep.app.tables.grid import FileFormat, Grid, Line
from treestep.app.tables.layout.header import filled
from treestep.app.tables.quoting import quote, quotes
from treestep.app.tables.reading import Reading
from treestep.engine import InputError, SettingError


def read_workbook(
    data: bytes, reading: Reading, lay_out: Callable[[Iterator[Line], FileFormat, int | str | None], Grid]
) -> Grid:
    """`lay_out` is an argument because tables in an old store are laid out by the rules of their time."""
    try:
        check_size = check_zipped_workbook if data.startswith(ZIP) else check_xls
        check_size(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _chosen_sheet(book, reading.sheet) if reading.sheet else _first_table(book)
        form = FileFormat("workbook", sheet=sheet.name, sheets=tuple(book.sheet_names), decimal=".")
        grid = lay_out(_lines(sheet), form, reading.header)
    except InputError:
        raise
    except calamine.PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except (*ARCHIVE_ERRORS, calamine.CalamineError, ExpatError, LookupError, struct.error):
        raise InputError(
            "The file is not a workbook that can be read: it is damaged, or another kind of document. "
            "Save the table as xlsx or CSV."
        ) from None
    if len(form.sheets) > 1 and not reading.sheet:
        others = [name for name in form.sheets if name != sheet.name]
        note = f"Read the sheet {quote(sheet.name)}. There is also {quotes(others)}."
        return replace(grid, notes=(note, *grid.notes))
    return grid


def _chosen_sheet(book: calamine.CalamineWorkbook, given: str) -> calamine.CalamineSheet:
    names = book.sheet_names
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    name = (by_number | {fold(name): name for name in names}).get(fold(given))
    if name is None:
        raise SettingError(
            f"sheet: there is no sheet {quote(given)}. The sheets are {quotes(names, 12)}.", "sheet"
        )
    return _load(book, name)


def _first_table(book: calamine.CalamineWorkbook) -> calamine.CalamineSheet:
    """The first sheet that holds more than a cover note. Hidden sheets come last."""
    items = sorted(book.sheets_metadata, key=lambda item: item.visible != calamine.SheetVisibleEnum.Visible)
    # One column will do if no sheet has two: the rows to predict may have one feature.
    for width in (2, 1):
        for item in items:
            sheet = _load(book, item.name)
            wide = (line for line in _lines(sheet) if filled(line[1]) >= width)
            if next(wide, None) and next(wide, None):
                return sheet
    raise InputError("No sheet of the workbook holds a table of two or more rows.")


def _load(book: calamine.CalamineWorkbook, name: str) -> calamine.CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _lines(sheet: calamine.CalamineSheet) -> Iterator[Line]:
    """A cell that is merged down over several rows belongs to each of them."""
    if sheet.start is None:
        return
    merged = defaultdict(list)
    with suppress(calamine.MergedCellsNotLoaded, calamine.MergedCellsNotSupported):
        for (top, left), (bottom, right) in sheet.merged_cell_ranges:
            if left == right and 0 <= left - sheet.start[1] < sheet.width:
                merged[top].append((left - sheet.start[1], bottom))
    merged_above: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(sheet.iter_rows()):
        cells = [cell if isinstance(cell, str) else _text(cell) for cell in row]
        merged_above.update({column: (bottom, cells[column]) for column, bottom in merged.get(number, ())})
        for column, (bottom, text) in merged_above.items():
            if number <= bottom:
                cells[column] = text
        yield number + 1, cells


def _text(value: object) -> str:
    """The cell as a spreadsheet shows it by default: 15 digits at most, and no .0 on a whole number."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, bool):
        return str(value).upper()
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)
