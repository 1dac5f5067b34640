"""Rules out most of a large node's thresholds by a lower bound, without scoring them one by one.

The sorted samples are taken in blocks. Within a block, each class's count on the left lies between its
counts at the block's two ends: a box. A split's cost is concave in those counts, so no split in the block
costs less than the cheapest corner of its box. A block whose corners all cost more than some real split
cannot hold the best one, nor one that ties with it.
"""

import numpy as np

from treestep.engine.criteria import Criterion
from treestep.engine.data import NodeStats, Segments, Sums, ranges
from treestep.engine.splitter.cumulative import GivenCounts, ValidSplits, sorted_segments
from treestep.engine.splitter.features import Features
from treestep.engine.splitter.sorting import SortedSamples
from treestep.engine.table import Bools, Floats, Ints

# A box has 2^classes corners.
_MOST_CLASSES = 3
# In smaller nodes, the bounds are too loose to rule out much.
_FEWEST_SAMPLES_A_NODE = 700
# A block has this × √(its node's samples). On a column of noise, that keeps about one block in ten.
_WIDTH = 0.4
# Far above the rounding in a cost, as a share of the node's rows.
_MARGIN = 1e-9


def can_bound(stats: NodeStats, columns: Ints, features: Features) -> Bools:
    """The columns for which the argument above holds, and saves time."""
    context, encoder, samples = features.context, features.encoder, stats.samples
    holds = samples.weights is None and context.criterion.is_concave and not context.settings.min_samples_leaf
    is_large = len(samples.rows) >= _FEWEST_SAMPLES_A_NODE * len(stats)
    pays = is_large and 2 <= len(context.classes) <= _MOST_CLASSES
    # Most blocks must end between two values, to serve as real splits.
    has_many_values = 4 * encoder.missing_rank[columns] >= len(context.training)
    return has_many_values & ~encoder.has_missing[columns] & (holds and pays)


class Blocks:
    """Each node's samples in blocks, which have the same sizes in every column."""

    def __init__(self, stats: NodeStats) -> None:
        sizes = stats.samples.sizes
        # Counts must fit a byte.
        width = np.clip(np.sqrt(sizes) * _WIDTH, 4, 255).astype(np.intp)
        self.per_node = -(-sizes // width)
        node = np.arange(len(sizes)).repeat(self.per_node)
        before = ranges(np.zeros_like(sizes), self.per_node) * width[node]
        # Each block's first sample and its number of samples, and its node's size and class counts.
        self.first = stats.samples.starts[node] + before
        self.size = np.minimum(width[node], sizes[node] - before)
        self.node_size, self.totals = sizes[node], stats.sums.take(node, 1)

    def counts(self, target: Sums) -> list[Sums]:
        """For each class, its samples in each block of each column."""
        marks = [(target == label).view(np.uint8) for label in range(1, len(self.totals))]
        counts = [np.add.reduceat(mark, self.first, 1, np.uint8).astype(np.intp) for mark in marks]
        return [self.size - sum(counts), *counts]

    def corner_costs(self, before: list[Sums], inside: list[Sums], criterion: Criterion) -> Floats:
        """The cost at each corner (first axis) of each block's box. The last corner is the block's end."""
        # Each class's two counts get an axis of their own, so sums over the classes run through all corners.
        lefts = [
            np.array([start, start + own]).reshape(2, *[1] * label, *own.shape)
            for label, (start, own) in enumerate(zip(before, inside, strict=True))
        ]
        left = sum(lefts[1:], lefts[0])
        sums = ((own, total - own) for own, total in zip(lefts, self.totals, strict=True))
        sizes = criterion.branch_sizes(left, self.node_size - left)
        return criterion.split_cost(sizes, sums).reshape(2 ** len(lefts), -1)


def _blocks_to_keep(corner_costs: Floats, ends_invalid: Bools, segments: Segments, sizes: Sums) -> Ints:
    """The blocks that may hold their segment's best split, and the first, so that no segment is empty."""
    real_costs = np.where(ends_invalid, np.inf, corner_costs[-1])
    limit = np.minimum.reduceat(real_costs, segments.starts) + _MARGIN * sizes
    # A corner with an empty side may be NaN. It is no split, so never the cheapest.
    is_kept: Bools = np.fmin.reduce(corner_costs) <= limit.repeat(segments.lengths)
    is_kept[segments.starts] = True
    return is_kept.nonzero()[0]


class BoundedCounts(GivenCounts):
    """Only the positions in the blocks that may hold a segment's best split."""

    def __init__(
        self, stats: NodeStats, columns: Ints, samples: SortedSamples, blocks: Blocks, criterion: Criterion
    ) -> None:
        nodes, segment_columns = sorted_segments(stats, columns)
        by_position, by_block = Segments(stats.samples.sizes[nodes]), Segments(blocks.per_node[nodes])
        is_invalid, inside = samples.equals_next, blocks.counts(samples.target)
        is_invalid.ravel()[by_position.lasts] = True
        totals = stats.sums.take(nodes, 1)
        before = [by_block.cumsum(own.copy(), total) - own for own, total in zip(inside, totals, strict=True)]
        ends_invalid = is_invalid.take(blocks.first + blocks.size - 1, 1).ravel()
        corner_costs = blocks.corner_costs(before, inside, criterion)
        kept = _blocks_to_keep(corner_costs, ends_invalid, by_block, by_position.lengths)

        column, block = np.divmod(kept, len(blocks.first))
        in_kept = Segments(blocks.size[block])
        self._positions = ranges(column * is_invalid.shape[1] + blocks.first[block], in_kept.lengths)
        self._all_ranks, labels = samples.ranks, samples.target.take(self._positions)
        sums = [
            in_kept.cumsum((labels == label).astype(np.intp), own.take(kept))
            + start.take(kept).repeat(in_kept.lengths)
            for label, (own, start) in enumerate(zip(inside, before, strict=True))
        ]
        lengths = np.diff(in_kept.edges[kept.searchsorted(by_block.edges)])
        super().__init__(stats, nodes, segment_columns, Segments(lengths), sum(sums[1:], sums[0]), sums)
        self.ranks, self.is_invalid = samples.ranks.take(self._positions), is_invalid.take(self._positions)
        # The splits that were ruled out still count as tried.
        self._valid = ValidSplits(self.is_invalid.nonzero()[0], ValidSplits.of(is_invalid, by_position).cuts)

    def ranks_around(self, positions: Ints) -> tuple[Ints, Ints]:
        return self.ranks[positions], self._all_ranks.take(self._positions[positions] + 1, mode="clip")
