"""Sends rows down a tree: to find a node's rows, to predict, and to explain a prediction."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from treestep.engine.crowd import SHARED, Crowd, divide
from treestep.engine.nodes import Node
from treestep.engine.questions import ask
from treestep.engine.signposts import larger_side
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


def larger_child(trace: "Trace", node: Node) -> int:
    """The branch of a number that is missing only at prediction."""
    return int(larger_side(trace.rules, *(trace.nodes[child].samples for child in node.children[:2])))


def reach(
    trace: "Trace", columns: Sequence[Column], tree: Tree | None = None, rows: Ints | None = None
) -> dict[int, Rows]:
    """The rows (all by default) at each node of a tree (the finished one by default), and their shares."""
    posts, rows = trace.signposts(tree), np.arange(len(columns[0].values)) if rows is None else rows
    crowd = posts.gather(posts.visits(columns, rows), rows, rows)
    index, weights = rows_of(crowd)
    stretches = map(slice, crowd.starts.tolist(), (crowd.starts + crowd.sizes).tolist())
    found = dict(zip(posts.ids.tolist(), stretches, strict=True))
    return {node: Rows(index[found[node]], weights[found[node]]) for node in (tree or trace.tree).nodes()}


def node_crowd(trace: "Trace", node: int) -> Crowd:
    """A node's training rows, with their weights and targets."""
    crowd, is_c45 = trace.root_crowd, trace.rules.is_c45
    for parent, child in pairwise(trace.lineage(node)):
        assert parent.split
        unplaced = SHARED if is_c45 else larger_child(trace, parent)
        branches = ask(crowd, [parent.split.question], trace.table.features, unplaced)
        if is_c45:
            shares = np.array([trace.nodes[each].samples for each in parent.children]) / (parent.samples or 1)
            crowd = divide(crowd, branches, np.array([len(shares)]), shares).select(np.array([child.branch]))
        else:
            crowd = crowd.at_one_node(np.flatnonzero(branches == child.branch))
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
    posts = trace.signposts(tree)
    ended = posts.endings(columns, np.arange(len(columns[0].values)) if rows is None else rows)
    shares = np.ones(len(ended.nodes)) if ended.weights is None else ended.weights
    return Landing(ended.positions, posts.ids[ended.nodes], shares)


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
