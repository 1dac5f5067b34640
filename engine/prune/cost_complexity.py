"""Cost-complexity pruning: cut the weakest link again and again, and choose α by cross-validation."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import ROUND_CEILING, Context
from itertools import count, pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from treestep.engine.crowd import Crowd
from treestep.engine.grove import Grown
from treestep.engine.grower import Grower
from treestep.engine.nodes import Node, Verdict
from treestep.engine.parts import fold_weights
from treestep.engine.prune.bottom_up import held_out_losses
from treestep.engine.prune.pessimistic import collapse
from treestep.engine.prune.shears import Price, Shears
from treestep.engine.rules import TIE
from treestep.engine.table import Floats
from treestep.engine.trace import Trace
from treestep.engine.tree import Tree


class Link(NamedTuple):
    """A node that becomes a leaf at `alpha`, with the tree's leaves and total R after that."""

    node: int
    alpha: float
    leaves: int
    impurity: float


class Validation(NamedTuple):
    """Each α that gives another tree, from 0, with its cross-validated error rate or mean squared error."""

    folds: int
    alphas: list[float]
    errors: list[float]


class Pruning(NamedTuple):
    # In force: as given, or a short one that gives the chosen tree.
    alpha: float
    # The tree before any cut, then every link down to the root, whether it was cut or not.
    leaves: int
    impurity: float
    path: list[Link]
    validation: Validation | None


class _Subtrees:
    """A sum over the leaves below each node, kept up to date as links are cut."""

    def __init__(
        self, nodes: list[Node], tree: Tree, as_leaf: Floats, as_split: Floats | None = None
    ) -> None:
        self._nodes, self.as_leaf, self.below = nodes, as_leaf, as_leaf.copy()
        for node in tree.bottom_up():
            self.below[node] = self.below[tree.children[node]].sum() + (
                0 if as_split is None else as_split[node]
            )

    def cut(self, node: int) -> list[int]:
        """Gives the node and its ancestors, whose sums changed."""
        changed = [node]
        while (parent := self._nodes[changed[-1]].parent) is not None:
            changed.append(parent)
        self.below[changed] += self.as_leaf[node] - self.below[node]
        return changed


def _risk(trace: Trace, node: int) -> float:
    return trace.nodes[node].samples / trace.nodes[0].samples * trace.nodes[node].impurity


def weakest_links(trace: Trace, tree: Tree) -> Iterator[Link]:
    """The whole path. Of links that tie, the one nearest the root (then leftmost) goes first."""
    nodes, order = trace.nodes, tree.nodes()
    risk = _Subtrees(nodes, tree, np.array([_risk(trace, node.id) for node in nodes]))
    leaves = _Subtrees(nodes, tree, np.ones(len(nodes)))
    splits = np.array([node for node in order if node in tree.children], dtype=np.intp)
    place = np.zeros(len(nodes), dtype=np.intp)
    place[splits] = np.arange(len(splits))
    # In this order a node's subtree is a run, so its links leave together.
    is_split = np.zeros(len(nodes))
    span = _Subtrees(nodes, tree, is_split, is_split + 1).below.astype(np.intp)
    alphas, slack, floor = np.zeros(len(splits)), TIE * nodes[0].impurity, 0.0
    changed = splits
    while leaves.below[tree.root] > 1:
        alphas[place[changed]] = (risk.as_leaf[changed] - risk.below[changed]) / (leaves.below[changed] - 1)
        weakest = int((alphas <= alphas.min() + slack).argmax())
        node = int(splits[weakest])
        floor = float(alphas[weakest]) if alphas[weakest] > floor + slack else floor
        alphas[weakest : weakest + span[node]] = np.inf
        risk.cut(node)
        changed = np.array(leaves.cut(node)[1:], dtype=np.intp)
        yield Link(node, floor, int(leaves.below[tree.root]), float(risk.below[tree.root]))


def short_alphas(path: list[Link]) -> dict[float, float]:
    """For each α of the path, a positive one with few digits that gives the same tree when it is typed."""

    def shortest(low: float, high: float) -> float:
        # A link's α that is 0.05 on paper may be a little above it.
        least = low * (1 - TIE / 2) if low else min(high / 4, 1e-3)
        rounded = (float(Context(digits, ROUND_CEILING).create_decimal(repr(least))) for digits in count(2))
        return next(alpha for alpha in rounded if alpha <= (low + high) / 2)

    alphas = dict.fromkeys(link.alpha for link in path)
    return {low: shortest(low, high) for low, high in pairwise([*alphas, inf])}


def prune(shears: Shears) -> None:
    trace, tree = shears.trace, shears.tree
    path = list(weakest_links(trace, tree))
    alpha, validation = trace.settings.alpha, None
    if isinstance(alpha, str):
        validation = _cross_validate(trace, path)
        lowest = min(validation.errors) * (1 + TIE)
        # Of equally good trees, the smallest.
        best = max(
            a for a, error in zip(validation.alphas, validation.errors, strict=True) if error <= lowest
        )
        alpha = best and short_alphas(path)[best]
    leaves = tree.leaves()
    trace.pruning = Pruning(alpha, len(leaves), sum(_risk(trace, leaf) for leaf in leaves), path, validation)

    def price(node: int) -> Price:
        return trace.nodes[node].samples, trace.nodes[node].impurity, _risk(trace, node)

    for link in path:
        cut = alpha > 0 and link.alpha <= alpha + TIE * trace.nodes[0].impurity
        as_leaf, as_subtree = shears.compare(link.node, price)
        shears.rule(
            link.node,
            Verdict("cost_complexity", "pruned" if cut else "kept", as_leaf, as_subtree, alpha=link.alpha),
        )
        if not cut:
            break


def _cross_validate(trace: Trace, path: list[Link]) -> Validation:
    """Grow a tree without each fold, and score it on that fold in the middle of each α's range."""
    alphas = np.unique([0.0, *(link.alpha for link in path)])
    table, rows = trace.table, trace.rules.training
    folds = fold_weights(table, rows, trace.settings)
    if not path or len(folds) < 2:
        return Validation(len(folds), [0.0], [0.0])
    middles = np.append(np.sqrt(alphas[:-1]) * np.sqrt(alphas[1:]), np.inf)
    members = []
    for held in folds:
        left = (1 if table.weights is None else table.weights) - held
        own = table if table.weights is None else replace(table, weights=left)
        members.append(trace.rules.for_member(own, rows[left[rows] > 0]))
    loss = np.zeros(len(alphas))
    grove = Grower(trace.rules).grow(Crowd.join([member.root_crowd for member in members]))
    for fold, (member, held) in enumerate(zip(members, folds, strict=True)):
        shears = Shears(Trace(member, trace.parts, Grown(grove, fold)))
        if trace.rules.is_c45:
            collapse(shears)
        reaching, ending = held_out_losses(shears.trace, shears.tree, np.flatnonzero(held), held)
        losses = _Subtrees(shears.trace.nodes, shears.tree, reaching.loss, ending.loss)
        cut_at, after = [], [losses.below[shears.tree.root]]
        for link in weakest_links(shears.trace, shears.tree):
            losses.cut(link.node)
            cut_at.append(link.alpha)
            after.append(losses.below[shears.tree.root])
        loss += np.array(after)[np.searchsorted(cut_at, middles, side="right") * (middles > 0)]
    return Validation(len(folds), alphas.tolist(), (np.maximum(loss, 0) / trace.nodes[0].samples).tolist())
