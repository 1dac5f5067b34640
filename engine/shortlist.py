"""Rules out most of a large node's cuts without scoring them one by one.

The sorted entries are taken in blocks. Within a block, each class's count on the left lies between its
counts at the block's two ends: a box. A split's cost is concave in those counts, so no cut in the block
costs less than the cheapest corner of its box. A block whose corners all cost more than some real cut
cannot hold the best one, nor one that ties with it.
"""

import numpy as np

from treestep.engine.batch import Batch
from treestep.engine.criteria import Criterion, Sums
from treestep.engine.crowd import ranges
from treestep.engine.ladders import ListedLadder, Openings, Runs, Sides, segments_of
from treestep.engine.ordering import Ordered
from treestep.engine.rules import Rules
from treestep.engine.table import Bools, Floats, Ints

# A box has 2^classes corners.
_MOST_CLASSES = 3
# In smaller nodes, the boxes are too loose to rule out much.
_FEWEST_ENTRIES_A_NODE = 700
# A block's entries, over the root of its node's. On a column of noise, that keeps one block in ten or so.
_WIDTH = 0.4
# Far above the rounding in a cost, as a share of the node's rows.
_MARGIN = 1e-9


def can_shortlist(batch: Batch, columns: Ints, rules: Rules) -> Bools:
    """The columns for which the argument above holds, and pays."""
    coding, crowd = rules.coding, batch.crowd
    holds = crowd.weights is None and not rules.by_ratio and not rules.settings.min_samples_leaf
    pays = 2 <= len(rules.classes) <= _MOST_CLASSES and len(crowd.rows) >= _FEWEST_ENTRIES_A_NODE * len(batch)
    # Most blocks must end between two values, to serve as real cuts.
    is_fine = 4 * coding.missing_rank[columns] >= len(rules.training)
    return is_fine & ~coding.has_missing[columns] & (holds and pays)


class Blocks:
    """Each node's entries in blocks, which are the same in every column."""

    def __init__(self, batch: Batch) -> None:
        sizes = batch.crowd.sizes
        # Counts must fit a byte.
        width = np.clip(np.sqrt(sizes) * _WIDTH, 4, 255).astype(np.intp)
        self.per_node = -(-sizes // width)
        node = np.arange(len(sizes)).repeat(self.per_node)
        before = ranges(np.zeros_like(sizes), self.per_node) * width[node]
        # Each block's first entry and its number of entries, and its node's samples and class counts.
        self.first = batch.crowd.starts[node] + before
        self.size = np.minimum(width[node], sizes[node] - before)
        self.samples, self.totals = sizes[node], batch.sums.take(node, 1)

    def counts(self, target: Sums) -> list[Sums]:
        """For each class, its entries in each block of each column."""
        marks = [(target == label).view(np.uint8) for label in range(1, len(self.totals))]
        counts: list[Sums] = [
            np.add.reduceat(mark, self.first, 1, np.uint8).astype(np.intp) for mark in marks
        ]
        return [self.size - sum(counts), *counts]

    def corner_costs(self, before: list[Sums], inside: list[Sums], criterion: Criterion) -> Floats:
        """The cost at each corner (first axis) of each block's box. The last corner is the block's end."""
        # Each class's two counts get an axis of their own, so sums over the classes run through all corners.
        lefts = [
            np.array([start, start + own]).reshape(2, *[1] * label, *own.shape)
            for label, (start, own) in enumerate(zip(before, inside, strict=True))
        ]
        left = sum(lefts[1:], lefts[0])
        sides = Sides.of(left, self.samples - left, criterion)
        pairs = ((own, total - own) for own, total in zip(lefts, self.totals, strict=True))
        return criterion.split_cost(sides.left_term, sides.right_term, pairs).reshape(2 ** len(lefts), -1)


def _live_blocks(corner_costs: Floats, ends_closed: Bools, runs: Runs, samples: Sums) -> Ints:
    """The blocks that may hold their segment's best cut, and the first, so that no segment is empty."""
    real_cuts = np.where(ends_closed, np.inf, corner_costs[-1])
    bar = np.minimum.reduceat(real_cuts, runs.starts) + _MARGIN * samples
    # A corner with an empty side may be NaN. It is no split, so never the cheapest.
    is_live: Bools = np.fmin.reduce(corner_costs) <= bar.repeat(runs.lengths)
    is_live[runs.starts] = True
    return is_live.nonzero()[0]


class Shortlist(ListedLadder):
    """The rungs of the blocks that may hold a segment's best cut."""

    def __init__(self, batch: Batch, columns: Ints, ordered: Ordered, blocks: Blocks, rules: Rules) -> None:
        nodes, segment_columns = segments_of(batch, columns)
        # Each segment's rungs, and its blocks.
        in_full, runs = Runs(batch.crowd.sizes[nodes]), Runs(blocks.per_node[nodes])
        closed, inside = ordered.tied, blocks.counts(ordered.target)
        closed.ravel()[in_full.lasts] = True
        before = [
            runs.running_sums(own.copy(), total[nodes]) - own
            for own, total in zip(inside, batch.sums, strict=True)
        ]
        ends_closed = closed.take(blocks.first + blocks.size - 1, 1).ravel()
        live = _live_blocks(
            blocks.corner_costs(before, inside, rules.criterion), ends_closed, runs, in_full.lengths
        )

        row, block = np.divmod(live, len(blocks.first))
        kept = Runs(blocks.size[block])
        self._rungs = ranges(row * closed.shape[1] + blocks.first[block], kept.lengths)
        self._all_ranks, labels = ordered.ranks, ordered.target.take(self._rungs)
        sums = [
            kept.running_sums((labels == label).astype(np.intp), own.take(live))
            + start.take(live).repeat(kept.lengths)
            for label, (own, start) in enumerate(zip(inside, before, strict=True))
        ]
        lengths = np.diff(kept.edges[live.searchsorted(runs.edges)])
        super().__init__(batch, nodes, segment_columns, Runs(lengths), sum(sums[1:], sums[0]), sums)
        self.ranks, self.closed = ordered.ranks.take(self._rungs), closed.take(self._rungs)
        # The cuts that were ruled out still count as tried.
        self._openings = Openings(self.closed.nonzero()[0], Openings.of(closed, in_full).cuts)

    def ranks_around(self, rungs: Ints) -> tuple[Ints, Ints]:
        return self.ranks[rungs], self._all_ranks.take(self._rungs[rungs] + 1, mode="clip")
