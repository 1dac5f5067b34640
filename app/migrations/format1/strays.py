"""Lines among the rows that are no rows: units, repeated names, comments, totals and footnotes."""

import re

import numpy as np
from numpy.typing import NDArray

from treestep.app.migrations.format1.header import are_names, votes
from treestep.app.migrations.format1.summaries import MOST_LINES, is_total, sums_up
from treestep.app.tables.grid import Line, Texts, texts
from treestep.app.tables.header import filled, is_quantity
from treestep.app.tables.labels import is_no_number
from treestep.app.tables.numbers import read_amount
from treestep.engine import Ints

_FOOTNOTE = re.compile(r"[*†]+ ?\w|\w+ ?: |\(?[a-z]\) \w+ \w")
# <5 and 20ish stand in a row, not in a heading.
_ROUGH_NUMBER = re.compile(r"\W*\d")
# A unit in brackets, a question, or a survey's code for one.
_HEADING = re.compile(r"[(\[{].+[)\]}]|.*\w ?\?|Q\w*\d")


def subheadings(body: list[Line]) -> int:
    """How many lines below the names give units or questions: words over two or more columns of numbers."""
    count = 0
    while count < 2 and len(body) > count + 2:
        cells = [cell.strip() for cell in body[count][1]]
        found = votes(cells, body[count + 1 :])
        if found.row or found.headed_numbers < 2 or any(map(_ROUGH_NUMBER.match, cells)):
            break
        # A row may have words for numbers too: sick, sick, Resit.
        varied = found.headed_numbers > 2 and len(set(cells)) == len(cells)
        if not varied and not any(
            _HEADING.fullmatch(cell) or (cell and read_amount(f"1 {cell}")) for cell in cells
        ):
            break
        count += 1
    return count


def stray_rows(cells: Texts, numbers: Ints, names: list[str]) -> NDArray[np.bool_]:
    """Which lines are as wide as a row, but are none."""
    stray = np.zeros(len(cells), dtype=bool)
    first = cells[:, 0]
    if filled(names):
        suspects = np.flatnonzero(first == names[0].strip())
        stray[suspects[(cells[suspects] == texts(names)).all(axis=1)]] = True
        if stray.any() and not are_names(names, cells[np.flatnonzero(~stray)[:100]].tolist()):
            stray[:] = False
    if len(names) > 1:
        suspects = np.flatnonzero(np.strings.startswith(first, "# "))
        stray[suspects[(cells[suspects, 1:] == "").all(axis=1)]] = True
        gaps = (np.flatnonzero(np.diff(numbers) > 1) + 1).tolist()
        # Where every other line is empty, a gap says nothing.
        gaps = gaps if len(gaps) <= min(MOST_LINES, len(cells) / 3) else []
        end = _end_of_table(cells, gaps)
        stray[end:] = True
        for row in range(end - 1, max(end - 1 - MOST_LINES, 1), -1):
            if not _is_footer(cells, row, after_gap=row in gaps):
                break
            stray[row] = True
    return stray


def _is_footer(cells: Texts, row: int, after_gap: bool) -> bool:
    """A row that only lacks values is none: it may be the very one to predict."""
    text, *others = cells[row].tolist()
    if is_no_number(text) or is_quantity(text) or np.count_nonzero(cells[:, 0] == text) > 1:
        return False
    if is_total(cells, row):
        return True
    firsts = cells[:row, 0][:20].tolist()
    if _FOOTNOTE.match(text) and not any(map(_FOOTNOTE.match, firsts[:2])):
        return not any(others) or (after_gap and not _shares_a_cell(cells, row))
    if all(map(is_quantity, firsts[:2])) and not others[-1] and not _ROUGH_NUMBER.match(text):
        # Entropy, 0.92 below a column of numbers.
        return all(map(is_quantity, filter(None, others))) and (after_gap or not _shares_a_cell(cells, row))
    sentence = text.count(" ") > max(1, *(first.count(" ") for first in firsts[:2]))
    return not any(others) and (after_gap or sentence)


def _shares_a_cell(cells: Texts, row: int) -> bool:
    return bool(((cells[:row][-200:] == cells[row]) & (cells[row] != "")).any())


def _end_of_table(cells: Texts, gaps: list[int]) -> int:
    """The row at which a sheet's working starts: statistics of the rows above, or a table of another kind."""
    ends = [row for row in gaps if row > 2 and _starts_another_table(cells, row)]
    end = min(ends, default=len(cells))
    last = range(max(end - MOST_LINES, 2), end)
    return next((row for row in last if sums_up(cells[:end], row, after_gap=row in gaps)), end)


def _starts_another_table(cells: Texts, row: int) -> bool:
    """A line of new words, below which a column of words goes on with numbers."""
    above, head, below = cells[:row][-20:].T.tolist(), cells[row].tolist(), cells[row + 1 :][:2].T.tolist()
    return (
        len(below[0]) == 2
        and not any(map(is_quantity, head))
        and not _shares_a_cell(cells, row)
        and any(
            any(old) and not any(map(is_quantity, old)) and all(map(is_quantity, new))
            for old, new in zip(above, below, strict=True)
        )
    )
