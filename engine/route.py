"""Sends rows down a tree: to find a node's rows, to predict, and to explain a prediction."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from treestep.engine.crowd import SHARED, STOPS, Crowd, answer, divide
from treestep.engine.nodes import Node
from treestep.engine.table import Column, Floats, Ints
from treestep.engine.tree import Tree

if TYPE_CHECKING:
    from treestep.engine.trace import Trace


class Rows(NamedTuple):
    """Positions in a table, and how much of each row's weight is there."""

    index: Ints  # type: ignore[assignment]
    weights: Floats


def rows_of(crowd: Crowd) -> Rows:
    return Rows(crowd.rows, np.ones(len(crowd.rows)) if crowd.weights is None else crowd.weights)


def crowd_of(rows: Ints, weights: Floats | None = None) -> Crowd:
    """These rows, standing at one node."""
    return Crowd(rows, weights, np.array([len(rows)]))


def larger_child(trace: "Trace", node: Node) -> int:
    """The branch of a number that is missing only at prediction: the right one on a tie."""
    left, right = (trace.nodes[child].samples for child in node.children[:2])
    return int(right >= trace.rules.least(left))


def _answer(trace: "Trace", nodes: Sequence[Node], crowd: Crowd, columns: Sequence[Column]) -> Ints:
    questions = [node.split.question for node in nodes if node.split]
    unplaced = [SHARED if trace.rules.is_c45 else larger_child(trace, node) for node in nodes]
    return answer(crowd, questions, columns, unplaced)


def _send_on(trace: "Trace", nodes: Sequence[Node], crowd: Crowd, branches: Ints) -> Crowd:
    shares = None
    if trace.rules.is_c45:
        shares = np.array(
            [trace.nodes[c].samples / (node.samples or 1) for node in nodes for c in node.children]
        )
    return divide(crowd, branches, np.array([len(node.children) for node in nodes]), shares)


class Level(NamedTuple):
    """The rows at the nodes of one depth, and the entries that go no further."""

    nodes: list[int]
    crowd: Crowd
    ended: Ints


def descend(trace: "Trace", tree: Tree, columns: Sequence[Column], crowd: Crowd) -> Iterator[Level]:
    """Follow rows from the root, a level at a time. Nodes below one that no row reaches are left out."""
    ids = [tree.root]
    while True:
        goes_on = np.array([node in tree.children for node in ids]) & (crowd.sizes > 0)
        ended, asking = crowd.entries_of(np.flatnonzero(~goes_on)), np.flatnonzero(goes_on)
        if not len(asking):
            yield Level(ids, crowd, ended)
            return
        nodes, asked = [trace.nodes[ids[position]] for position in asking.tolist()], crowd.select(asking)
        branches = _answer(trace, nodes, asked, columns)
        if (stopped := branches == STOPS).any():
            ended = np.concatenate([ended, crowd.entries_of(asking)[stopped]])
        yield Level(ids, crowd, ended)
        crowd = _send_on(trace, nodes, asked, branches)
        ids = [child for node in nodes for child in tree.children[node.id]]


def reach(
    trace: "Trace", columns: Sequence[Column], tree: Tree | None = None, rows: Ints | None = None
) -> dict[int, Rows]:
    """The rows (all by default) at each node of a tree (the finished one by default), and their shares."""
    tree = tree or trace.tree
    crowd = crowd_of(np.arange(len(columns[0].values)) if rows is None else rows)
    found = dict.fromkeys(tree.nodes(), Rows(np.zeros(0, dtype=np.intp), np.zeros(0)))
    for level in descend(trace, tree, columns, crowd):
        index, weights = rows_of(level.crowd)
        for node, start, size in zip(
            level.nodes, level.crowd.starts.tolist(), level.crowd.sizes.tolist(), strict=True
        ):
            found[node] = Rows(index[start : start + size], weights[start : start + size])
    return found


def node_crowd(trace: "Trace", node: int) -> Crowd:
    """A node's training rows, with their weights and targets."""
    crowd = trace.root_crowd
    lineage = trace.lineage(node)
    for parent, child in pairwise(lineage):
        branches = _answer(trace, [parent], crowd, trace.table.features)
        if trace.rules.is_c45:
            crowd = _send_on(trace, [parent], crowd, branches).select(np.array([child.branch]))
        else:
            entries = np.flatnonzero(branches == child.branch)
            crowd = crowd.pick(entries, np.array([len(entries)]))
    return crowd


