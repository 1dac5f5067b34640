"""Nodes that are scored together, with each one's class counts and impurity."""

import numpy as np

from treestep.engine.criteria import Sums
from treestep.engine.crowd import Crowd
from treestep.engine.rules import Rules
from treestep.engine.table import Floats, Ints


class Batch:
    __slots__ = ("crowd", "impurity", "means", "samples", "scored", "sums")

    def __init__(
        self, crowd: Crowd, scored: Sums, samples: Sums, sums: Sums, impurity: Floats, means: Floats | None
    ) -> None:
        self.crowd = crowd
        # Each entry's class, or its weighted distance from its node's mean (which keeps sums small).
        self.scored = scored
        self.samples = samples
        # A row for each class. A numeric target has one row: the sum of its deviations, which is zero.
        self.sums = sums
        self.impurity = impurity
        # None where the target holds classes.
        self.means = means

    def __len__(self) -> int:
        return len(self.samples)

    @property
    def totals(self) -> list[Sums]:
        """The samples, then those of each class."""
        return [self.samples, *self.sums] if self.means is None else [self.samples]

    def select(self, nodes: Ints) -> "Batch":
        """Some of the nodes, which must rise."""
        if len(nodes) == len(self.samples):
            return self
        entries = self.crowd.entries_of(nodes)
        crowd = self.crowd.pick(entries, self.crowd.sizes[nodes])
        scored, means = (
            (crowd.target, None) if self.means is None else (self.scored[entries], self.means[nodes])
        )
        return Batch(
            crowd, scored, self.samples[nodes], self.sums.take(nodes, 1), self.impurity[nodes], means
        )


def measure(crowd: Crowd, rules: Rules) -> Batch:
    nodes, classes = len(crowd.sizes), len(rules.classes)
    if classes:
        cells = crowd.owner * classes
        cells += crowd.target
        counts = np.bincount(cells, crowd.weights, nodes * classes).reshape(nodes, classes)
        samples = crowd.sizes if crowd.weights is None else counts.sum(axis=1)
        return Batch(crowd, crowd.target, samples, counts.T, rules.criterion.impurity(counts), None)
    if np.count_nonzero(crowd.sizes) == nodes:
        scored, samples, means, variance = _moments(crowd)
    else:
        [filled] = crowd.sizes.nonzero()
        scored, *figures = _moments(crowd.pick(slice(None), crowd.sizes[filled]))
        samples, means, variance = (np.zeros(nodes, dtype=figure.dtype) for figure in figures)
        samples[filled], means[filled], variance[filled] = figures
    return Batch(crowd, scored, samples, np.zeros((1, nodes)), variance, means)


def _moments(crowd: Crowd) -> tuple[Floats, Sums, Floats, Floats]:
    """The entries' weighted deviations, then the weight, mean and variance of nodes that all have rows."""
    starts, sizes, weights = crowd.starts, crowd.sizes, crowd.weights
    samples = sizes if weights is None else np.add.reduceat(weights, starts)
    # Measured from the smallest value, equal values have exactly that mean and no variance.
    least = np.minimum.reduceat(crowd.target, starts)
    deviations = crowd.target - least.repeat(sizes)
    shift = np.add.reduceat(deviations if weights is None else deviations * weights, starts) / samples
    deviations -= shift.repeat(sizes)
    squares = deviations * deviations
    if weights is not None:
        squares *= weights
        deviations *= weights
    return deviations, samples, least + shift, np.add.reduceat(squares, starts) / samples
