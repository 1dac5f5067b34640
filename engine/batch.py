"""Nodes that are scored together, with each one's class counts and impurity."""

from dataclasses import dataclass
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

    def __len__(self) -> int:
        return len(self.samples)

    @property
    def target(self) -> Sums:
        assert self.crowd.target is not None
        return self.crowd.target

    def select(self, nodes: Ints) -> "Batch":
        means = None if self.means is None else self.means[nodes]
        return Batch(
            self.crowd.select(nodes), self.samples[nodes], self.sums[:, nodes], self.impurity[nodes], means
        )

    @cached_property
    def deviations(self) -> Floats:
        """Each entry's weighted distance from its node's mean. Centring keeps the running sums exact."""
        assert self.means is not None
        deviations: Floats = self.target - self.means.repeat(self.crowd.sizes)
        return deviations if self.crowd.weights is None else deviations * self.crowd.weights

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
