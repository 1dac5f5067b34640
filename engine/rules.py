"""What the settings mean for one table: tolerances, branches, thresholds and ties."""

from decimal import ROUND_HALF_EVEN, Context, Decimal
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from treestep.engine import c45
from treestep.engine.coding import Coding
from treestep.engine.criteria import Criterion
from treestep.engine.crowd import Crowd
from treestep.engine.nodes import MISSING
from treestep.engine.settings import Settings
from treestep.engine.table import Bools, Floats, Ints, Table, sorted_labels

# Scores closer than this, times the parent's impurity, tie. Weights closer than this share do too.
TIE = 1e-12
# A column with more values than this gathers a node's empty branches into one.
MOST_VALUES_WITH_EMPTY_BRANCHES = 8
# Not the thread's own, which the caller may have changed.
_DECIMALS = Context(prec=28, rounding=ROUND_HALF_EVEN)


@lru_cache(maxsize=2**17)
def _half(value: float) -> Decimal:
    return _DECIMALS.divide(Decimal(repr(value)), 2)


def midpoint(low: float, high: float) -> float:
    """The midpoint that a person would write (42.35, not 42.349999999999994), with low ≤ t < high."""
    middle = float(_DECIMALS.add(_half(low), _half(high)))
    return middle if low <= middle < high else low


class Rules:
    def __init__(self, table: Table, settings: Settings, training: Ints) -> None:
        self.table = table
        self.settings = settings
        self.training = training
        self.criterion = Criterion(settings.criterion, settings.log_base, len(table))
        self.is_c45 = settings.algorithm == "c45"
        self.coding = Coding(table, training, keeps_declared=self.is_c45)
        self.names = [column.name for column in table.features]
        self.by_ratio = settings.criterion == "gain_ratio"
        # Gradient boosting fits numbers even where the table holds classes.
        self.classes = () if settings.criterion == "squared_error" else table.classes
        # The classes that training rows have. One that only held-out rows have must change nothing.
        labels = self.coding.labels
        self.seen_classes = np.flatnonzero(() if labels is None else np.bincount(labels[training]))
        # C4.5 also counts those that the file declares.
        declared = self.is_c45 and table.target.declared
        self.class_count = len(table.target.own_categories if declared else self.seen_classes)
        # A variance up to this is only rounding in the target itself, and counts as none.
        self.noise = 0.0
        self.is_categorical: Bools = np.array(
            [column.categories is not None for column in table.features], dtype=np.bool_
        )
        [self.number_columns], [self.category_columns] = (
            (~self.is_categorical).nonzero(),
            self.is_categorical.nonzero(),
        )
        self.has_missing = bool(self.coding.has_missing.any())
        self.has_missing_numbers = bool(self.coding.has_missing[self.number_columns].any())
        # For each category column, the codes that get a branch, by rank. C4.5 gives missing values none.
        self.branch_values: dict[int, list[int]] = {
            column: self.coding.levels[column].astype(np.intp).tolist()
            + [MISSING] * (self.coding.has_missing.item(column) and not self.is_c45)
            for column in self.category_columns.tolist()
        }
        self.branch_counts = np.array([len(self.branch_values.get(at, ())) for at in range(len(self.names))])

    def for_member(self, table: Table, training: Ints) -> "Rules":
        """The same rules for some of the rows, other weights or another target."""
        member = object.__new__(Rules)
        vars(member).update(vars(self), table=table, training=training)
        return member

    @property
    def root_crowd(self) -> Crowd:
        """The training rows, with their weights and targets."""
        table, rows = self.table, self.training
        target = self.coding.labels if self.classes else table.target.values
        assert target is not None
        return Crowd(
            rows, None if table.weights is None else table.weights[rows], np.array([len(rows)]), target[rows]
        )

    def tolerance(self, impurity: Floats) -> Floats:
        """How close two scores must be to tie, at nodes of this impurity."""
        return np.full_like(impurity, c45.TOLERANCE) if self.is_c45 else TIE * impurity

    def least(self, weight: Any) -> Any:
        """The weight that counts as reaching a minimum, allowing for the rounding of sums."""
        weight = 0 if weight is None else weight
        return weight - c45.TOLERANCE if self.is_c45 else weight * (1 - TIE)

    def threshold(self, column: int, low: int, high: int) -> float:
        """The threshold between two ranks that are neighbours at a node."""
        levels = self.coding.levels[column]
        below, above = levels.item(low), levels.item(high)
        if self.is_c45:
            return c45.observed_threshold(levels, midpoint(below, above))
        return below if self.settings.thresholds == "observed" else midpoint(below, above)

    def has_every_branch(self, columns: Any, present: Any) -> Any:
        """Whether splits on these columns, at nodes with this many values, keep each empty branch."""
        values = self.branch_counts[columns]
        return (values <= MOST_VALUES_WITH_EMPTY_BRANCHES) | (present == values) | self.is_c45

    def category_groups(self, column: int, present: list[int]) -> tuple[tuple[int, ...], ...]:
        """The branches of a multiway split, at a node that holds the categories of these ranks."""
        values = self.branch_values[column]
        if self.has_every_branch(column, len(present)):
            return tuple((code,) for code in values)
        return (*((values[rank],) for rank in present), ())

    @cached_property
    def subset_orders(self) -> list[int]:
        """The classes by whose share categories are put in order. One order is exact, as the mean's is."""
        seen: list[int] = self.seen_classes.tolist() if self.classes else [0]
        return seen if len(seen) > 2 else seen[-1:]

    @cached_property
    def tie_order(self) -> Ints:
        """The classes in the order that settles a tied leaf."""
        if self.is_c45 or not self.table.target.declared:
            return np.arange(len(self.classes))
        return np.array([self.classes.index(label) for label in sorted_labels(set(self.classes))])

    def majority(self, counts: Floats) -> Bools:
        """Which classes hold, or tie for, the most weight. Classes run along the last axis."""
        most = counts.max(axis=-1, keepdims=True)
        return np.asarray(counts >= (most - c45.TOLERANCE if self.is_c45 else most * (1 - TIE)))

    @cached_property
    def averaged(self) -> Bools:
        """The columns whose gain counts towards C4.5's average."""
        weights = self.table.weights
        rows = len(self.training) if weights is None else float(weights[self.training].sum())
        return c45.averaged_columns(self.branch_counts, rows)

    @cached_property
    def has_close_values(self) -> Bools:
        """The columns in which C4.5 finds some neighbouring values too close to cut between."""
        return np.array([c45.too_close(levels[:-1], levels[1:]).any() for levels in self.coding.levels])
