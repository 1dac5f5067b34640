"""Lines among the rows that are no rows: units, repeated names, comments, totals and footnotes."""

import re
from collections.abc import Callable
from statistics import fmean, median

import numpy as np
from numpy.typing import NDArray

from treestep.app.tables.grid import Line, Texts, fold, texts
from treestep.app.tables.header import COMMENT_MARKS, are_names, filled, is_quantity, votes
from treestep.app.tables.names import words
from treestep.app.tables.numbers import read_amount
from treestep.engine.table import Ints

_FOOTNOTE = re.compile(r"[*†]+ ?\w|\w+ ?: |\(?[a-z]\) \w+ \w")
# <5 and 20ish stand in a row, not in a heading.
_ROUGH_NUMBER = re.compile(r"\W*\d")
_RULED = re.compile(r"[-=_. ]{3,}|[…⋮]?")
_TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "合計", "合计"}
# Average is also a level between Good and Poor, and Max a pupil, so such a line must prove itself.
_STATISTICS: dict[str, Callable[[list[float]], float]] = {
    **dict.fromkeys(("total", "sum"), sum),
    **dict.fromkeys(("average", "avg", "mean", "mittelwert", "durchschnitt", "moyenne", "promedio"), fmean),
    **dict.fromkeys(("max", "maximum", "highest"), max),
    **dict.fromkeys(("min", "minimum", "lowest"), min),
    "median": median,
}
_SUMMARY_WORDS = {*_STATISTICS, "sd", "std", "stdev", "deviation", "variance", "mode", "range", "count"}
_MOST_FOOTER_LINES = 9


def is_blank(cells: list[str]) -> bool:
    """Empty, or only a ruled line or dots. A row of single minus signs is a row."""
    if (cells and cells[-1][-1:].isalnum()) or "".join(cells).strip("-=_.…⋮ \t").strip():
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
        gaps = (np.flatnonzero(np.diff(numbers) > 1) + 1).tolist()
        end = _end_of_table(cells, gaps)
        stray[end:] = True
        for row in range(end - 1, max(end - 1 - _MOST_FOOTER_LINES, 1), -1):
            if not _is_footer(cells, row, after_gap=row in gaps):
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
    if _FOOTNOTE.match(text) and not any(map(_FOOTNOTE.match, cells[:2, 0].tolist())):
        return after_gap or not any(others)
    if not others[-1] and all(map(is_quantity, cells[:2, 0].tolist())):
        return True
    return not any(others) and (after_gap or text.count(" ") > 1)


def _end_of_table(cells: Texts, gaps: list[int]) -> int:
    """The row at which a sheet's working starts: statistics of the rows above, or a table of another kind."""
    # Where every other line is empty, a gap says nothing.
    gaps = gaps if len(gaps) <= min(_MOST_FOOTER_LINES, len(cells) / 3) else []
    ends = [row for row in gaps if row > 2 and _starts_another_table(cells, row)]
    end = min(ends, default=len(cells))
    last = range(max(end - _MOST_FOOTER_LINES, 2), end)
    return next((row for row in last if _sums_up(cells[:end], row, after_gap=row in gaps)), end)


def _starts_another_table(cells: Texts, row: int) -> bool:
    """A line of words, below which a column of words goes on with numbers."""
    above, head, below = cells[:row][-20:].T.tolist(), cells[row].tolist(), cells[row + 1 :][:2].T.tolist()
    return (
        len(below[0]) == 2
        and not any(map(is_quantity, head))
        and any(
            any(old) and not any(map(is_quantity, old)) and all(map(is_quantity, new))
            for old, new in zip(above, below, strict=True)
        )
    )


def _sums_up(cells: Texts, row: int, after_gap: bool) -> bool:
    """Whether a line's numbers are one statistic of the columns above, and no ordinary row follows it."""
    line = cells[row].tolist()
    numbers = {at: number for at, text in enumerate(line) if (number := _number(text)) is not None}
    labels = [text for at, text in enumerate(line) if text and at not in numbers]
    named = [_STATISTICS[word] for word in words(" ".join(labels)) if word in _STATISTICS]
    bare = after_gap and not labels and len(numbers) > 1 and row > 2
    tried = [_STATISTICS["sum"], _STATISTICS["mean"]] if bare else named
    if not tried or not numbers or len(labels) > 1 or not _only_summaries(cells, row, labels):
        return False
    above = {at: [n for n in map(_number, cells[:row, at].tolist()) if n is not None] for at in numbers}
    return any(
        all(above[at] and np.isclose(own, statistic(above[at]), 0.02, 0.05) for at, own in numbers.items())
        for statistic in tried
    )


def _only_summaries(cells: Texts, row: int, labels: list[str]) -> bool:
    """Whether no row above has a line's label, and any lines below it are named after statistics too."""
    if any((cells[:row] == label).any() for label in labels):
        return False
    return all(_SUMMARY_WORDS.intersection(words(" ".join(line))) for line in cells[row + 1 :].tolist())


def _number(text: str) -> float | None:
    amount = read_amount(text)
    return amount and (amount.point or amount.comma or 0.0)
