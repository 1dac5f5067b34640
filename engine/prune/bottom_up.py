"""Pruning that makes a leaf, from the bottom up, wherever that costs no more."""

from typing import NamedTuple

import numpy as np

from treestep.engine.nodes import Verdict
from treestep.engine.prune.shears import Price, Shears, side
from treestep.engine.rules import TIE
from treestep.engine.table import Floats, Ints, Part
from treestep.engine.trace import Trace
from treestep.engine.tree import Tree


class Losses(NamedTuple):
    """For each node: the weight of some rows, and the loss on them if the node answers."""

    weight: Floats
    loss: Floats


def held_out_losses(trace: Trace, tree: Tree, rows: Ints, weights: Floats | None) -> tuple[Losses, Losses]:
    """On the rows that reach each node, and on those that end at it. `weights` are by the table's rows."""
    table, posts = trace.table, trace.signposts(tree)
    visits = posts.visits(table.features, rows, None if weights is None else weights[rows])
    nodes, count = posts.ids[visits.nodes], len(trace.nodes)
    miss = table.target.values[rows[visits.positions]] - trace.node_values[nodes]
    weight = np.ones(len(miss)) if visits.weights is None else visits.weights
    loss = weight * (miss != 0 if trace.classes else np.square(miss))
    reaching, ending = (
        Losses(*(np.bincount(nodes[at], figure[at], count).astype(np.float64) for figure in (weight, loss)))
        for at in (slice(None), visits.ended)
    )
    return reaching, ending


def _judge(verdict: Verdict) -> Verdict:
    no_worse = verdict.as_leaf.cost <= verdict.as_subtree.cost * (1 + TIE)
    return verdict._replace(outcome="pruned") if no_worse else verdict


def reduced_error(shears: Shears) -> None:
    trace, tree = shears.trace, shears.tree
    reaching, ending = held_out_losses(trace, tree, trace.part_rows(Part.VALIDATION), trace.table.weights)

    def price(node: int, losses: Losses) -> Price:
        while node >= len(losses.loss):
            node = trace.nodes[node].replaces or 0
        return losses.weight.item(node), losses.loss.item(node), losses.loss.item(node)

    for node in tree.bottom_up():
        # A row whose category has no branch is answered by the split node itself.
        prices = [
            price(below, ending if below in tree.children else reaching)
            for below in tree.nodes(node)
            if below not in tree.children or ending.weight[below]
        ]
        shears.rule(
            node, _judge(Verdict("reduced_error", "kept", side([price(node, reaching)]), side(prices)))
        )


def penalty(shears: Shears) -> None:
    trace = shears.trace

    def price(node: int) -> Price:
        errors = trace.errors(node)
        return trace.nodes[node].samples, errors, errors + trace.settings.leaf_penalty

    for node in shears.tree.bottom_up():
        shears.rule(node, _judge(Verdict("penalty", "kept", *shears.compare(node, price))))