def node_rows(trace: "Trace", node: int) -> Rows:
    return rows_of(node_crowd(trace, node))


class Landing(NamedTuple):
    """Where rows end: at a leaf, or at a node with no branch for them. In C4.5 a row may end at several."""

    rows: Ints
    nodes: Ints
    shares: Floats


def land(
    trace: "Trace", columns: Sequence[Column], tree: Tree | None = None, rows: Ints | None = None
) -> Landing:
    """`Landing.rows` counts among `rows`, where those are given."""
    rows = np.arange(len(columns[0].values)) if rows is None else rows
    # Each entry carries its position where a growing crowd carries its target.
    crowd = Crowd(rows, None, np.array([len(rows)]), np.arange(len(rows)))
    parts = []
    for nodes, here, ended in descend(trace, tree or trace.tree, columns, crowd):
        assert here.target is not None
        shares = np.ones(len(ended)) if here.weights is None else here.weights[ended]
        parts.append((here.target[ended], np.repeat(nodes, here.sizes)[ended], shares))
    return Landing(*map(np.concatenate, zip(*parts, strict=True)))


def class_shares(trace: "Trace", node: int) -> Floats:
    """A node's class distribution. An empty node has its nearest ancestor's."""
    found = trace.nodes[node]
    while not found.samples and found.parent is not None:
        found = trace.nodes[found.parent]
    return np.asarray(np.array(found.counts) / found.samples)


def predict(
    trace: "Trace", columns: Sequence[Column], tree: Tree | None = None, rows: Ints | None = None
) -> Floats:
    """Each row's class (by position) or number. `columns` must use the table's own category codes."""
    landing = land(trace, columns, tree, rows)
    count = len(columns[0].values) if rows is None else len(rows)
    predicted = np.empty(count)
    predicted[landing.rows] = trace.node_values[landing.nodes]
    if len(landing.rows) > count:
        # Rows that went down several branches: the leaves' distributions vote by their shares.
        spread = np.bincount(landing.rows)[landing.rows] > 1
        voters, voter = np.unique(landing.rows[spread], return_inverse=True)
        leaves, leaf = np.unique(landing.nodes[spread], return_inverse=True)
        shares = np.array([class_shares(trace, node) for node in leaves.tolist()]).T
        votes = np.array([np.bincount(voter, share[leaf] * landing.shares[spread]) for share in shares]).T
        predicted[voters] = trace.rules.majority(votes.astype(np.float64)).argmax(axis=1)
    return predicted


class Turn(NamedTuple):
    """What one row does at one node."""

    node: int
    # How much of the row is here.
    share: float
    how: Literal[
        "leaf",
        "answered",
        "missing",  # its value is missing, and takes the branch that missing values took in growing
        "larger child",  # its number is missing, as none was in growing
        "shared",  # its value is missing, so it goes down every branch (C4.5)
        "no branch",  # it ends here, with this node's prediction
    ]
    # The nodes that it goes to.
    onward: tuple[int, ...]


def path(trace: "Trace", columns: Sequence[Column], row: int, tree: Tree | None = None) -> list[Turn]:
    """One row's way down, parents first."""
    tree = tree or trace.tree
    shares = {
        node: float(at.weights[0])
        for node, at in reach(trace, columns, tree, np.array([row])).items()
        if len(at.index)
    }
    turns = []
    for node, share in shares.items():
        split = trace.nodes[node].split
        onward = tuple(child for child in tree.children.get(node, ()) if child in shares)
        turn = Turn(node, share, "answered", onward)
        if split is None or node not in tree.children:
            turn = turn._replace(how="leaf")
        elif not onward:
            turn = turn._replace(how="no branch")
        elif np.isnan(columns[split.question.column].values[row]):
            placed = split.question.missing is not None or split.question.groups
            turn = turn._replace(
                how="shared" if trace.rules.is_c45 else "missing" if placed else "larger child"
            )
        turns.append(turn)
    return turns
