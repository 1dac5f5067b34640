"""From the lines of a file or sheet to a grid."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import numpy as np

from treestep.app.store.format1.header import is_transposed, joined_names, table_start, votes
from treestep.app.store.format1.non_data import non_data_rows, subheadings
from treestep.app.tables.cells.names import is_answer_word
from treestep.app.tables.grid import FileFormat, Grid, Line, Texts, texts
from treestep.app.tables.layout import rows
from treestep.app.tables.layout.header import is_quantity, usual_width
from treestep.app.tables.layout.non_data import without_blanks
from treestep.engine import InputError, Ints

_DITTO = ("〃", '-"-')


def lay_out(lines: Iterable[Line], form: FileFormat, header: int | str | None) -> Grid:
    rest = without_blanks(iter(lines), rows.SAMPLE)
    sample = rows.first_lines(rest)
    start = rows.chosen_start(sample, header) if isinstance(header, int) and header else table_start(sample)
    notes = [rows.skipped_note(sample[:start], "above the table")] if start else []
    if header == "auto" and is_transposed(sample[start:]):
        columns = zip(*(cells for _, cells in sample[start:]), strict=True)
        sample[start:] = enumerate(map(list, columns), sample[start][0])
    if header == "auto" and (joined := joined_names(sample[start][1], sample[start + 1 :])):
        start += 1
        sample[start] = sample[start][0], joined
    (number, names), body = sample[start], sample[start + 1 :]
    names = rows.fitted_names(_without_comment_mark(names), body)
    if _are_names(names, body) if header == "auto" else header:
        form = replace(form, header=number)
        body = body[subheadings(body) :] if header == "auto" else body
    else:
        body = sample[start:]
        names = [""] * usual_width(body)
    cells, numbers, remarks = rows.collect_rows(chain(body, rest), names)
    non_data = non_data_rows(cells, numbers, names)
    if remarks := [*remarks, *zip(numbers[non_data].tolist(), cells[non_data].tolist(), strict=True)]:
        notes.append(rows.skipped_note(sorted(remarks), "as no part of the table"))
        cells, numbers = cells[~non_data], numbers[~non_data]
    if not len(cells):
        raise InputError(f"The table has no rows below its names, which were taken from line {number}.")
    if any(cell.strip() in _DITTO for _, row in body[1:] for cell in row):
        cells = _dittos_filled(cells)
    return rows.without_empty_columns(*_stack_blocks(names, cells, numbers, notes), form, notes)


def _without_comment_mark(names: list[str]) -> list[str]:
    counts = names[0].lower().startswith("# of ") or any("#" in name for name in names[1:])
    return names if counts else [names[0].removeprefix("# "), *names[1:]]


def _are_names(cells: list[str], body: list[Line]) -> bool:
    found = votes(cells, body)
    return found.row <= found.names and (bool(body) or not any(map(is_quantity, cells)))


def _dittos_filled(cells: Texts) -> Texts:
    own = np.where(np.isin(cells, texts(_DITTO)), 0, np.arange(len(cells))[:, None])
    return np.take_along_axis(cells, np.maximum.accumulate(own), axis=0)


def _stack_blocks(
    names: list[str], cells: Texts, lines: Ints, notes: list[str]
) -> tuple[list[str], Texts, Ints]:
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
    stacked = np.concatenate(blocks)
    kept = (stacked != "").any(axis=1)
    return own, stacked[kept], np.tile(lines, len(blocks))[kept]
