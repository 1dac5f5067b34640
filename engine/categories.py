"""The best split on a category column: a branch for each value, or the best two subsets.

Subsets: for two classes or a numeric target, the categories are ordered by their share of the last class
(or their mean), and the first best cut of that order wins. For more classes every subset is tried, up to
`MOST_CATEGORIES_TRIED_IN_FULL` at the node: the first category stays left, the others join it as the bits
of a rising counter, and the first best wins. Beyond that, each class's share gives an order in turn.
"""

from functools import cache

import numpy as np

from treestep.engine.batch import Batch
from treestep.engine.crowd import edges_of, ranges
from treestep.engine.cuts import Cuts, gain_of, known_gain
from treestep.engine.found import Found
from treestep.engine.groups import Groups
from treestep.engine.ladders import GroupLadder, ListedLadder, Runs
from treestep.engine.rules import Rules
from treestep.engine.table import Bools, Floats, Ints

MOST_CATEGORIES_TRIED_IN_FULL = 12
_MOST_CELLS = 2**20


def best_categories(batch: Batch, groups: Groups, rules: Rules) -> Found:
    segments, edges = len(groups.nodes), edges_of(groups.lengths)
    cuts, ties = np.zeros((2, segments), dtype=np.intp)
    found = Found(
        np.zeros(segments), cuts, ties, edges[:-1], edges[1:], groups.lengths > 1, ranks=groups.ranks
    )
    if rules.by_ratio:
        found.split_entropy = np.zeros(segments)
    (_find_subsets if rules.settings.branches == "binary" else _score_multiway)(found, groups, batch, rules)
    return found


def _score_multiway(found: Found, groups: Groups, batch: Batch, rules: Rules) -> None:
    def total(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, found.low, axis=-1)

    criterion, samples = rules.criterion, batch.samples[groups.nodes]
    cost = criterion.cost_of(groups.size, groups.sums)
    large = groups.size >= rules.least(rules.settings.min_samples_leaf)
    if rules.is_c45:
        is_missing = groups.ranks == rules.coding.missing_rank[groups.columns].repeat(groups.lengths)
        is_known = (~is_missing).astype(np.intp)
        known = total(groups.size * is_known)
        known_cost = criterion.cost_of(known, total(groups.sums * is_known))
        found.gain, found.weighted = known_gain(samples, known, known_cost, total(cost * is_known))
        found.varied, found.unknown = total(is_known) > 1, total(groups.size * is_missing)
        allowed = total(large * is_known) > 1
    else:
        impurity = batch.impurity[groups.nodes]
        found.gain = gain_of(total(cost), impurity, samples, rules.tolerance(impurity), rules)
        allowed = (groups.lengths > 1) & np.logical_and.reduceat(large, found.low)
    found.cuts = allowed.astype(np.intp)
    if rules.by_ratio:
        found.split_entropy = (criterion.xlogx(samples) - total(criterion.xlogx(groups.size))) / samples


def _find_subsets(found: Found, groups: Groups, batch: Batch, rules: Rules) -> None:
    found.goes_left = np.zeros(len(groups.ranks), dtype=np.bool_)
    if len(rules.subset_orders) == 1:
        _try_order(found, groups, np.arange(len(groups.nodes)), rules.subset_orders[0], batch, rules)
    else:
        [long] = (groups.lengths > MOST_CATEGORIES_TRIED_IN_FULL).nonzero()
        for label in rules.subset_orders if len(long) else ():
            _try_order(found, groups, long, label, batch, rules)
        for length in set(groups.lengths.tolist()) & set(range(2, MOST_CATEGORIES_TRIED_IN_FULL + 1)):
            [segments] = (groups.lengths == length).nonzero()
            at_once = max(_MOST_CELLS // (len(rules.classes) << length), 1)
            for first in range(0, len(segments), at_once):
                _try_all(found, groups, segments[first : first + at_once], length, batch, rules)
    # The side that holds the first category goes left.
    found.goes_left = found.goes_left == found.goes_left[found.low].repeat(groups.lengths)


def _try_order(found: Found, groups: Groups, segments: Ints, label: int, batch: Batch, rules: Rules) -> None:
    lengths, impurity = groups.lengths[segments], batch.impurity[groups.nodes[segments]]
    members = ranges(found.low[segments], lengths)
    share = groups.sums[label][members] / groups.size[members]
    if not rules.classes:
        share /= np.sqrt(impurity).repeat(lengths)
    # Rounded, so that equal shares keep their order whatever order their rows were summed in.
    members = members[np.lexsort((share.round(12), segments.repeat(lengths)))]
    ladder = GroupLadder(batch, groups.pick(members, segments))
    best, rungs = Cuts(ladder, batch, rules, of_numbers=False).best()
    goes_left = np.arange(len(members)) <= rungs.repeat(lengths)
    _keep_better(found, best, segments, members, goes_left, rules.tolerance(impurity))


@cache
def all_subsets(categories: int) -> Bools:
    """Each way to part this many categories in two, a row each, with the first on the left."""
    counter = np.arange(2 ** (categories - 1) - 1) * 2 + 1
    return np.asarray(counter[:, np.newaxis] >> np.arange(categories) & 1, dtype=np.bool_)


def _try_all(found: Found, groups: Groups, segments: Ints, length: int, batch: Batch, rules: Rules) -> None:
    members = found.low[segments, np.newaxis] + np.arange(length)
    subsets = all_subsets(length)
    sums = (groups.sums[:, members] @ subsets.T.astype(np.float64)).astype(groups.sums.dtype)
    sums = sums.reshape(len(sums), -1)
    nodes, runs = groups.nodes[segments], Runs(np.full(len(segments), len(subsets)))
    ladder = ListedLadder(batch, nodes, groups.columns[segments], runs, sums.sum(axis=0), sums)
    best, rungs = Cuts(ladder, batch, rules, of_numbers=False).best()
    goes_left = subsets[rungs - runs.starts].ravel()
    _keep_better(found, best, segments, members.ravel(), goes_left, rules.tolerance(batch.impurity[nodes]))


def _keep_better(
    found: Found, best: Found, segments: Ints, members: Ints, goes_left: Bools, slack: Floats
) -> None:
    assert found.goes_left is not None
    better = (best.cuts > 0) & ((found.cuts[segments] == 0) | (best.score > found.score[segments] + slack))
    improved = segments[better]
    for name in ("gain", "split_entropy", "ties"):
        if (figures := getattr(found, name)) is not None:
            figures[improved] = getattr(best, name)[better]
    found.cuts[segments] += best.cuts
    moved = better.repeat((found.high - found.low)[segments])
    found.goes_left[members[moved]] = goes_left[moved]
