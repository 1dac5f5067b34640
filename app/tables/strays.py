"""Lines that are no rows: ruled lines, repeated names, comments, totals and footnotes."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from treestep.app.tables.grid import Line, Texts, distinct, texts
from treestep.app.tables.header import compare, filled, is_comment, is_quantity
from treestep.app.tables.numbers import read_amount
from treestep.engine.table import Ints

# How many lines below a table may be working or footnotes.
_MOST_LINES = 20
_FOOTNOTE = re.compile(r"[*†]+ ?\w|\w+ ?: |\(?[a-z]\) \w+ \w")
_RULED = re.compile(r"([-=_.])(?: ?\1){2,}|[…⋮]?")
_SUMMARY = re.compile(
    r"(?:grand |class |overall )?(?:totals?|sum|summe|gesamt|合計|合计"
    r"|average|avg|mean|mittelwert|durchschnitt|moyenne|promedio"
    r"|median|mode|max(?:imum)?|min(?:imum)?|sd|std\.? ?(?:dev)?|standard deviation|variance|count):?",
    re.IGNORECASE,
)


def _is_blank(cells: list[str]) -> bool:
    """Empty, or only a ruled line or dots. A row of single minus signs is a row."""
    if (cells and cells[-1][-1:].isalnum()) or "".join(cells).strip("-=_.…⋮ \t").strip():
        return False
    if filled(cells) == 1 and cells[-1].strip() == "---" != cells[0].strip():
        # The class after - and --, in a row that has nothing else.
        return False
    return all(_RULED.fullmatch(cell.strip()) for cell in cells)


def without_blanks(lines: Iterator[Line], sample: int) -> Iterator[Line]:
    """`---` in every cell is a row after all where each column has it in other rows, as +++ and --- do."""
    first = list(islice(lines, sample))
    labels = {pair for _, cells in first if not _is_blank(cells) for pair in _placed(cells)}
    for line in chain(first, lines):
        cells = line[1]
        if not _is_blank(cells) or (filled(cells) == len(cells) > 1 and labels.issuperset(_placed(cells))):
            yield line


def _placed(cells: list[str]) -> Iterator[tuple[int, str]]:
    return enumerate(map(str.strip, cells))


def is_remark(cells: list[str]) -> bool:
    """Whether a line of the wrong width is a comment, or may prove to be a footnote."""
    lone = len(cells) == 1 and not is_quantity(cells[0])
    return lone or is_comment(cells) or _FOOTNOTE.match(cells[0].lstrip()) is not None


def stray_rows(cells: Texts, numbers: Ints, names: list[str]) -> NDArray[np.bool_]:
    """Which lines are as wide as a row, but are none."""
    stray = np.zeros(len(cells), dtype=bool)
    if len(names) < 2:
        return stray
    suspects = np.flatnonzero(cells[:, 0] == names[0].strip())
    stray[suspects[(cells[suspects] == texts(names)).all(axis=1)]] = True
    rows = list(enumerate(cells[np.flatnonzero(~stray)[:60]].tolist()))
    found = compare(names, rows)
    stray &= found.shows_names or found.new_labels == len(names) > 2
    suspects = np.flatnonzero(np.strings.startswith(cells[:, 0], "# "))
    stray[suspects[(cells[suspects, 1:] == "").all(axis=1)]] = True
    gaps = (np.flatnonzero(np.diff(numbers) > 1) + 1).tolist()
    # Where every other line is empty, a gap says nothing.
    gaps = gaps if 3 * len(gaps) <= len(cells) else []
    for row in range(max(len(cells) - _MOST_LINES, 2), len(cells)):
        if (row in gaps or _is_footer(cells[row].tolist(), cells[:row])) and all(
            _is_unlike(line, cells[:row], rows[:row]) for line in cells[row:].tolist()
        ):
            stray[row:] = True
            break
    return stray


def _is_unlike(line: list[str], above: Texts, rows: Sequence[Line]) -> bool:
    """A row that only lacks values is like the others: it may be the very one to predict."""
    found = compare(line, rows)
    if found.labels or (line[0] and not is_quantity(line[0]) and (above[:, 0] == line[0]).any()):
        return False
    if not line[0] and is_quantity(line[-1]) and _adds_up(line[-1], above[:, -1]):
        return True
    if is_summary(line) or (not line[-1] and (found.words_over_numbers or _FOOTNOTE.match(line[0]))):
        return True
    # A remark, or a line of another table.
    wordy = filled(line) == 1 or found.words_over_numbers > 1
    return found.numbers_over_words > 0 or (wordy and not found.numbers)


def is_summary(line: list[str]) -> bool:
    return _SUMMARY.fullmatch(line[0]) is not None and all(map(is_quantity, filter(None, line[1:])))


def _is_footer(line: list[str], above: Texts) -> bool:
    """With no empty line above. Average is also a level and Total a brand, so these need proof."""
    label, *others = line
    if not any(others):
        return label.count(" ") > max(1, *np.strings.count(above[:2, 0], " ")) or bool(_FOOTNOTE.match(label))
    return is_summary(line) and (not others[-1] or _adds_up(others[-1], above[:, -1]))


def _adds_up(total: str, column: Texts) -> bool:
    """A figure below labels counts them."""
    spellings, codes = distinct(np.append(column, total))
    amounts = [amount and (amount.point or amount.comma or 0) for amount in map(read_amount, spellings)]
    *values, own = np.array(amounts, dtype=float)[codes]
    return bool(np.isnan(values).all() or (own not in values and np.isclose(np.nansum(values), own)))
