"""Rows standing at many nodes at once, and how questions send them on. Growing and predicting share this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treestep.engine.nodes import MISSING, Question
from treestep.engine.table import Column, Floats, Ints

# What a row gets in place of a branch: its category has none, or it goes down all of them.
STOPS = -1
SHARED = -2


def starts_of(sizes: Ints) -> Ints:
    starts: Ints = sizes.cumsum() - sizes
    return starts


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The positions in several ranges, end to end."""
    positions = (starts - starts_of(sizes)).repeat(sizes)
    positions += np.arange(len(positions))
    return positions


@dataclass(frozen=True, eq=False)
class Crowd:
    """Entries grouped by node. An entry is a row, or the part of it that reaches a node."""

    rows: Ints
    # None means one each.
    weights: Floats | None
    # How many entries each node has.
    sizes: Ints
    # Each entry's class, or the number to fit. None where rows only look for their leaves.
    target: NDArray[Any] | None = None

    @cached_property
    def starts(self) -> Ints:
        return starts_of(self.sizes)

    @cached_property
    def owner(self) -> Ints:
        """Each entry's node."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    def entries_of(self, nodes: Ints) -> Ints:
        return ranges(self.starts[nodes], self.sizes[nodes])

    def select(self, nodes: Ints) -> "Crowd":
        """The entries of some nodes, in rising order, or of one node several times."""
        if len(nodes) and nodes[-1] - nodes[0] == len(nodes) - 1:
            first, last = nodes[0], nodes[-1]
            return self.pick(
                slice(self.starts[first], self.starts[last] + self.sizes[last]), self.sizes[nodes]
            )
        return self.pick(self.entries_of(nodes), self.sizes[nodes])

    def pick(self, entries: Ints | slice, sizes: Ints) -> "Crowd":
        weights = None if self.weights is None else self.weights[entries]
        return Crowd(
            self.rows[entries], weights, sizes, None if self.target is None else self.target[entries]
        )

    @staticmethod
    def join(crowds: Sequence["Crowd"]) -> "Crowd":
        weights = [crowd.weights for crowd in crowds if crowd.weights is not None]
        if weights:
            weights = [np.ones(len(c.rows)) if c.weights is None else c.weights for c in crowds]
        targets = [crowd.target for crowd in crowds if crowd.target is not None]
        return Crowd(
            np.concatenate([crowd.rows for crowd in crowds]),
            np.concatenate(weights) if weights else None,
            np.concatenate([crowd.sizes for crowd in crowds]),
            np.concatenate(targets) if targets else None,
        )


def answer(
    crowd: Crowd,
    questions: Sequence[Question],
    columns: Sequence[Column] | Mapping[int, Column],
    unplaced: Sequence[int],
) -> Ints:
    """Each entry's branch, `STOPS` or `SHARED`, with a question for each node.

    `unplaced` gives each node's answer for a missing value that its question has no place for.
    """
    values = _gather(crowd, [question.column for question in questions], columns)
    is_missing = np.isnan(values)
    thresholds = np.array([np.inf if q.threshold is None else q.threshold for q in questions])
    branches = (values > thresholds.repeat(crowd.sizes)).astype(np.intp)
    if is_missing.any():
        sides = [
            side if q.missing is None else q.missing for q, side in zip(questions, unplaced, strict=True)
        ]
        branches[is_missing] = np.repeat(sides, crowd.sizes)[is_missing]
    if listed := [node for node, question in enumerate(questions) if question.groups]:
        nodes = np.array(listed)
        entries = crowd.entries_of(nodes)
        entries_shared = branches[entries] == SHARED
        codes = np.where(is_missing[entries], MISSING, values[entries]).astype(np.intp)
        found = _answer_categories(codes, crowd.sizes[nodes], [questions[node] for node in listed])
        branches[entries] = np.where(entries_shared, SHARED, found)
    return branches


def _gather(crowd: Crowd, asked: list[int], columns: Sequence[Column] | Mapping[int, Column]) -> Floats:
    """Each entry's value in the column that its node asks about."""
    distinct = set(asked)
    if len(distinct) == 1:
        return columns[asked[0]].values[crowd.rows]
    values = np.empty(len(crowd.rows))
    by_entry = np.array(asked, dtype=np.min_scalar_type(max(distinct))).repeat(crowd.sizes)
    for column in distinct:
        [entries] = (by_entry == column).nonzero()
        values[entries] = columns[column].values[crowd.rows[entries]]
    return values


def _answer_categories(codes: Ints, sizes: Ints, questions: Sequence[Question]) -> Ints:
    # A sorted list of (node, category) pairs, since a full grid could be far larger than the rows.
    width = 2**32
    pairs = [
        (node * width + code, branch)
        for node, question in enumerate(questions)
        for branch, group in enumerate(question.groups)
        for code in group
    ]
    keys, branches = np.array(sorted(pairs)).T
    wanted = (np.arange(len(questions)) * width).repeat(sizes) + codes
    found = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    otherwise = [STOPS if question.groups[-1] else len(question.groups) - 1 for question in questions]
    return np.where(keys.take(found) == wanted, branches.take(found), np.repeat(otherwise, sizes))


def divide(crowd: Crowd, branches: Ints, widths: Ints, shares: Floats | None = None) -> Crowd:
    """The crowd at the children, of which each node has `widths`. Entries that stop are left behind.

    A shared entry goes to every child by `shares`: by default the child's part of the other entries' weight.
    """
    first_child = starts_of(widths)
    child = first_child.repeat(crowd.sizes) + branches
    children = int(widths.sum())
    entries, weights = np.arange(len(child)), crowd.weights
    if len(branches) and branches.min() < 0:
        shared = np.flatnonzero(branches == SHARED)
        entries = np.flatnonzero(branches >= 0)
        child = child[entries]
        weights = None if weights is None else weights[entries]
        if len(shared):
            if shares is None:
                shares = _known_shares(np.bincount(child, weights, children), widths)
            copies, to_child, parts = _share_out(crowd, shared, shares, widths)
            weights = np.concatenate([np.ones(len(entries)) if weights is None else weights, parts])
            entries, child = np.concatenate([entries, copies]), np.concatenate([child, to_child])
    # Sixteen bits or fewer get NumPy's radix sort.
    order = child.astype(np.min_scalar_type(children)).argsort(kind="stable")
    source = entries.take(order)
    return Crowd(
        crowd.rows.take(source),
        None if weights is None else weights.take(order),
        np.bincount(child, minlength=children),
        None if crowd.target is None else crowd.target.take(source),
    )


def _known_shares(known: NDArray[Any], widths: Ints) -> Floats:
    total = np.add.reduceat(known, starts_of(widths)).repeat(widths)
    shares: Floats = 1 / widths.repeat(widths)
    np.divide(known, total, out=shares, where=total > 0)
    return shares


def _share_out(crowd: Crowd, shared: Ints, shares: Floats, widths: Ints) -> tuple[Ints, Ints, Floats]:
    """A copy of each shared entry for each child that has a share: its entry, child and weight."""
    takers = np.flatnonzero(shares > 0)
    per_node = np.bincount(np.arange(len(widths)).repeat(widths)[takers], minlength=len(widths))
    node = crowd.owner[shared]
    copies = shared.repeat(per_node[node])
    child = takers[ranges(starts_of(per_node)[node], per_node[node])]
    return copies, child, shares[child] * (1.0 if crowd.weights is None else crowd.weights[copies])
