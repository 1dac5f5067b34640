"""Impurity measures, for one node and for every cut at once."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from treestep.engine.settings import CriterionName
from treestep.engine.table import Floats

# Whole where rows have no weights, which lets n·log n be looked up.
Sums = NDArray[Any]

_TINY = np.finfo(np.float64).tiny
_PER_BIT = {"2": 1.0, "e": math.log(2), "10": math.log10(2)}


@dataclass(frozen=True)
class Criterion:
    """A branch's *cost* is its rows times its impurity, so a split's cost is a plain sum.

    Squared error leaves out the sum of squares, which is the same for every split of a node.
    """

    name: CriterionName
    log_base: str = "2"
    # No whole count exceeds this.
    most_rows: int = 0

    @cached_property
    def is_entropy(self) -> bool:
        return self.name in ("entropy", "gain_ratio")

    def impurity(self, counts: ArrayLike) -> Floats:
        """The impurity of class counts, given along the last axis. No rows have none."""
        counts = np.asarray(counts, dtype=np.float64)
        total = counts.sum(axis=-1, keepdims=True)
        shares = counts / np.maximum(total, _TINY)
        if self.is_entropy:
            impurity = 0.0 - self.xlogx(shares).sum(axis=-1)
        elif self.name == "gini":
            impurity = 1 - np.square(shares).sum(axis=-1)
        else:
            impurity = 1 - shares.max(axis=-1)
        return np.where(total[..., 0] > 0, impurity, 0.0)

    def xlogx(self, counts: Sums) -> Floats:
        if counts.dtype.kind == "i":
            return self._xlogx_table.take(counts, mode="clip")
        # What a subtraction leaves of nothing may be just below zero.
        counts = np.maximum(counts, 0.0)
        product: Floats = np.log2(counts + _TINY)
        product *= counts
        if self.log_base != "2":
            product *= _PER_BIT[self.log_base]
        return product

    @cached_property
    def _xlogx_table(self) -> Floats:
        return self.xlogx(np.arange(self.most_rows + 1, dtype=np.float64))

    def size_term(self, size: Sums) -> Floats:
        """What a cost needs to know of branches' sizes."""
        if self.name == "squared_error":
            return -1.0 / size
        return self.xlogx(size) if self.is_entropy else size.astype(np.float64)

    def cost_of(self, size: Sums, sums: Iterable[Sums]) -> Floats:
        """The cost of branches, from their sizes and each class's counts."""
        running = None
        for counts in sums:
            running = self._fold(running, counts)
        return self._cost(self.size_term(size), running)

    def split_cost(self, left_term: Floats, right_term: Floats, sums: Iterable[tuple[Sums, Sums]]) -> Floats:
        """The cost of two-way splits, from their size terms and each class's counts on either side."""
        on_left = on_right = None
        for left, right in sums:
            on_left, on_right = self._fold(on_left, left), self._fold(on_right, right)
        cost = self._cost(left_term, on_left)
        cost += self._cost(right_term, on_right)
        return cost

    @staticmethod
    def deviation_cost(left_term: Floats, right_term: Floats, sums: Floats) -> Floats:
        """`split_cost` for squared error, where one side's deviations from the mean cancel the other's."""
        cost: Floats = sums * sums
        cost *= left_term + right_term
        return cost

    def _fold(self, running: Sums | None, sums: Sums) -> Sums:
        """Take in one more class's counts. Going a class at a time keeps memory flat in the classes."""
        if self.name == "error":
            return sums if running is None else np.maximum(running, sums)
        term: Sums = self.xlogx(sums) if self.is_entropy else sums * sums
        if running is None:
            return term
        return np.add(term, running, out=term if term.shape == running.shape else None)

    def _cost(self, size_term: Floats, running: Sums | None) -> Floats:
        """The cost of branches, once every class is folded in. Overwrites `running`."""
        assert running is not None
        if self.name == "error":
            return size_term - running
        if self.is_entropy:
            return np.subtract(size_term, running, out=running)
        share: Floats = running.astype(np.float64, copy=False)
        if self.name == "squared_error":
            return np.multiply(share, size_term, out=share)
        share /= size_term
        return np.subtract(size_term, share, out=share)
