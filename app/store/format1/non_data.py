"""Lines among the rows that are not data: units, repeated names, comments, totals and footnotes."""

from collections.abc import Callable
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from treestep.app.store.format1.header import are_names, votes
from treestep.app.tables.cells.labels import fold, is_no_number
from treestep.app.tables.cells.names import words
from treestep.app.tables.cells.numbers import read_amount
from treestep.app.tables.columns.quantities import Style, plain_numbers
from treestep.app.tables.grid import Line, Texts, texts
from treestep.app.tables.layout.header import ROUGH_NUMBER, filled, is_quantity
from treestep.app.tables.layout.non_data import FOOTNOTE, HEADING, cell_number
from treestep.engine import Bools, Ints

_MOST_LINES = 9
Statistic = Callable[[list[float]], float]
_TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt", "合計", "合计"}
_STATISTICS: dict[str, Statistic] = {
    **dict.fromkeys(("total", "sum"), sum),
    **dict.fromkeys(("average", "avg", "mean", "mittelwert", "durchschnitt", "moyenne", "promedio"), fmean),
    **dict.fromkeys(("max", "maximum", "highest"), max),
    **dict.fromkeys(("min", "minimum", "lowest"), min),
    "median": median,
}
_SUMMARY_WORDS = {*_STATISTICS, "sd", "std", "stdev", "deviation", "variance", "mode", "range", "count"}
# Class average is a statistic. Below average and Max Weber are not.
_QUALIFIERS = {"class", "overall", "column", "group", "score", "mark", "value"}


def subheadings(body: list[Line]) -> int:
    """How many lines below the names give units or questions: words over two or more columns of numbers."""
    count = 0
    while count < 2 and len(body) > count + 2:
        cells = [cell.strip() for cell in body[count][1]]
        found = votes(cells, body[count + 1 :])
        if found.row or found.headed_numbers < 2 or any(map(ROUGH_NUMBER.match, cells)):
            break
        # A row may have words for numbers too: sick, sick, Resit.
        varied = found.headed_numbers > 2 and len(set(cells)) == len(cells)
        headings = (HEADING.fullmatch(cell) or (cell and read_amount(f"1 {cell}")) for cell in cells)
        if not varied and not any(headings):
            break
        count += 1
    return count


def non_data_rows(cells: Texts, numbers: Ints, names: list[str]) -> Bools:
    """Which lines are as wide as a row, but are not data."""
    non_data = np.zeros(len(cells), dtype=bool)
    first = cells[:, 0]
    if filled(names):
        suspects = np.flatnonzero(first == names[0].strip())
        non_data[suspects[(cells[suspects] == texts(names)).all(axis=1)]] = True
        if non_data.any() and not are_names(names, cells[np.flatnonzero(~non_data)[:100]].tolist()):
            non_data[:] = False
    if len(names) > 1:
        suspects = np.flatnonzero(np.strings.startswith(first, "# "))
        non_data[suspects[(cells[suspects, 1:] == "").all(axis=1)]] = True
        gaps = (np.flatnonzero(np.diff(numbers) > 1) + 1).tolist()
        # Where every other line is empty, a gap says nothing.
        gaps = gaps if len(gaps) <= min(_MOST_LINES, len(cells) / 3) else []
        end = _end_of_table(cells, gaps)
        non_data[end:] = True
        for row in range(end - 1, max(end - 1 - _MOST_LINES, 1), -1):
            if not _is_footer(cells, row, after_gap=row in gaps):
                break
            non_data[row] = True
    return non_data


def _is_footer(cells: Texts, row: int, after_gap: bool) -> bool:
    """A row that only lacks values is not a footer: it may be the one to predict."""
    text, *others = cells[row].tolist()
    if is_no_number(text) or is_quantity(text) or np.count_nonzero(cells[:, 0] == text) > 1:
        return False
    if _is_total(cells, row):
        return True
    firsts = cells[:row, 0][:20].tolist()
    if FOOTNOTE.match(text) and not any(map(FOOTNOTE.match, firsts[:2])):
        return not any(others) or (after_gap and not _shares_a_cell(cells, row))
    if all(map(is_quantity, firsts[:2])) and not others[-1] and not ROUGH_NUMBER.match(text):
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
    last = range(max(end - _MOST_LINES, 2), end)
    return next((row for row in last if _sums_up(cells[:end], row, after_gap=row in gaps)), end)


