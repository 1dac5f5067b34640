"""The conventions that the algorithms share, unless one overrides them."""

from decimal import ROUND_HALF_EVEN, Context, Decimal
from functools import lru_cache
from typing import Any

import numpy as np

from treestep.engine.criteria import TIE
from treestep.engine.data import NodeStats
from treestep.engine.table import Bools, Floats

# A column with more values than this gathers a node's empty branches into one.
MOST_VALUES_WITH_EMPTY_BRANCHES = 8
# Not the thread's own context, which the caller may have changed.
_DECIMALS = Context(prec=28, rounding=ROUND_HALF_EVEN)


@lru_cache(maxsize=2**17)
def _half(value: float) -> Decimal:
    return _DECIMALS.divide(Decimal(repr(value)), 2)


def midpoint(low: float, high: float) -> float:
    """The midpoint that a person would write (42.35, not 42.349999999999994), with low ≤ t < high."""
    middle = float(_DECIMALS.add(_half(low), _half(high)))
    return middle if low <= middle < high else low


class Algorithm:
    # A row with a missing value goes down every branch, with a share of its weight.
    shares_missing = False
    # Categories and classes count as the file declares them: in that order, and even with no row.
    keeps_declared = False
    # A categorical split has a branch for every value: no subsets, and no empty branches gathered in one.
    multiway_only = False
    # A leaf whose classes tie predicts its parent's class, if that is one of them.
    inherits_tied_class = False
    # A column's cut is chosen by gain, that gain is corrected, and only columns with at least the average
    # gain compete by their ratio.
    corrects_gain = False
    # Before any pruning, a subtree that saves no training errors becomes a leaf.
    collapses = False

    def tolerance(self, impurity: Floats) -> Floats:
        """How close two scores must be to tie, at nodes of this impurity."""
        return TIE * impurity

    def least(self, weight: Any) -> Any:
        """The weight that counts as reaching this one (None for 0), allowing for the rounding of sums."""
        return (0 if weight is None else weight) * (1 - TIE)

    def majority(self, counts: Floats) -> Bools:
        """Which classes hold, or tie for, the most weight. Classes run along the last axis."""
        return np.asarray(counts >= self.least(counts.max(axis=-1, keepdims=True)))

    def is_pure(self, stats: NodeStats) -> Bools:
        """Which nodes hold one class."""
        return np.asarray(np.add.reduce(stats.sums > 0) == 1)

    def observed_threshold(self, values: Floats, below: float, above: float) -> float:
        """For `thresholds=observed`: which of a column's sorted `values` separates these two neighbours."""
        return below

    def threshold_penalty(self, cuts: Any, weight: Any) -> Any:
        """What is taken off a numeric column's gain for having had this many cuts to choose from."""
        return 0.0


class CART(Algorithm):
    pass


class ID3(Algorithm):
    inherits_tied_class = True
