"""Every column as whole-number ranks. Sorting the values happens here, once."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treestep.engine.crowd import Crowd
from treestep.engine.parallel import map_jobs
from treestep.engine.table import Floats, Ints, Table

Ranks = NDArray[np.uint32]

_FEWEST_TO_PRESORT = 2000
# A column with fewer values than this is counted by value, so its order is not worth the memory.
_FEW_VALUES = 64
_MOST_COUNTED = 256


class Order(NamedTuple):
    """The training rows by their rising value in one column."""

    rows: Ints
    # Their ranks, unless all differ, and their classes, if the target holds any.
    ranks: Ranks | None
    labels: NDArray[Any] | None


def _rough_order(values: Floats) -> Ints:
    """An order that is right but for close neighbours: a radix sort of 24-bit keys."""
    sample = np.sort(values[:: len(values) // 64])
    known = sample.searchsorted(np.inf)
    with np.errstate(over="ignore", invalid="ignore"):
        offsets = (values - sample[known // 2]).astype(np.float32)
        spread = np.float32(sample[known * 3 // 4] - sample[known // 4])
        # A positive float's bits rise with it: evenly near the centre, and like its logarithm further out.
        keys = (np.abs(offsets) + spread).view(np.int32)
    keys -= spread.view(np.int32)
    keys >>= max(int(keys.max()).bit_length() - 23, 0)
    keys ^= offsets.view(np.int32) >> 31
    order: Ints = keys.astype(np.uint16).argsort(kind="stable")
    by_top: Ints = (keys >> 16).astype(np.int8).take(order).argsort(kind="stable")
    return order.take(by_top)


def _sort(values: Floats) -> tuple[Ints, Floats]:
    if len(values) < _FEWEST_TO_PRESORT:
        order = values.argsort()
        return order, values.take(order)
    # NumPy's stable sort finishes a nearly sorted array in one pass. Both steps together take a third
    # of the time of `argsort`.
    order = _rough_order(values)
    ordered = values.take(order)
    if (ordered[1:] >= ordered[:-1]).all():
        return order, ordered
    finish = ordered.argsort(kind="stable")
    return order.take(finish), ordered.take(finish)


def _number(ordered: Floats) -> tuple[Ranks, Floats]:
    """The rank of each of some sorted values, and the value of each rank."""
    is_new = np.ones(len(ordered), dtype=np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    if is_new.all():
        return np.arange(len(ordered), dtype=np.uint32), ordered
    return is_new.cumsum(dtype=np.uint32) - np.uint32(1), ordered.compress(is_new)


def _count(values: Floats) -> tuple[Ranks, Floats] | None:
    """Ranks with no sorting, for categories and other whole numbers from a short range."""
    if len(values) < _FEWEST_TO_PRESORT or not (np.rint(values[:16]) == values[:16]).all():
        return None
    lowest, highest = values.min(), values.max()
    if not abs(lowest) < 2**52 or not (np.rint(values) == values).all():
        return None
    steps = values - lowest
    if highest == np.inf:
        highest = values.max(where=values < np.inf, initial=lowest)
        np.minimum(steps, highest - lowest + 1, out=steps)
    if highest - lowest >= _MOST_COUNTED:
        return None
    places = steps.astype(np.intp)
    is_used = np.zeros(int(highest - lowest) + 2, dtype=np.bool_)
    is_used[places] = True
    levels = np.arange(len(is_used)) + lowest
    levels[-1] = np.inf
    return (is_used.cumsum(dtype=np.uint32) - np.uint32(1)).take(places), levels[is_used]


class Coding:
    """Ranks among the training rows' distinct values, with missing values ranked last."""

    def __init__(self, table: Table, training: Ints, keeps_declared: bool = False) -> None:
        """With `keeps_declared`, each category that a file declared has a rank, even one with no row."""
        self._table, self.training, self._keeps_declared = table, training, keeps_declared
        self.ranks = np.zeros((len(table.features), len(table)), dtype=np.uint32)
        self.labels = None
        if table.classes:
            self.labels = table.target.values.astype(np.min_scalar_type(len(table.classes)))
        # For the columns with many values.
        self.orders: dict[int, Order] = {}
        self.has_missing = np.zeros(len(table.features), dtype=np.bool_)
        # For each column, the value behind each rank.
        self.levels = map_jobs(self._rank, range(len(table.features)), self.ranks.size)
        self.missing_rank = np.array([len(levels) for levels in self.levels], dtype=np.intp)
        self.rank_bits = int(self.missing_rank.max()).bit_length()

    def ranks_at(self, columns: Ints, crowd: Crowd) -> NDArray[Any]:
        """Each entry's rank in its node's column. The nodes run along the last axis of `columns`."""
        cells = (columns * self.ranks.shape[1]).repeat(crowd.sizes, -1)
        cells += crowd.rows
        return self.ranks.take(cells, mode="wrap")

    def ranks_in(self, columns: Ints, rows: Ints) -> NDArray[Any]:
        """A row of ranks for each of some rising columns."""
        first, last = columns.item(0), columns.item(-1)
        if last - first == len(columns) - 1:
            return self.ranks[first : last + 1].take(rows, 1, mode="wrap")
        return self.ranks.take(columns.reshape(-1, 1) * self.ranks.shape[1] + rows, mode="wrap")

    def _rank(self, column: int) -> Floats:
        feature = self._table.features[column]
        values = feature.values
        if self._keeps_declared and feature.declared and feature.categories is not None:
            self.ranks[column] = np.fmin(values, len(feature.own_categories))
            self.has_missing[column] = np.isnan(values[self.training]).any()
            return np.arange(len(feature.own_categories), dtype=np.float64)
        is_part = len(self.training) < len(values)
        # NaN would compare unequal to itself; tables hold no infinity of their own.
        values = np.fmin(values[self.training] if is_part else values, np.inf)
        if counted := _count(values):
            self.ranks[column][self.training if is_part else slice(None)], levels = counted
        else:
            order, levels = _sort(values)
            order = self.training.take(order) if is_part else order
            ranks, levels = _number(levels)
            self.ranks[column][order] = ranks
            if len(levels) >= _FEW_VALUES and feature.categories is None:
                labels = None if self.labels is None else self.labels.take(order)
                self.orders[column] = Order(order, ranks if len(levels) < len(order) else None, labels)
        self.has_missing[column] = levels[-1] == np.inf
        return levels[:-1] if self.has_missing[column] else levels