def _starts_another_table(cells: Texts, row: int) -> bool:
    """A line of new words, below which a column of words goes on with numbers."""
    above, head, below = cells[:row][-20:].T.tolist(), cells[row].tolist(), cells[row + 1 :][:2].T.tolist()
    if len(below[0]) != 2 or any(map(is_quantity, head)) or _shares_a_cell(cells, row):
        return False
    return any(
        any(old) and not any(map(is_quantity, old)) and all(map(is_quantity, new))
        for old, new in zip(above, below, strict=True)
    )


class _Figure(NamedTuple):
    """A line's number, and the numbers of its column above it."""

    own: float
    places: int
    above: list[float]

    def is_the(self, statistic: Statistic) -> bool:
        """As far as its digits go."""
        return bool(self.above) and abs(self.own - statistic(self.above)) <= 0.501 * 10.0**-self.places

    def is_finer(self) -> bool:
        """Whether it has more decimal places than any number above."""
        return self.places > 0 and all(round(old, self.places - 1) == old for old in self.above)


def _is_total(cells: Texts, row: int) -> bool:
    """A line named Total that has the columns' sums, counts below columns of words, or no last cell."""
    label, *others = cells[row].tolist()
    if fold(label).rstrip(":") not in _TOTALS or not all(map(is_quantity, filter(None, others))):
        return False
    if not others[-1]:
        return True
    figures = _figures(cells, row)
    sums = [figure for figure in figures if not figure.above or figure.is_the(sum)]
    # Some columns may hold shares or means instead, but one sum among many may be chance.
    return 2 * len(sums) >= len(figures) and any(figure.own not in figure.above for figure in sums)


def _sums_up(cells: Texts, row: int, after_gap: bool) -> bool:
    """Whether a line holds a statistic of the columns above, and something else shows that it is no row."""
    line, *later = cells[row:].tolist()
    if not all(_SUMMARY_WORDS.intersection(words(" ".join(other))) for other in later):
        return False
    if after_gap and row > 2 and all(map(is_quantity, filter(None, line))):
        figures = _figures(cells, row)
        return len(figures) > 1 and any(_all_are(figures, statistic) for statistic in (sum, fmean))
    statistic = _named_statistic(cells, row)
    if statistic is None or not _all_are(figures := _figures(cells, row), statistic):
        return False
    labels = {next(filter(None, other), "") for other in (line, *later)}
    if after_gap or (
        0 < len(later) < len(labels) and not any((cells[:row] == text).any() for text in labels)
    ):
        return True
    if not line[-1] and (cells[:row, -1] != "").all():
        return True
    # Some row has to hold the greatest value, but hardly the mean of several varied columns.
    varied = sum(len(set(figure.above)) > 3 for figure in figures)
    return statistic not in (max, min) and (varied > 1 or any(figure.is_finer() for figure in figures))


def _named_statistic(cells: Texts, row: int) -> Statistic | None:
    """What a line's one label names, if it stands before the figures and no row above has it."""
    label, *others = [text for text in cells[row].tolist() if text] or [""]
    named = [word for word in words(label) if word not in _QUALIFIERS]
    if len(named) != 1 or named[0] not in _STATISTICS or any(cell_number(text) is None for text in others):
        return None
    return None if (cells[:row] == label).any() else _STATISTICS[named[0]]


def _all_are(figures: list[_Figure], statistic: Statistic) -> bool:
    return bool(figures) and all(figure.is_the(statistic) for figure in figures)


def _figures(cells: Texts, row: int) -> list[_Figure]:
    figures = []
    for at, text in enumerate(cells[row].tolist()):
        if (own := cell_number(text)) is not None:
            places = next((places for places in range(6) if round(own, places) == own), 6)
            figures.append(_Figure(own, places, _numbers(cells[:row, at])))
    return figures


def _numbers(cells: Texts) -> list[float]:
    values = plain_numbers(cells, Style(".", "chosen", "auto"))
    if values is None:
        return [number for number in map(cell_number, cells.tolist()) if number is not None]
    return list(values[~np.isnan(values)].tolist())
