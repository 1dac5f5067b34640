"""The best split on a category column: a branch for each value, or the best two subsets.

Subsets: for two classes or a numeric target, the categories are ordered by their share of the last class
(or their mean), and the first best cut of that order wins. For more classes every subset is tried, up to
`MOST_CATEGORIES_TRIED_IN_FULL` at the node: the first category stays left, the others join it as the bits
of a rising counter, and the first best wins. Beyond that, each class's share gives an order in turn.
"""

from functools import cache

import numpy as np

from treestep.engine.batch import Batch
from treestep.engine.crowd import ranges
from treestep.engine.cuts import NO_MISSING, Cuts, Found, gain_figures, known_gain
from treestep.engine.groups import Groups, count_groups
from treestep.engine.ladders import GroupLadder, ListedLadder
from treestep.engine.rules import Rules
from treestep.engine.table import Bools, Floats, Ints

MOST_CATEGORIES_TRIED_IN_FULL = 12
_MOST_CELLS = 2**20


def best_categories(batch: Batch, columns: Ints, rules: Rules) -> Found:
    groups = count_groups(batch, columns, rules)
    segments = len(groups.nodes)
    found = Found(
        gain=np.zeros(segments),
        weighted=np.zeros(segments),
        split_entropy=np.zeros(segments),
        cuts=np.zeros(segments, dtype=np.intp),
        ties=np.zeros(segments, dtype=np.intp),
        varied=groups.lengths > 1,
        low=groups.starts,
        high=groups.starts + groups.lengths,
        missing=np.full(segments, NO_MISSING),
        ranks=groups.ranks,
    )
    if rules.settings.branches == "binary":
        _find_subsets(found, groups, batch, rules)
    else:
        is_missing = groups.ranks == rules.coding.missing_rank[columns].repeat(len(batch))[groups.segment]
        _score_multiway(found, groups, is_missing, batch, rules)
    return found


def _score_multiway(found: Found, groups: Groups, is_missing: Bools, batch: Batch, rules: Rules) -> None:
    def total(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, groups.starts, axis=-1)

    criterion, samples = rules.criterion, batch.samples[groups.nodes]
    cost = criterion.cost_of(groups.size, groups.sums)
    large = groups.size >= rules.least(rules.settings.min_samples_leaf)
    if rules.is_c45:
        is_known = (~is_missing).astype(np.intp)
        known = total(groups.size * is_known)
        known_cost = criterion.cost_of(known, total(groups.sums * is_known))
        found.gain, found.weighted = known_gain(
            batch, groups.nodes, known, known_cost, total(cost * is_known)
        )
        found.varied, found.unknown = total(is_known) > 1, total(groups.size * is_missing)
        allowed = total(large * is_known) > 1
    else:
        found.gain, found.weighted = gain_figures(batch, groups.nodes, total(cost), rules)
        allowed = found.varied & np.logical_and.reduceat(large, groups.starts)
    found.cuts = allowed.astype(np.intp)
    if rules.by_ratio:
        found.split_entropy = (criterion.xlogx(samples) - total(criterion.xlogx(groups.size))) / samples


def _find_subsets(found: Found, groups: Groups, batch: Batch, rules: Rules) -> None:
    found.goes_left = np.zeros(len(groups.ranks), dtype=np.bool_)
    if len(rules.classes) <= 2:
        _try_order(found, groups, np.arange(len(groups.nodes)), -1, batch, rules)
    else:
        for length in np.unique(groups.lengths[found.varied]).tolist():
            segments = np.flatnonzero(groups.lengths == length)
            if length > MOST_CATEGORIES_TRIED_IN_FULL:
                for label in range(len(rules.classes)):
                    _try_order(found, groups, segments, label, batch, rules)
                continue
            at_once = max(_MOST_CELLS // (len(rules.classes) << length), 1)
            for first in range(0, len(segments), at_once):
                _try_all(found, groups, segments[first : first + at_once], length, batch, rules)
    # The side that holds the first category goes left.
    found.goes_left = found.goes_left == found.goes_left[groups.starts].repeat(groups.lengths)


def _try_order(found: Found, groups: Groups, segments: Ints, label: int, batch: Batch, rules: Rules) -> None:
    members = ranges(groups.starts[segments], groups.lengths[segments])
    share = groups.sums[label, members] / groups.size[members]
    # Rounded, so that equal shares keep their order whatever order their rows were summed in.
    scale = 1.0 if rules.classes else np.sqrt(batch.impurity)[groups.nodes[groups.segment[members]]]
    members = members[np.lexsort(((share / scale).round(12), groups.segment[members]))]
    ladder = GroupLadder(batch, groups.pick(members, segments))
    best, rungs = Cuts(ladder, batch, rules).best()
    goes_left = np.arange(len(members)) <= rungs.repeat(ladder.lengths)
    _keep_better(
        found, best, segments, members, goes_left, rules.tolerance(batch.impurity)[ladder.nodes], rules
    )


@cache
def all_subsets(categories: int) -> Bools:
    """Each way to part this many categories in two, a row each, with the first on the left."""
    counter = np.arange(2 ** (categories - 1) - 1) * 2 + 1
    return np.asarray(counter[:, np.newaxis] >> np.arange(categories) & 1, dtype=np.bool_)


def _try_all(found: Found, groups: Groups, segments: Ints, length: int, batch: Batch, rules: Rules) -> None:
    members = groups.starts[segments, np.newaxis] + np.arange(length)
    subsets = all_subsets(length)
    sums = (groups.sums[:, members] @ subsets.T.astype(np.float64)).astype(groups.sums.dtype)
    sums = sums.reshape(len(sums), -1)
    lengths = np.full(len(segments), len(subsets))
    ladder = ListedLadder(batch, groups.nodes[segments], lengths, sums.sum(axis=0), sums)
    best, rungs = Cuts(ladder, batch, rules).best()
    slack = rules.tolerance(batch.impurity)[ladder.nodes]
    _keep_better(found, best, segments, members.ravel(), subsets[rungs - ladder.starts].ravel(), slack, rules)


def _keep_better(
    found: Found, best: Found, segments: Ints, members: Ints, goes_left: Bools, slack: Floats, rules: Rules
) -> None:
    def score(splits: Found, where: Ints | slice) -> Floats:
        value = splits.gain[where] / splits.split_entropy[where] if rules.by_ratio else splits.gain[where]
        return np.where(splits.cuts[where] > 0, value, -np.inf)

    assert found.goes_left is not None
    better = score(best, slice(None)) > score(found, segments) + slack
    for name in ("gain", "weighted", "split_entropy", "ties"):
        getattr(found, name)[segments[better]] = getattr(best, name)[better]
    found.cuts[segments] += best.cuts
    moved = better.repeat((found.high - found.low)[segments])
    found.goes_left[members[moved]] = goes_left[moved]
