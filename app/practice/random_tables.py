"""Plausible random tables, whose target follows from the columns, with a little noise."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from treestep.app.practice.properties import NARROW_MARGIN, Property
from treestep.app.practice.themes import Theme
from treestep.engine import Bools, Floats, Ints
from treestep.engine.criteria import ClassCriterion, Entropy, Gini

PARTS = "Set"
COLUMNS = 3
_BATCH = 400
_NOISE = 0.25
_FEWEST_OF_A_CLASS = 4


class RandomTable(NamedTuple):
    # Each column's labels, and each row's position among them. The target is the last column.
    labels: dict[str, tuple[str, ...]]
    codes: Ints


def random_tables(
    theme: Theme, wanted: Property, random: np.random.RandomState, batches: int
) -> Iterator[RandomTable]:
    """Tables in which every category occurs and neither class is rare."""
    for _ in range(batches):
        labels = _columns(theme, wanted, random)
        sizes = np.array([len(values) for values in labels.values()])
        codes = random.randint(0, sizes, (_BATCH, wanted.rows + 2 * wanted.held_out, COLUMNS), np.int64)
        target = _targets(codes, sizes, wanted, random)
        training = codes[:, : wanted.rows], target[:, : wanted.rows]
        for at in np.flatnonzero(_promising(*training, sizes, wanted)):
            rows = np.column_stack([codes[at], target[at]])
            yield RandomTable({**labels, theme.target: theme.classes}, rows)


def _columns(theme: Theme, wanted: Property, random: np.random.RandomState) -> dict[str, tuple[str, ...]]:
    names = list(theme.columns)
    chosen = random.permutation(len(names))[: COLUMNS - wanted.has_numeric]
    labels = {names[at]: theme.columns[names[at]] for at in chosen}
    if wanted.has_numeric:
        labels[theme.numeric.name] = tuple(map(str, theme.numeric.values))
    return labels


def _targets(codes: Ints, sizes: Ints, wanted: Property, random: np.random.RandomState) -> Ints:
    """The target is the sign of a weighted sum of the columns, whose values a theme lists in order."""
    weights = random.uniform(0.2, 1, (_BATCH, 1, COLUMNS))
    score = ((2 * codes / (sizes - 1) - 1) * weights).sum(axis=2)
    if not wanted.held_out:
        return np.asarray(score + random.normal(0, _NOISE, score.shape) > 0, dtype=np.intp)
    # One training row is mislabelled, which gives the tree something to overfit.
    target = np.asarray(score > 0, dtype=np.intp)
    target[np.arange(_BATCH), random.randint(0, wanted.rows, _BATCH, np.int64)] ^= 1
    return target


def _promising(codes: Ints, target: Ints, sizes: Ints, wanted: Property) -> Bools:
    """A quick filter on a whole batch, so that no tree is grown for most of the unsuitable tables."""
    positives = target.sum(axis=1)
    keep = np.minimum(positives, wanted.rows - positives) >= _FEWEST_OF_A_CLASS
    same = (codes[:, :, None] == codes[:, None]).all(axis=3)
    keep &= ~(same & (target[:, :, None] != target[:, None])).any(axis=(1, 2))
    keep &= same.sum(axis=2).max(axis=1) <= 2
    counts = [_counts(codes[..., at], target, sizes[at]) for at in range(COLUMNS - wanted.has_numeric)]
    for each in counts:
        keep &= each.sum(axis=2).min(axis=1) >= 2
    if wanted.criteria_disagree:
        weighted = [_weighted_impurity(criterion, counts) for criterion in (Entropy(), Gini())]
        keep &= weighted[0].argmin(axis=0) != weighted[1].argmin(axis=0)
        for by_column in weighted:
            keep &= np.diff(np.sort(by_column, axis=0)[:2], axis=0)[0] >= NARROW_MARGIN
    return np.asarray(keep)


def _counts(codes: Ints, target: Ints, size: int) -> Ints:
    """By table, category and class."""
    one_hot = (2 * codes + target)[..., None] == np.arange(2 * size)
    return np.asarray(one_hot.sum(axis=1).reshape(-1, size, 2))


def _weighted_impurity(criterion: ClassCriterion, counts: list[Ints]) -> Floats:
    """The weighted impurity, by column and table."""
    sums = [(each.sum(axis=2) * criterion.impurity(each)).sum(axis=1) for each in counts]
    return np.asarray(np.array(sums) / counts[0][0].sum())
