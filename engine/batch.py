"""Nodes that are scored together, with each one's class counts and impurity."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from treestep.engine.criteria import Sums
from treestep.engine.crowd import Crowd
from treestep.engine.rules import Rules
from treestep.engine.table import Floats, Ints


@dataclass(frozen=True, eq=False)
class Batch:
    crowd: Crowd
    samples: Sums
    # A row for each class. A numeric target has one row: the sum of its deviations, which is zero.
    sums: Sums
    impurity: Floats
    # None where the target holds classes.
    means: Floats | None
    # Kept by `SortedLadder.sides` for the next column.
    shared_sides: list[tuple[Sums, Floats, Floats]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.samples)

    @property
    def target(self) -> Sums:
        assert self.crowd.target is not None
        return self.crowd.target

    def select(self, nodes: Ints) -> "Batch":
        """Some of the nodes, in their order."""
        if len(nodes) == len(self):
            return self
        means = None if self.means is None else self.means[nodes]
        return Batch(
            self.crowd.select(nodes), self.samples[nodes], self.sums[:, nodes], self.impurity[nodes], means
        )

    @cached_property
    def scored(self) -> Sums:
        """Each entry's class, or its weighted distance from its node's mean (which keeps sums small)."""
        if self.means is None:
            return self.target.astype(np.min_scalar_type(len(self.sums)))
        crowd, weights = self.crowd, 1.0 if self.crowd.weights is None else self.crowd.weights
        deviations = self.target - self.means.repeat(crowd.sizes)
        # A mean far from zero is rounded, so centre once more on what is left over.
        deviations -= (np.add.reduceat(deviations * weights, crowd.starts) / self.samples).repeat(crowd.sizes)
        return np.asarray(deviations * weights)

    @cached_property
    def present_classes(self) -> list[int]:
        return list(np.flatnonzero(self.sums.any(axis=1)).tolist())

    @cached_property
    def entry_cells(self) -> Ints:
        """Each entry's place in `sums`, flattened."""
        return self.crowd.owner if self.means is not None else self.target * len(self) + self.crowd.owner

    @cached_property
    def entry_totals(self) -> list[Sums]:
        """The node's samples, then its sums, beside each entry. Every column's cuts use them."""
        return [total.repeat(self.crowd.sizes) for total in (self.samples, *self.sums)]

    @cached_property
    def entry_positions(self) -> Ints:
        """Each entry's position in its node, from 1."""
        return np.arange(1, len(self.crowd.rows) + 1) - self.crowd.starts.repeat(self.crowd.sizes)


def measure(crowd: Crowd, rules: Rules) -> Batch:
    assert crowd.target is not None
    nodes, classes = len(crowd.sizes), len(rules.classes)
    if classes:
        cells = np.bincount(crowd.owner * classes + crowd.target, crowd.weights, nodes * classes)
        counts = cells.reshape(nodes, classes)
        return Batch(crowd, counts.sum(axis=1), counts.T, rules.criterion.impurity(counts), None)

    filled = crowd.sizes > 0
    starts = crowd.starts[filled]

    def total(values: Floats) -> Floats:
        sums = np.zeros(nodes)
        sums[filled] = np.add.reduceat(values, starts)
        return sums

    def average(values: Floats) -> Floats:
        sums = total(values if crowd.weights is None else values * crowd.weights)
        return np.divide(sums, samples, out=sums, where=filled)

    samples: Sums = crowd.sizes if crowd.weights is None else total(crowd.weights)
    means = np.zeros(nodes)
    # Measured from the smallest value, equal values have exactly that mean and no variance.
    means[filled] = np.minimum.reduceat(crowd.target, starts)
    above = crowd.target - means.repeat(crowd.sizes)
    shift = average(above)
    variance = average(np.square(above - shift.repeat(crowd.sizes)))
    return Batch(crowd, samples, np.zeros((1, nodes)), variance, means + shift)
