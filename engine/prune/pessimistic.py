"""C4.5's pruning: collapse what saves no errors, then judge each branch by its estimated errors."""

from collections import deque
from functools import cache

from treestep.engine import c45
from treestep.engine.nodes import Verdict
from treestep.engine.prune.raising import Raised, Stands
from treestep.engine.prune.shears import Price, Shears, side


def collapse(shears: Shears) -> None:
    trace, tree = shears.trace, shears.tree
    errors = list(map(trace.errors, range(len(trace.nodes))))
    below = errors.copy()
    for node in tree.bottom_up():
        below[node] = sum([below[child] for child in tree.children[node]])

    def price(node: int) -> Price:
        return trace.nodes[node].samples, errors[node], errors[node]

    for node in tree.nodes():
        if node in tree.children and below[node] >= errors[node] - c45.COLLAPSE_SLACK:
            shears.rule(node, Verdict("collapse", "pruned", *shears.compare(node, price)))


def prune(shears: Shears) -> None:
    trace, tree = shears.trace, shears.tree
    stands = Stands(trace, tree)

    @cache
    def estimate(samples: float, majority: float) -> Price:
        errors = max(samples - majority, 0)
        return samples, errors, c45.estimated_errors(samples, errors, trace.settings.confidence)

    @cache
    def price(node: int) -> Price:
        return estimate(trace.nodes[node].samples, max(trace.nodes[node].counts))

    waiting = deque(tree.bottom_up())
    while waiting:
        node = waiting.popleft()
        as_leaf, as_subtree = shears.compare(node, price)
        weights = [trace.nodes[child].samples for child in tree.children[node]]
        least = max(weights) - c45.TOLERANCE
        heaviest = [child for child, own in zip(tree.children[node], weights, strict=True) if own >= least][
            -1
        ]
        raised, as_heaviest = None, as_leaf
        if heaviest in tree.children:
            raised = Raised(shears, node, heaviest, stands)
            as_heaviest = side(estimate(*leaf) for leaf in raised.leaves())
        slack = c45.PRUNING_SLACK + c45.TOLERANCE
        sides = (as_leaf, as_subtree, heaviest, as_heaviest)
        if as_leaf.cost <= min(as_subtree.cost, as_heaviest.cost) + slack:
            shears.rule(node, Verdict("pessimistic", "pruned", *sides))
        elif raised and as_heaviest.cost <= as_subtree.cost + slack:
            top = shears.rule(node, Verdict("pessimistic", "raised", *sides), raised.adopt())
            waiting.extendleft(reversed(tree.bottom_up(top)))
        else:
            shears.rule(node, Verdict("pessimistic", "kept", *sides))
