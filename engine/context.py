"""What every part of the engine knows about one fit: the table, the settings and the training rows."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from treestep.engine.algorithms import ALGORITHMS
from treestep.engine.criteria import CRITERIA, ClassCriterion
from treestep.engine.data import NodeSamples, NodeStats
from treestep.engine.settings import Settings
from treestep.engine.table import Ints, Table, sorted_labels


class Estimator(NamedTuple):
    """A scikit-learn estimator: the name of its class, and its parameters."""

    name: str
    params: Mapping[str, Any]


class FitContext:
    # What grew the tree, if it is being replayed.
    estimator: Estimator | None = None

    def __init__(self, table: Table, settings: Settings, training: Ints) -> None:
        self.table = table
        self.settings = settings
        self.training = training
        self.algorithm = ALGORITHMS[settings.algorithm]
        self.criterion = CRITERIA[settings.criterion](settings.log_base, len(table))
        self.feature_names = [column.name for column in table.features]
        # The classes that a tree predicts. Gradient boosting fits numbers even where the table has classes.
        self.classes = table.classes if isinstance(self.criterion, ClassCriterion) else ()
        # Each row's class, in the smallest integer type.
        code_type = np.min_scalar_type(len(table.classes))
        self.class_codes = table.target.values.astype(code_type) if table.classes else None
        # The classes that training rows have. One that only held-out rows have must change nothing.
        counts = () if self.class_codes is None else np.bincount(self.class_codes[training])
        self.seen_classes = np.flatnonzero(counts)
        self.uses_declared_classes = self.algorithm.keeps_declared and table.target.declared
        counted = table.target.own_categories if self.uses_declared_classes else self.seen_classes
        self.class_count = len(counted)

    def for_member(self, table: Table, training: Ints) -> "FitContext":
        """The same fit on some of the rows, with other weights or with another target."""
        member = copy(self)
        member.table, member.training = table, training
        return member

    @property
    def root_samples(self) -> NodeSamples:
        """The training rows, with their weights and targets."""
        table, rows = self.table, self.training
        target = self.class_codes if self.classes else table.target.values
        assert target is not None
        weights = None if table.weights is None else table.weights[rows]
        return NodeSamples(rows, weights, np.array([len(rows)]), target[rows])

    def node_stats(self, samples: NodeSamples) -> NodeStats:
        return self.criterion.node_stats(samples, len(self.classes))

    @cached_property
    def subset_orders(self) -> list[int]:
        """The classes by whose share categories are put in order. One order is exact, as the mean's is."""
        seen: list[int] = self.seen_classes.tolist() if self.classes else [0]
        return seen if len(seen) > 2 else seen[-1:]

    @cached_property
    def tie_order(self) -> Ints:
        """The classes in the order that settles a tied leaf."""
        if self.uses_declared_classes or not self.table.target.declared:
            return np.arange(len(self.classes))
        return np.array([self.classes.index(label) for label in sorted_labels(set(self.classes))])
