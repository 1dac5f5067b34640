"""Lines that sum up the rows. Average is also a level, Total a brand and Max a pupil, so each needs proof."""

from collections.abc import Callable
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from treestep.app.tables.grid import Texts, fold
from treestep.app.tables.header import is_quantity
from treestep.app.tables.names import words
from treestep.app.tables.numbers import read_amount
from treestep.app.tables.quantities import Style, plain_numbers

MOST_LINES = 9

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


def is_total(cells: Texts, row: int) -> bool:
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


def sums_up(cells: Texts, row: int, after_gap: bool) -> bool:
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
    if len(named) != 1 or named[0] not in _STATISTICS or any(_number(text) is None for text in others):
        return None
    return None if (cells[:row] == label).any() else _STATISTICS[named[0]]


def _all_are(figures: list[_Figure], statistic: Statistic) -> bool:
    return bool(figures) and all(figure.is_the(statistic) for figure in figures)


def _figures(cells: Texts, row: int) -> list[_Figure]:
    figures = []
    for at, text in enumerate(cells[row].tolist()):
        if (own := _number(text)) is not None:
            places = next((places for places in range(6) if round(own, places) == own), 6)
            figures.append(_Figure(own, places, _numbers(cells[:row, at])))
    return figures


def _numbers(cells: Texts) -> list[float]:
    values = plain_numbers(cells, Style(".", "chosen", "auto"))
    if values is None:
        return [number for number in map(_number, cells.tolist()) if number is not None]
    return list(values[~np.isnan(values)].tolist())


def _number(text: str) -> float | None:
    amount = read_amount(text)
    return amount and (amount.point or amount.comma or 0.0)
