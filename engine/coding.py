"""Every column as whole-number ranks. Sorting the values happens here, once."""

import numpy as np
from numpy.typing import NDArray

from treestep.engine.parallel import map_jobs
from treestep.engine.table import Floats, Ints, Table

Ranks = NDArray[np.uint32]

_FEWEST_TO_PRESORT = 2000
# A column with fewer values than this is counted by value, so its order is not worth the memory.
_FEW_VALUES = 64


def _rough_order(values: Floats) -> Ints:
    """An order that is right to five digits or so: a radix sort, a byte at a time, of the leading bits."""
    sample = np.sort(values[:: len(values) // 64])
    centre = sample[sample.searchsorted(np.inf) // 2]
    with np.errstate(over="ignore", invalid="ignore"):
        bits = (values - centre).astype("<f4").view("<i4")
    bits ^= bits >> 31 | np.int32(-(2**31))
    low, *higher = np.ascontiguousarray(bits.view(np.uint8).reshape(-1, 4).T[1:])
    order: Ints = low.argsort(kind="stable")
    for byte in higher:
        order = order.take(byte.take(order).argsort(kind="stable"))
    return order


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
    lowest = values.min()
    if len(values) < _FEWEST_TO_PRESORT or not (abs(lowest) < 2**52 and lowest.is_integer()):
        return None
    steps = np.minimum(values - lowest, _FEW_VALUES).astype(np.intp)
    levels = np.append(np.arange(_FEW_VALUES) + lowest, np.inf)
    if not (levels.take(steps) == values).all():
        return None
    is_used = np.bincount(steps, minlength=len(levels)) > 0
    return (is_used.cumsum(dtype=np.uint32) - np.uint32(1)).take(steps), levels[is_used]


class Coding:
    """Ranks among the training rows' distinct values, with missing values ranked last."""

    def __init__(self, table: Table, training: Ints) -> None:
        self._table, self.training = table, training
        self.ranks = np.zeros((len(table.features), len(table)), dtype=np.uint32)
        # For columns with many values, the training rows by rising value.
        self.orders: dict[int, Ints] = {}
        self.has_missing = np.zeros(len(table.features), dtype=np.bool_)
        # For each column, the value behind each rank.
        self.levels = map_jobs(self._rank, range(len(table.features)), self.ranks.size)
        self.missing_rank = np.array([len(levels) for levels in self.levels], dtype=np.intp)

    def _rank(self, column: int) -> Floats:
        values = self._table.features[column].values
        is_part = len(self.training) < len(values)
        # NaN would compare unequal to itself; tables hold no infinity of their own.
        values = np.fmin(values[self.training] if is_part else values, np.inf)
        if counted := _count(values):
            self.ranks[column][self.training if is_part else slice(None)], levels = counted
        else:
            order, levels = _sort(values)
            order = self.training.take(order) if is_part else order
            self.ranks[column][order], levels = _number(levels)
            if len(levels) >= _FEW_VALUES:
                self.orders[column] = order
        self.has_missing[column] = levels[-1] == np.inf
        return levels[:-1] if self.has_missing[column] else levels
