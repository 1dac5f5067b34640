"""Each node's weight, class counts and impurity. A criterion works them out from the node's samples."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from treestep.engine.data.samples import NodeSamples
from treestep.engine.table import Floats, Ints

# Sums of weights. They are integers where rows have no weights, which lets n·log n be looked up.
Sums = NDArray[Any]


@dataclass(slots=True)
class NodeStats:
    samples: NodeSamples
    # Each sample's class, or its weighted deviation from its node's mean (which keeps sums small).
    target: Sums
    weight: Sums
    # A row for each class. A numeric target has one row: the sum of its deviations, which is zero.
    sums: Sums
    impurity: Floats
    # None where the target holds classes.
    means: Floats | None = None

    def __len__(self) -> int:
        return len(self.weight)

    @property
    def totals(self) -> list[Sums]:
        """The weight, then that of each class."""
        return [self.weight, *self.sums] if self.means is None else [self.weight]

    def select(self, nodes: Ints) -> "NodeStats":
        """Some of the nodes, in rising order."""
        if len(nodes) == len(self.weight):
            return self
        indices = self.samples.indices_of(nodes)
        samples = self.samples.take(indices, self.samples.sizes[nodes])
        target = samples.target if self.means is None else self.target[indices]
        sums, means = self.sums.take(nodes, 1), None if self.means is None else self.means[nodes]
        return NodeStats(samples, target, self.weight[nodes], sums, self.impurity[nodes], means)
