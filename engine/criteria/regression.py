"""The criterion for a numeric target."""

from collections.abc import Iterable

import numpy as np

from treestep.engine.criteria.base import BranchSizes, Criterion
from treestep.engine.data import NodeSamples, NodeStats, Sums
from treestep.engine.table import Floats


class SquaredError(Criterion):
    """The impurity is the variance.

    With d for the rows' deviations from their parent's mean, n rows cost Σ d² − (Σ d)² ÷ n. The first terms
    add up to the same for every split of a node, so the costs here leave them out.
    """

    name, label = "squared_error", "squared error"
    impurity_name, symbol, gain_name = "variance", "Var", "variance reduction"
    meaning = "how spread out the values are"
    listing_function = "variance"

    def node_stats(self, samples: NodeSamples, n_classes: int) -> NodeStats:
        n_nodes = len(samples.sizes)
        if np.count_nonzero(samples.sizes) == n_nodes:
            deviations, weight, means, variance = _moments(samples)
        else:
            [filled] = samples.sizes.nonzero()
            deviations, *moments = _moments(samples.take(slice(None), samples.sizes[filled]))
            weight, means, variance = (np.zeros(n_nodes, dtype=moment.dtype) for moment in moments)
            weight[filled], means[filled], variance[filled] = moments
        return NodeStats(samples, deviations, weight, np.zeros((1, n_nodes)), variance, means)

    def size_term(self, weight: Sums) -> Floats:
        return -1.0 / weight

    def branch_cost(self, weight: Sums, sums: Iterable[Sums], parent: Iterable[Sums]) -> Floats:
        [deviations] = sums
        return np.asarray(deviations * deviations * self.size_term(weight))

    def split_cost(self, sizes: BranchSizes, sums: Iterable[tuple[Sums, Sums]]) -> Floats:
        # The two sides' deviations cancel, so their sums have the same square.
        [(deviations, _)] = sums
        cost: Floats = deviations * deviations
        cost *= sizes.left_term + sizes.right_term
        return cost

    def gain(self, cost: Floats, impurity: Floats, weight: Sums) -> Floats:
        gain: Floats = -cost / weight
        return gain


def _moments(samples: NodeSamples) -> tuple[Floats, Sums, Floats, Floats]:
    """The samples' weighted deviations, then the weight, mean and variance of nodes that all have rows."""
    starts, sizes, weights = samples.starts, samples.sizes, samples.weights
    weight = sizes if weights is None else np.add.reduceat(weights, starts)
    # Measured from the smallest value, equal values have exactly that mean and no variance.
    least = np.minimum.reduceat(samples.target, starts)
    deviations = samples.target - least.repeat(sizes)
    shift = np.add.reduceat(deviations if weights is None else deviations * weights, starts) / weight
    deviations -= shift.repeat(sizes)
    squares = deviations * deviations
    if weights is not None:
        squares *= weights
        deviations *= weights
    return deviations, weight, least + shift, np.add.reduceat(squares, starts) / weight
