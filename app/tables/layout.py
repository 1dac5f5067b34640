"""From the lines of a file or sheet to a grid: the names, the rows, and a note for all that is left out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from treestep.app.explain.numbers import count
from treestep.app.tables.grid import Form, Grid, Line, Texts, cell_block, distinct_names, fold, texts
from treestep.app.tables.header import (
    COMMENT_MARKS,
    filled,
    is_quantity,
    joined_names,
    runs_sideways,
    table_start,
    usual_width,
    votes,
)
from treestep.app.tables.limits import check_cells, check_shape
from treestep.app.tables.names import is_answer_word, is_measure_name
from treestep.app.tables.phrases import on_lines, quote
from treestep.app.tables.strays import is_remark, stray_rows, subheadings, without_blanks
from treestep.app.tables.summaries import may_sum_up
from treestep.engine.errors import InputError, SettingError
from treestep.engine.table import Ints

# The layout is judged on this many lines.
_SAMPLE = 200
# Python's strings take several times the room of the array, and its collector slows as lists pile up.
_CELLS_AT_ONCE = 5_000
# A lone " is left as it is: it also stands for inches and seconds.
_DITTO = ("〃", '-"-')


def lay_out(lines: Iterable[Line], form: Form, header: int | str | None) -> Grid:
    rest = without_blanks(iter(lines), _SAMPLE)
    sample = list(islice(rest, _SAMPLE))
    if not sample:
        raise InputError("The file is empty: it has no rows.")
    check_shape(0, min(filled(cells) for _, cells in sample[-3:]))
    start = _chosen_start(sample, header) if isinstance(header, int) and header else table_start(sample)
    notes = [_skipped_note(sample[:start], "above the table")] if start else []
    if header == "auto" and runs_sideways(sample[start:]):
        sample[start:] = enumerate(
            map(list, zip(*(cells for _, cells in sample[start:]), strict=True)), sample[start][0]
        )
        notes.append("The table runs sideways, so each line became a column. If it does not, set header.")
    if header == "auto" and (joined := joined_names(sample[start][1], sample[start + 1 :])):
        notes.append(_skipped_note([sample[start]], "as headings over groups of columns"))
        start += 1
        sample[start] = sample[start][0], joined
    number, names = sample[start]
    body = sample[start + 1 :]
    names = _fitted_names(names, body)
    has_header = bool(header) if header != "auto" else _judge_header((number, names), body, notes)
    if has_header:
        form = replace(form, header=number)
        if header == "auto" and (extra := subheadings(body)):
            notes.append(_skipped_note(body[:extra], "as more headings"))
            body = body[extra:]
    else:
        body = sample[start:]
        names = [""] * usual_width(body)
    cells, numbers = _gather(chain(body, rest), names, notes)
    if not len(cells):
        raise InputError(f"The table has no rows below its names, which were taken from line {number}.")
    seen = {cell.strip() for _, row in body[1:] for cell in row}
    if seen.intersection(_DITTO):
        cells = _dittos_filled(cells)
    if seen & {'"', "”"}:
        notes.append("A cell that holds only a quote mark was kept so. If it means the cell above, write 〃.")
    return _without_empty_columns(*_stacked(names, cells, numbers, notes), form, notes)


def _dittos_filled(cells: Texts) -> Texts:
    own = np.where(np.isin(cells, texts(_DITTO)), 0, np.arange(len(cells))[:, None])
    return np.take_along_axis(cells, np.maximum.accumulate(own), axis=0)


def _stacked(names: list[str], cells: Texts, lines: Ints, notes: list[str]) -> tuple[list[str], Texts, Ints]:
    """To save paper, a narrow table is printed in blocks side by side, each under the same names."""
    used = [index for index, name in enumerate(names) if name.strip()]
    own = list(dict.fromkeys(named := [names[index].strip() for index in used]))
    if not 1 < len(own) < len(named) or named != own * (len(named) // len(own)):
        return names, cells, lines
    if (np.delete(cells, used, axis=1) != "").any():
        return names, cells, lines
    blocks = np.hsplit(cells[:, used], len(named) // len(own))
    # Team, Goals, Team, Goals is one match. Blocks have a gap between them, a short end or a class each.
    if used[-1] - used[0] < len(used) and (blocks[-1][-1] != "").any() and not is_answer_word(own[-1]):
        return names, cells, lines
    notes.append(f"The table stands in {len(blocks)} blocks side by side. They were read one after another.")
    rows = np.concatenate(blocks)
    kept = (rows != "").any(axis=1)
    return own, rows[kept], np.tile(lines, len(blocks))[kept]


def _without_empty_columns(names: list[str], cells: Texts, lines: Ints, form: Form, notes: list[str]) -> Grid:
    used = [index for index, name in enumerate(names) if name.strip() or (cells[:, index] != "").any()]
    check_shape(len(cells), len(used))
    own_names, renamed = distinct_names([names[index] for index in used])
    unnamed = frozenset(at for at, index in enumerate(used) if form.header and not names[index].strip())
    ends_thinly = 2 * np.count_nonzero(cells[:, used[-1]] != "") < len(cells)
    past_gap = {at for at, index in enumerate(used) if ends_thinly and index > used[0] + at}
    cells = cells if len(used) == len(names) else cells[:, used]
    return Grid(own_names, cells, lines, form, (*notes, *renamed), unnamed=unnamed, apart=unnamed | past_gap)


def _chosen_start(sample: list[Line], header: int) -> int:
    for position, (number, _) in enumerate(sample):
        if number == header:
            return position
    raise SettingError(f"header: line {header} is empty, or not among the first {_SAMPLE} lines of the file.")


def _fitted_names(names: list[str], body: list[Line]) -> list[str]:
    """The names, one for each cell of a row."""
    width = usual_width(body) if body else len(names)
    counts = names[0].lower().startswith("# of ") or any("#" in name for name in names[1:])
    if names[0].startswith("# ") and not counts:
        # NumPy writes its header as a comment. Elsewhere # means "number of".
        names = [names[0][2:], *names[1:]]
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


def _judge_header(line: Line, body: list[Line], notes: list[str]) -> bool:
    number, cells = line
    found = votes(cells, body)
    if found.row > found.names or (not body and any(map(is_quantity, cells))):
        notes.append(
            f"Line {number} looks like a row, not like names, so the columns were numbered. "
            f"If it holds the names, set header={number}."
        )
        return False
    mixed = found.row >= 2 * found.headed_numbers and (found.row or any(map(is_quantity, cells)))
    if mixed or (len(cells) > 1 and found.names <= len(cells) / 2 and not any(map(is_measure_name, cells))):
        notes.append(f"Line {number} was taken as the column names. If it is a row, set header=none.")
    if len(body) > 4 and not any(map(is_answer_word, cells)) and _may_be_names(body):
        notes.append(
            f"Line {body[0][0]} is unlike the other rows. If it holds the names, set header={body[0][0]}."
        )
    return True


def _may_be_names(body: list[Line]) -> bool:
    """Whether the first row has a class to itself, where no other row has."""
    classes = Counter(fold(cells[-1]) for _, cells in body[1:])
    alone = (min(classes.values()) > 1 or is_answer_word(body[0][1][-1])) and not subheadings(body)
    return alone and filled(body[0][1]) == len(body[0][1]) and not votes(body[0][1], body[1:]).row


def _gather(lines: Iterator[Line], names: list[str], notes: list[str]) -> tuple[Texts, Ints]:
    width = len(names)
    blocks: list[Texts] = []
    numbers: list[int] = []
    remarks: list[Line] = []
    while chunk := list(islice(lines, _CELLS_AT_ONCE // width + 1)):
        rows = []
        for number, cells in chunk:
            if len(cells) != width:
                if is_remark(cells):
                    remarks.append((number, cells))
                    continue
                cells = _fitted_row((number, cells), names)
            rows.append(cells)
            numbers.append(number)
        check_shape(len(numbers), filled(names) or filled(chunk[0][1]))
        check_cells(len(numbers) * width)
        blocks.append(cell_block(rows, width))
    for number, cells in remarks:
        if not cells[0].lstrip().startswith(COMMENT_MARKS) and numbers and number < numbers[-1]:
            raise _ragged((number, cells), names)
    table, kept = np.concatenate(blocks or [cell_block([], width)]), np.array(numbers, dtype=np.intp)
    if (stray := stray_rows(table, kept, names)).any():
        remarks += zip(kept[stray].tolist(), table[stray].tolist(), strict=True)
        table, kept = table[~stray], kept[~stray]
    if remarks:
        notes.append(_skipped_note(sorted(remarks), "as no part of the table"))
    if may_sum_up(table):
        notes.append(
            f"Line {kept[-1]} ({quote(table[-1, 0])}) was kept as a row. If it sums up the others, delete it."
        )
    return table, kept


def _fitted_row(line: Line, names: list[str]) -> list[str]:
    """The row, where it differs from the others only by empty cells at its end."""
    cells, width = line[1], len(names)
    if filled(cells[width:]) or (len(cells) < width and (filled(names[len(cells) :]) or not filled(names))):
        raise _ragged(line, names)
    return (cells + [""] * width)[:width]


def _ragged(line: Line, names: list[str]) -> InputError:
    number, cells = line
    fix = (
        "Put quotes around a cell that holds the separator"
        if len(cells) > len(names)
        else "Leave an empty cell for each missing value"
    )
    return InputError(
        f"Line {number} has {count(len(cells), 'cell')} ({quote(' | '.join(cells))}), but the table has "
        f"{count(len(names), 'column')}. {fix}, or correct the separator or the header line."
    )


def _skipped_note(lines: list[Line], where: str) -> str:
    text = quote(" ".join(cell.strip() for cell in lines[0][1] if cell.strip()))
    return f"Skipped {on_lines([number for number, _ in lines])} {where} ({text})."
