"""Which rows grow the tree, which choose its pruning, and which test it."""

import numpy as np
from numpy.typing import NDArray

from treestep.engine.errors import InputError, SettingError
from treestep.engine.settings import Settings
from treestep.engine.table import Ints, Part, Table

# The share of the training rows that reduced-error pruning sets aside, when none are marked for it.
VALIDATION_SHARE = 1 / 3


def stratified_order(table: Table, rows: Ints, seed: int, stream: int) -> Ints:
    """The rows by class (or by rising target), shuffled within each. Evenly spaced ones are a fair sample."""
    # RandomState's streams are frozen, so a link gives the same rows under every version of NumPy.
    shuffled = np.random.RandomState([seed, stream]).permutation(rows)
    return np.asarray(shuffled[table.target.values[shuffled].argsort(kind="stable")])


def _draw(table: Table, rows: Ints, share: float, seed: int, stream: int) -> Ints:
    """At least one row, and never all."""
    count = min(max(round(share * len(rows)), 1), len(rows) - 1)
    offset = np.random.RandomState([seed, stream, 1]).random_sample()
    places = ((np.arange(count) + offset) * len(rows) / max(count, 1)).astype(np.intp)
    return stratified_order(table, rows, seed, stream)[places]


def training_rows(table: Table, parts: NDArray[np.int8]) -> Ints:
    grows = parts == Part.TRAIN.value
    return np.flatnonzero(grows if table.weights is None else grows & (table.weights > 0))


def assign_parts(table: Table, settings: Settings) -> tuple[NDArray[np.int8], list[str]]:
    """Each row's `Part`, and notes on rows that were set aside without being asked for."""
    if table.parts is not None and settings.holdout:
        raise SettingError("holdout cannot apply, because the table already says which rows are held out.")
    parts = np.zeros(len(table), dtype=np.int8) if table.parts is None else table.parts.copy()
    rows, notes = training_rows(table, parts), []
    if not len(rows):
        raise InputError("No row is left to grow a tree on: each is held out or has a weight of 0.")
    if settings.holdout:
        if len(rows) < 2:
            raise SettingError("holdout needs at least two rows.")
        parts[_draw(table, rows, settings.holdout, settings.seed, 0)] = Part.TEST
        rows = training_rows(table, parts)
    if settings.prune == "reduced_error" and not (parts == Part.VALIDATION.value).any():
        if len(rows) < 2:
            raise SettingError("prune=reduced_error needs at least two training rows.")
        validation = _draw(table, rows, VALIDATION_SHARE, settings.seed, 1)
        parts[validation] = Part.VALIDATION
        notes.append(
            f"Reduced-error pruning needs rows that the tree was not grown on, so {len(validation):,} of "
            f"the {len(rows):,} training rows were set aside for validation."
        )
    return parts, notes
