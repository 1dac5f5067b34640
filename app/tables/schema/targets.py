"""Which column to predict: the last, unless names and values speak strongly for another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from treestep.app.tables.cells.labels import plain_spelling
from treestep.app.tables.cells.names import is_identifier_name, is_prose_name, is_weight_name, words
from treestep.app.tables.grid import Grid
from treestep.app.tables.quoting import quote
from treestep.app.tables.schema.identifiers import BESIDE, IDENTIFIER, MARKS_PARTS
from treestep.engine import MOST_WHOLE_NUMBER_CLASSES, Column, Table, holds_classes

# Points for each sign of a target. A name alone outweighs being the last column; a hint alone does not.
DECLARED, ANSWER_NAME, CLASS_NAME, LAST, HINT, TWO_CLASSES = 100, 10, 7, 6, 4, 2
_TARGET_NAMES = {"target", "label", "outcome"}
# These name a target only above classes. Class is weaker, since passengers and pupils have one too.
_ANSWER_NAMES = {
    *("species", "classification", "decision", "result", "diagnosis", "survived", "churn", "play"),
    *("default", "defaulted"),
}
_AMOUNT_WORDS = {"price", "score", "salary", "grade", "mark", "marks", "sales", "cost", "result", "quality"}
_VERDICTS = ({"yes", "no"}, {"y", "n"}, {"true", "false"}, {"pass", "fail"}, {"passed", "failed"}, {"+", "-"})
# If more columns than this follow the only column of classes, that one is probably the target.
_MANY_MEASUREMENTS = 10


@dataclass(frozen=True)
class TargetScores:
    """A column's points as a target."""

    anywhere: int
    # If it is the last column without another role. None if it is skipped there, as a date or a count is.
    as_last: int | None


def is_classes(grid: Grid, index: int, column: Column) -> bool:
    """Whether the column, as the target, holds classes rather than a quantity."""
    if column.categories is not None or index in grid.declared:
        return column.categories is not None
    known = column.values[~np.isnan(column.values)]
    # Under such a name, numbers need not repeat to be labels.
    labels = column.name.lower() in ("class", "label")
    # The first rows rule most quantities out, without sorting the column.
    few = len(np.unique(known[:100])) <= MOST_WHOLE_NUMBER_CLASSES
    return few and holds_classes(known.repeat(2) if labels else known)


def target_scores(
    grid: Grid, columns: Sequence[Column], aside: Sequence[str | None], classes: Sequence[bool | None]
) -> list[TargetScores | None]:
    """None for a column that is never the default."""
    kept = [at for at, reason in enumerate(aside) if not reason and classes[at] is not None]
    sizes = {at: _distinct(columns[at]) for at in kept if classes[at]}
    verdicts = [at for at in sizes if {*map(plain_spelling, (columns[at].categories or ())[:3])} in _VERDICTS]
    labels = [at for at in sizes if columns[at].categories] or list(sizes)

    def scores(at: int, column: Column) -> TargetScores | None:
        if at == grid.target:
            return TargetScores(DECLARED, DECLARED)
        if classes[at] is None or aside[at] in (BESIDE, MARKS_PARTS) or at in {grid.weight, *grid.ignored}:
            return None
        if aside[at]:
            # A column of unique labels is the target if nothing else can be. As the last, it is offered.
            unique = classes[at] and aside[at] == IDENTIFIER and not is_identifier_name(column.name)
            offered = unique and at == len(columns) - 1
            return TargetScores(HINT if offered else -1, LAST if len(kept) < 2 and at > 0 else None)
        if column.dates or _is_remark(column):
            return TargetScores(-1, None)
        if len(kept) > 2 and at == kept[-1] and kept[-2] in sizes and _counts_rows(column):
            return TargetScores(HINT, None)
        points = _name_points(column.name, at in sizes, at in (kept[0], kept[-1]))
        if labels == [at] == kept[:1] and 1 < sizes[at] <= len(column.values) / 2:
            points = max(points, CLASS_NAME if len(kept) > _MANY_MEASUREMENTS else HINT)
        two = TWO_CLASSES * (sizes.get(at) == 2)
        answer = verdicts == [at] or bool(_AMOUNT_WORDS.intersection(words(column.name)))
        return TargetScores(points and points + two, points + two + LAST + HINT * answer)

    return [scores(at, column) for at, column in enumerate(columns)]


def _distinct(column: Column) -> int:
    return len(column.categories or np.unique(column.values[~np.isnan(column.values)]))


def _name_points(name: str, classes: bool, at_an_end: bool) -> int:
    """Between other columns, y is a coordinate."""
    parts = words(name)
    whole = " ".join(parts)
    if whole in _TARGET_NAMES or (whole == "y" and at_an_end) or (classes and whole in _ANSWER_NAMES):
        return ANSWER_NAME
    if classes and whole == "class":
        return CLASS_NAME
    return HINT * bool({"class", *_TARGET_NAMES, *_ANSWER_NAMES}.intersection(parts))


def _is_remark(column: Column) -> bool:
    """A column named like Remarks, unless its labels fill most rows and repeat as classes do."""
    if column.categories is None or not is_prose_name(column.name):
        return False
    known = int(np.isfinite(column.values).sum())
    return not 1 < len(column.categories) < known or 2 * known < len(column.values)


def _counts_rows(column: Column) -> bool:
    """Whether a column after the classes holds row weights. Those are small, unlike a person's weight."""
    if column.categories is not None or not is_weight_name(column.name):
        return False
    return column.name.lower() != "weight" or bool(np.nanmin(column.values) <= 2)


def rank_targets(free: Mapping[int, TargetScores]) -> tuple[list[int], bool]:
    """The likely targets among the columns that have no other role, and whether the first is clear."""
    points = {at: scores.anywhere for at, scores in free.items()}
    last = max((at for at, scores in free.items() if scores.as_last is not None), default=None)
    if last is not None:
        points[last] = free[last].as_last or 0
    best, *others = sorted(points, key=lambda at: (points[at], at), reverse=True)
    likely = [at for at in others if points[at] >= HINT][:3]
    clear = not likely or (best == last and points[best] - points[likely[0]] >= LAST)
    return [best, *likely], clear or points[best] == DECLARED


def find_leaks(table: Table) -> tuple[str, ...]:
    """The features that give the target away. The only feature is never one, as it cannot be left out."""
    features = table.features if len(table.features) > 1 else ()
    return tuple(feature.name for feature in features if _is_leak(feature, table.target))


def leak_notes(leaks: Sequence[str], table: Table) -> list[str]:
    return [
        f"{quote(name)} is {quote(table.target.name)} in other words, so the tree needs no other column. "
        "If it would not be known beforehand, leave it out with ignore."
        for name in leaks
    ]


def _is_leak(feature: Column, target: Column) -> bool:
    """Whether the feature is the target in other words: renamed labels, or numbers in another unit."""
    known = ~np.isnan(feature.values)
    x, y = feature.values[known], target.values[known]
    # Over a few rows, columns agree by chance.
    if 2 * len(x) < len(known) or len(x) < len(target.categories or "xy") + 4:
        return False
    if target.categories is None:
        with np.errstate(all="ignore"):
            return feature.categories is None and bool(abs(np.corrcoef(x, y)[0, 1]) > 0.99999)
    codes, by_class = y.astype(np.intp), np.full(len(target.categories), np.nan)
    by_class[codes] = x
    seen = by_class[~np.isnan(by_class)]
    return bool(np.array_equal(by_class[codes], x)) and 1 < len(seen) == len(np.unique(seen))
