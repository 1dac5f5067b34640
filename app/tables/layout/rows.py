"""From the lines of a file or sheet to a grid: the names, the rows, and a note for all that is left out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from treestep.app.core.numbers import count
from treestep.app.tables.cells.names import is_measure_name
from treestep.app.tables.grid import FileFormat, Grid, Line, Texts, cell_block, distinct_names
from treestep.app.tables.layout import non_data
from treestep.app.tables.layout.header import (
    compare_line,
    filled,
    is_comment,
    is_marked_as_title,
    is_quantity,
    is_row,
    table_start,
    usual_width,
    with_group_names,
)
from treestep.app.tables.limits import check_cells, check_shape
from treestep.app.tables.quoting import on_lines, quote
from treestep.engine import InputError, Ints, SettingError

# The layout is judged on this many lines.
SAMPLE = 200
# Rows become arrays in blocks, since lists of strings take more memory and slow the garbage collector.
_CELLS_AT_ONCE = 5_000


class HeaderWidthError(InputError):
    """All rows have the same number of cells, but the header has another."""

    names: Line
    rows: list[Line]
    separator: str | None


def lay_out(lines: Iterable[Line], form: FileFormat, header: int | str | None) -> Grid:
    rest = non_data.without_blanks(iter(lines), SAMPLE)
    sample = first_lines(rest)
    start = chosen_start(sample, header) if isinstance(header, int) and header else table_start(sample)
    notes = [skipped_note(sample[:start], "above the table")] if start else []
    (number, names), body = sample[start], sample[start + 1 :]
    names = fitted_names(with_group_names(sample[start - 1][1], names) if start else names, body)
    if _is_header((number, names), body, notes) if header == "auto" else header:
        form = replace(form, header=number)
        if len({len(row) for _, row in body}) == 1 and filled(body[0][1]) > 1 < len(body):
            _check_names((number, names), body, form)
        extra = 0
        while extra < min(2, len(body) - 2) and non_data.is_subheading(body[extra][1], body[extra + 1 :]):
            extra += 1
        notes += [skipped_note(body[:extra], "as more headings")] if extra else []
        body = body[extra:]
    else:
        body = sample[start:]
        names = [""] * usual_width(body)
    cells, numbers, remarks = collect_rows(chain(body, rest), names)
    if (dropped := non_data.non_data_rows(cells, numbers, names)).any():
        remarks += zip(numbers[dropped].tolist(), cells[dropped].tolist(), strict=True)
        cells, numbers = cells[~dropped], numbers[~dropped]
    if not len(cells):
        raise InputError(
            f"The table has no rows below its names, which were taken from line {number}.",
            setting="header" if header == number else None,
        )
    notes += [skipped_note(sorted(remarks), "as no part of the table")] if remarks else []
    last = cells[-1].tolist()
    if non_data.is_summary_name(last[0]) and last[0] not in cells[:-1, 0] and all(map(is_quantity, last[1:])):
        notes.append(
            f"Line {numbers[-1]} ({quote(last[0])}) was kept as a row. If it sums up the others, delete it."
        )
    return without_empty_columns(names, cells, numbers, form, notes)


def first_lines(lines: Iterator[Line]) -> list[Line]:
    sample = list(islice(lines, SAMPLE))
    if not sample:
        raise InputError("The file is empty: it has no rows.")
    check_shape(0, min(filled(cells) for _, cells in sample[-3:]))
    return sample


def _check_names(line: Line, rows: list[Line], form: FileFormat) -> None:
    (number, names), width = line, len(rows[0][1])
    if len(names) > width:
        fix = "Delete the names that are too many"
        if form.separator == " ":
            fix = "Put quotes around each name of several words"
    elif all(filled(cells[len(names) :]) for _, cells in rows):
        fix = "Add the missing names, or put quotes around each cell that holds the separator"
    else:
        return
    error = HeaderWidthError(
        f"Line {number} has {count(len(names), 'name')} ({quote(' | '.join(names))}), but the rows below it "
        f"have {count(width, 'cell')}. {fix}. If the line is a title, delete it."
    )
    error.names, error.rows, error.separator = line, rows, form.separator
    raise error


def without_empty_columns(
    names: list[str], cells: Texts, lines: Ints, form: FileFormat, notes: list[str]
) -> Grid:
    used = [index for index, name in enumerate(names) if name.strip() or (cells[:, index] != "").any()]
    check_shape(len(cells), len(used))
    own_names, renamed = distinct_names([names[index] for index in used])
    unnamed = frozenset(at for at, index in enumerate(used) if form.header and not names[index].strip())
    last_is_sparse = 2 * np.count_nonzero(cells[:, used[-1]] != "") < len(cells)
    past_gap = {at for at, index in enumerate(used) if last_is_sparse and index > used[0] + at}
    cells = cells if len(used) == len(names) else cells[:, used]
    return Grid(own_names, cells, lines, form, (*notes, *renamed), unnamed=unnamed, apart=unnamed | past_gap)


def chosen_start(sample: list[Line], header: int) -> int:
    for position, (number, _) in enumerate(sample):
        if number == header:
            return position
    raise SettingError(
        f"header: line {header} is empty, or not among the first {SAMPLE} lines of the file.", "header"
    )


def fitted_names(names: list[str], body: list[Line]) -> list[str]:
    """The names, one for each cell of a row."""
    width = usual_width(body) if body else len(names)
    if len(names) == width - 1 and len(body) > 1 and all(len(row) == width for _, row in body):
        if not any(row[-1].strip() for _, row in body):
            return names
        firsts = [row[0].strip() for _, row in body]
        if any(firsts == [str(start + step) for step in range(len(body))] for start in (0, 1)):
            # R and pandas leave out the name of their column of row numbers.
            return ["", *names]
    while len(names) > width and not names[-1].strip():
        names = names[:-1]
    return names


def _is_header(line: Line, body: list[Line], notes: list[str]) -> bool:
    """Any doubt is added to `notes`."""
    number, cells = line
    if is_row(cells, body) or (not body and any(map(is_quantity, cells))):
        notes.append(
            f"Line {number} looks like a row, not like names, so the columns were numbered. "
            f"If it holds the names, set header={number}."
        )
        return False
    found = compare_line(cells, body)
    evident = found.words_over_numbers or found.new_labels or found.usual_names
    rowlike = found.numbers > found.words_over_numbers or 2 * found.labels > len(cells)
    if len(cells) > 1 and (rowlike or not (evident or any(map(is_measure_name, cells)))):
        notes.append(f"Line {number} was taken as the column names. If it is a row, set header=none.")
    if len(body) > 1 and _may_be_title(cells, body):
        notes.append(
            f"Line {number} may be a title. If line {body[0][0]} holds the names, set header={body[0][0]}."
        )
    return True


def _may_be_title(names: list[str], body: list[Line]) -> bool:
    cells, below = body[0][1], body[1:]
    found = compare_line(cells, below)
    if is_marked_as_title(names, below[-1][1]):
        return found.numbers + found.labels < len(cells)
    rowlike = found.labels or found.numbers
    if rowlike or compare_line(names, body).usual_names or non_data.is_subheading(cells, below):
        return False
    all_new = len(below) > 3 and found.new_labels + found.words_over_numbers == len(cells) > 1
    return all_new or (len(below) > 1 and found.words_over_numbers > 1)


def collect_rows(lines: Iterator[Line], names: list[str]) -> tuple[Texts, Ints, list[Line]]:
    """The rows' cells, their line numbers, and the comments and footnotes that were left out."""
    width = len(names)
    blocks: list[Texts] = []
    numbers: list[int] = []
    remarks: list[Line] = []
    while chunk := list(islice(lines, _CELLS_AT_ONCE // width + 1)):
        rows = []
        for number, cells in chunk:
            if len(cells) != width:
                if non_data.is_remark(cells):
                    remarks.append((number, cells))
                    continue
                cells = _fitted_row((number, cells), names)
            rows.append(cells)
            numbers.append(number)
        check_shape(len(numbers), filled(names) or filled(chunk[0][1]))
        check_cells(len(numbers) * width)
        blocks.append(cell_block(rows, width))
    for number, cells in remarks:
        if not is_comment(cells) and numbers and number < numbers[-1]:
            raise _width_error((number, cells), names)
    return np.concatenate(blocks or [cell_block([], width)]), np.array(numbers, dtype=np.intp), remarks


def _fitted_row(line: Line, names: list[str]) -> list[str]:
    """Add or remove empty cells at the end, so that the row is as wide as the names."""
    cells, width = line[1], len(names)
    if filled(cells[width:]) or (len(cells) < width and (filled(names[len(cells) :]) or not filled(names))):
        raise _width_error(line, names)
    return (cells + [""] * width)[:width]


def _width_error(line: Line, names: list[str]) -> InputError:
    number, cells = line
    fix = "Leave an empty cell for each missing value"
    if len(cells) > len(names):
        fix = "Put quotes around a cell that holds the separator"
    return InputError(
        f"Line {number} has {count(len(cells), 'cell')} ({quote(' | '.join(cells))}), but the table has "
        f"{count(len(names), 'column')}. {fix}, or correct the separator or the header line."
    )


def skipped_note(lines: list[Line], where: str) -> str:
    text = quote(" ".join(cell.strip() for cell in lines[0][1] if cell.strip()))
    return f"Skipped {on_lines([number for number, _ in lines])} {where} ({text})."
