"""The way to a node, and the rows that take it. A node keeps no rows, so they are sent down again."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from treestep.engine.builder import write_path, write_question
from treestep.engine.data import ALL_BRANCHES, NodeSamples, partition
from treestep.engine.nodes import Question
from treestep.engine.predict import branches_of
from treestep.engine.splitter import Sweep, sweep_column
from treestep.engine.table import Column, Floats, Ints
from treestep.engine.trace.trace import Trace
from treestep.engine.tree import Tree


class WeightedRows(NamedTuple):
    """Indices into a table, and how much of each row's weight is there."""

    index: Ints  # type: ignore[assignment]
    weights: Floats


class PathStep(NamedTuple):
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


def node_path(trace: Trace, node: int) -> tuple[int, ...]:
    """The branches that lead from the root to a node."""
    return tuple(step.branch for step in trace.lineage(node)[1:])


def write_choice(trace: Trace, node: int, question: Question | None) -> str:
    """The value of `forced` that asks this question at a node, or makes it a leaf."""
    choice = "leaf" if question is None else write_question(question, trace.table.features[question.column])
    return f"{write_path(node_path(trace, node))}:{choice}"


def node_samples(trace: Trace, node: int) -> NodeSamples:
    """A node's training rows, with their weights and targets."""
    samples, shares_missing = trace.context.root_samples, trace.algorithm.shares_missing
    for parent, child in pairwise(trace.lineage(node)):
        assert parent.split
        if_missing = ALL_BRANCHES if shares_missing else trace.larger_child(parent)
        branches = branches_of(samples, [parent.split.question], trace.table.features, if_missing)
        if shares_missing:
            shares = np.array([trace.nodes[each].samples for each in parent.children]) / (parent.samples or 1)
            children = partition(samples, branches, np.array([len(shares)]), shares)
            samples = children.select(np.array([child.branch]))
        else:
            samples = samples.at_one_node(np.flatnonzero(branches == child.branch))
    return samples


def rows_of(samples: NodeSamples) -> WeightedRows:
    weights = np.ones(len(samples.rows)) if samples.weights is None else samples.weights
    return WeightedRows(samples.rows, weights)


def node_rows(trace: Trace, node: int) -> WeightedRows:
    return rows_of(node_samples(trace, node))


def sweep(trace: Trace, node: int, column: int) -> Sweep:
    """Every valid way to split a node on one column."""
    samples, candidate = node_samples(trace, node), trace.candidate(node, column)
    return sweep_column(trace.arrays.splitter, samples, column, candidate)


def rows_by_node(
    trace: Trace, columns: Sequence[Column], tree: Tree | None = None, rows: Ints | None = None
) -> dict[int, WeightedRows]:
    """The rows (all by default) at each node of a tree (the finished one by default), and their shares."""
    predictor, rows = trace.predictor(tree), np.arange(len(columns[0].values)) if rows is None else rows
    samples = predictor.node_samples(predictor.decision_path(columns, rows), rows, rows)
    index, weights = rows_of(samples)
    slices = map(slice, samples.starts.tolist(), (samples.starts + samples.sizes).tolist())
    own = dict(zip(predictor.ids.tolist(), slices, strict=True))
    return {node: WeightedRows(index[own[node]], weights[own[node]]) for node in (tree or trace.tree).nodes()}


def decision_path(
    trace: Trace, columns: Sequence[Column], row: int, tree: Tree | None = None
) -> list[PathStep]:
    """One row's way down, parents first."""
    tree = tree or trace.tree
    reached = rows_by_node(trace, columns, tree, np.array([row]))
    shares = {node: float(at.weights[0]) for node, at in reached.items() if len(at.index)}
    path = []
    for node, share in shares.items():
        split = trace.nodes[node].split
        onward = tuple(child for child in tree.children.get(node, ()) if child in shares)
        step = PathStep(node, share, "answered", onward)
        if split is None or node not in tree.children:
            step = step._replace(how="leaf")
        elif not onward:
            step = step._replace(how="no branch")
        elif np.isnan(columns[split.question.column].values[row]):
            has_branch = split.question.missing is not None or split.question.groups
            step = step._replace(how="missing" if has_branch else "larger child")
            if trace.algorithm.shares_missing:
                step = step._replace(how="shared")
        path.append(step)
    return path
