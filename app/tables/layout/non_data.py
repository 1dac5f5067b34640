"""Lines that are not data: ruled lines, units, repeated names, comments, totals and footnotes."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import fmean

import numpy as np

from treestep.app.tables.cells.numbers import read_amount
from treestep.app.tables.grid import Line, Texts, distinct, texts
from treestep.app.tables.layout.header import compare_line, filled, is_comment, is_quantity
from treestep.engine import Bools, Ints

# How many lines below a table may be working or footnotes.
_MOST_LINES = 20
FOOTNOTE = re.compile(r"[*†]+ ?\w|\w+ ?: |\(?[a-z]\) \w+ \w")
_RULED = re.compile(r"([-=_.])(?: ?\1){2,}|[…⋮]?")
# A unit in brackets, a question, or a survey's code for one.
HEADING = re.compile(r"[(\[{].+[)\]}]|.*\w ?\?|Q\w*\d")
_SUMMARY = re.compile(
    r"(?:grand |class |overall )?(?:(?P<sum>totals?|sum|summe|gesamt|合計|合计)"
    r"|(?P<mean>average|avg|mean|mittelwert|durchschnitt|moyenne|promedio)"
    r"|median|mode|max(?:imum)?|min(?:imum)?|sd|std\.? ?(?:dev)?|standard deviation|variance|count):?",
    re.IGNORECASE,
)


def _is_blank(cells: list[str]) -> bool:
    """Empty, or only a ruled line or dots. A row of single minus signs is a row."""
    if (cells and cells[-1][-1:].isalnum()) or "".join(cells).strip("-=_.…⋮ \t").strip():
        return False
    if filled(cells) == 1 and cells[-1].strip() == "---" != cells[0].strip():
        # A row whose only value is the class ---, as on a scale of -, -- and ---.
        return False
    return all(_RULED.fullmatch(cell.strip()) for cell in cells)


def without_blanks(lines: Iterator[Line], sample: int) -> Iterator[Line]:
    """A line with `---` in every cell is kept if each column also has that label in other rows."""
    first = list(islice(lines, sample))
    labels = {pair for _, cells in first if not _is_blank(cells) for pair in _with_positions(cells)}
    for line in chain(first, lines):
        cells = line[1]
        if not _is_blank(cells) or (filled(cells) == len(cells) > 1 and labels >= _with_positions(cells)):
            yield line


def _with_positions(cells: list[str]) -> set[tuple[int, str]]:
    return set(enumerate(map(str.strip, cells)))


def is_subheading(cells: list[str], below: Sequence[Line]) -> bool:
    """Whether a line under the names gives units or questions. A row may have words for numbers too."""
    found, cells = compare_line(cells, below), [cell.strip() for cell in cells]
    signs = sum(bool(HEADING.fullmatch(cell) or read_amount(f"1 {cell}")) for cell in filter(None, cells))
    return found.shows_names and signs + (not cells[-1]) > 1


def is_remark(cells: list[str]) -> bool:
    """Whether a line of the wrong width is a comment, or may prove to be a footnote."""
    lone = len(cells) == 1 and not is_quantity(cells[0])
    return lone or is_comment(cells) or FOOTNOTE.match(cells[0].lstrip()) is not None


def is_summary_name(cell: str) -> bool:
    return _SUMMARY.fullmatch(cell) is not None


def non_data_rows(cells: Texts, numbers: Ints, names: list[str]) -> Bools:
    """Which lines are as wide as a row, but are not data."""
    non_data = np.zeros(len(cells), dtype=bool)
    if len(names) < 2:
        return non_data
    suspects = np.flatnonzero(cells[:, 0] == names[0].strip())
    non_data[suspects[(cells[suspects] == texts(names)).all(axis=1)]] = True
    rows = list(enumerate(cells[np.flatnonzero(~non_data)[:60]].tolist()))
    found = compare_line(names, rows)
    non_data &= found.shows_names or found.new_labels == len(names) > 2
    suspects = np.flatnonzero(np.strings.startswith(cells[:, 0], "# "))
    non_data[suspects[(cells[suspects, 1:] == "").all(axis=1)]] = True
    gaps = (np.flatnonzero(np.diff(numbers) > 1) + 1).tolist()
    # In a file with many empty lines, one does not mark the end of the table.
    gaps = gaps if 3 * len(gaps) <= len(cells) else []
    for row in range(max(len(cells) - _MOST_LINES, 2), len(cells)):
        if (row in gaps or _is_footer(cells, row)) and all(
            _is_unlike(line, cells[:row], rows[:row]) for line in cells[row:].tolist()
        ):
            non_data[row:] = True
            break
    return non_data


def _is_unlike(line: list[str], above: Texts, rows: Sequence[Line]) -> bool:
    """Whether a line differs in kind from the rows above. A row that only lacks values does not."""
    found = compare_line(line, rows)
    if found.labels or (line[0] and not is_quantity(line[0]) and (above[:, 0] == line[0]).any()):
        return False
    figures = all(map(is_quantity, filter(None, line[1:])))
    if figures and (is_summary_name(line[0]) or (not line[0] and _sums_up(line, above))):
        return True
    if not line[-1] and (found.words_over_numbers or FOOTNOTE.match(line[0])):
        return True
    # A remark, or a line of another table.
    wordy = filled(line) == 1 or found.words_over_numbers > 1
    return found.numbers_over_words > 0 or (wordy and not found.numbers)


def _is_footer(cells: Texts, row: int) -> bool:
    """For a line right below the rows. Its label is not enough: Average is also a level, Total a brand."""
    label, *others = line = cells[row].tolist()
    if not any(others):
        return label.count(" ") > max(1, *np.strings.count(cells[:2, 0], " ")) or bool(FOOTNOTE.match(label))
    if not is_summary_name(label) or not all(map(is_quantity, filter(None, others))):
        return False
    counts = any(
        is_quantity(own) and not any(map(is_quantity, cells[:row, at][:12])) for at, own in enumerate(line)
    )
    # Further lines below it count as evidence.
    return not others[-1] or counts or _sums_up(line, cells[:row], evidence=row + 1 < len(cells))


def _sums_up(line: list[str], above: Texts, evidence: int = 0) -> bool:
    """Whether the line's numbers are the columns' sums or means, as far as their digits go."""
    named = _SUMMARY.fullmatch(line[0])
    if named and not named.lastgroup:
        return False
    statistic = fmean if named and named["mean"] else sum
    for at, own in enumerate(map(cell_number, line)):
        if own is None or not (column := _numbers(above[:, at])):
            continue
        places = next((places for places in range(6) if round(own, places) == own), 6)
        if abs(own - statistic(column)) > 0.501 * 10.0**-places:
            return False
        # One whole number may be a mean by chance.
        finer = places and all(round(number, places - 1) == number for number in column)
        evidence += (own not in column) * (2 if finer or statistic is sum else 1)
    return evidence > 1


def _numbers(cells: Texts) -> list[float]:
    """Each different cell is read once."""
    spellings, codes = distinct(cells)
    values = np.array(list(map(cell_number, spellings)), dtype=float)[codes]
    return list(values[~np.isnan(values)].tolist())


def cell_number(text: str) -> float | None:
    amount = read_amount(text)
    return amount and (amount.point or amount.comma or 0.0)
