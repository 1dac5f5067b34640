"""Lines among the rows that are no rows: units, repeated names, comments, totals and footnotes."""

import re

import numpy as np
from numpy.typing import NDArray

from treestep.app.tables.grid import Line, Texts, fold, texts
from treestep.app.tables.header import COMMENT_MARKS, are_names, filled, is_quantity, votes
from treestep.app.tables.numbers import read_amount
from treestep.engine.table import Ints

_FOOTNOTE = re.compile(r"[*†]+ ?\w|\w+ ?: ")
# <5 and 20ish stand in a row, not in a heading.
_ROUGH_NUMBER = re.compile(r"\W*\d")
_RULED = re.compile(r"[-=_. ]{3,}|[…⋮]?")
_TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "合計", "合计"}
_MOST_FOOTER_LINES = 9


def is_blank(cells: list[str]) -> bool:
    """Empty, or only a ruled line or dots. A row of single minus signs is a row."""
    if "".join(cells).strip("-=_.…⋮ \t").strip():
        return False
    return all(_RULED.fullmatch(cell.strip()) for cell in cells)


def subheadings(body: list[Line]) -> int:
    """How many lines below the names give units or questions: words over two or more columns of numbers."""
    count = 0
    while count < 2 and len(body) > count + 2:
        found = votes(body[count][1], body[count + 1 :])
        if found.row or found.headed_numbers < 2 or any(map(_ROUGH_NUMBER.match, body[count][1])):
            break
        count += 1
    return count


def is_remark(cells: list[str]) -> bool:
    """Whether a line of the wrong width is a comment, or may prove to be a footnote."""
    first = cells[0].lstrip()
    lone = len(cells) == 1 and not is_quantity(first)
    return lone or first.startswith(COMMENT_MARKS) or _FOOTNOTE.match(first) is not None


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
        for row in range(len(cells) - 1, max(len(cells) - 1 - _MOST_FOOTER_LINES, 1), -1):
            if not _is_footer(cells, row, after_gap=numbers[row] > numbers[row - 1] + 1):
                break
            stray[row] = True
    return stray


def _is_footer(cells: Texts, row: int, after_gap: bool) -> bool:
    """A row that only lacks values is none: it may be the very one to predict."""
    text, *others = cells[row].tolist()
    if not text or is_quantity(text) or np.count_nonzero(cells[:, 0] == text) > 1:
        return False
    if fold(text).rstrip(":") in _TOTALS and all(map(is_quantity, filter(None, others))):
        return True
    if fold(text).rstrip(":") in ("average", "mean") and _holds_means(cells[:row, 1:], others):
        return True
    if not others[-1] and all(map(is_quantity, cells[:2, 0].tolist())):
        return True
    return not any(others) and bool(after_gap or text.count(" ") > 1 or _FOOTNOTE.match(text))


def _holds_means(above: Texts, cells: list[str]) -> bool:
    """Average is also a level between Good and Poor, so the line must prove itself."""
    index = next((at for at, text in enumerate(cells) if text), None)
    if index is None or not all(map(is_quantity, filter(None, cells))):
        return False
    amounts = filter(None, map(read_amount, above[:, index].tolist()))
    numbers, own = [amount.point or amount.comma or 0 for amount in amounts], read_amount(cells[index])
    return bool(own and numbers and np.isclose(own.point or own.comma or 0, np.mean(numbers), 0.02, 0.05))
