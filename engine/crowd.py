"""Rows standing at many nodes at once, and how they pass on to the children, in growing or predicting."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treestep.engine.table import Floats, Ints

# What a row gets in place of a branch: its category has none, or it goes down all of them.
STOPS = -1
SHARED = -2
# Each entry's branch. Booleans will do where all take one of two.
Branches = NDArray[Any]
# With this many entries a node, finding where each starts is quicker than counting them.
_ENTRIES_TO_BISECT = 300


def edges_of(sizes: Ints) -> Ints:
    """Where each of some runs starts, end to end, and then where the last one ends."""
    edges = np.zeros(len(sizes) + 1, dtype=np.intp)
    np.add.accumulate(sizes, out=edges[1:])
    return edges


def starts_of(sizes: Ints) -> Ints:
    starts: Ints = np.add.accumulate(sizes) - sizes
    return starts


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The positions in several ranges, end to end."""
    positions = (starts - starts_of(sizes)).repeat(sizes)
    positions += np.arange(len(positions))
    return positions


class Crowd:
    """Entries grouped by node. An entry is a row, or the part of it that reaches a node."""

    __slots__ = ("owner", "rows", "sizes", "starts", "target", "weights")

    def __init__(self, rows: Ints, weights: Floats | None, sizes: Ints, target: NDArray[Any]) -> None:
        self.rows = rows
        # None means one each.
        self.weights = weights
        # Each entry's class, or the number to fit.
        self.target = target
        # How many entries each node has, where they start, and each entry's node.
        self.sizes = sizes
        self.starts = starts_of(sizes)
        self.owner: Ints = np.arange(len(sizes)).repeat(sizes)

    def entries_of(self, nodes: Ints) -> Ints | slice:
        """The entries of these nodes, which must rise or all be the same one."""
        if len(nodes) and (last := nodes.item(-1)) - (first := nodes.item(0)) == len(nodes) - 1:
            return slice(self.starts.item(first), self.starts.item(last) + self.sizes.item(last))
        return ranges(self.starts[nodes], self.sizes[nodes])

    def select(self, nodes: Ints) -> "Crowd":
        return self.pick(self.entries_of(nodes), self.sizes[nodes])

    def pick(self, entries: Ints | slice, sizes: Ints) -> "Crowd":
        weights = None if self.weights is None else self.weights[entries]
        return Crowd(self.rows[entries], weights, sizes, self.target[entries])

    def at_one_node(self, entries: Ints) -> "Crowd":
        return self.pick(entries, np.array([len(entries)]))

    @staticmethod
    def join(crowds: Sequence["Crowd"]) -> "Crowd":
        weights = None
        if any(crowd.weights is not None for crowd in crowds):
            weights = np.concatenate(
                [np.ones(len(c.rows)) if c.weights is None else c.weights for c in crowds]
            )
        return Crowd(
            np.concatenate([crowd.rows for crowd in crowds]),
            weights,
            np.concatenate([crowd.sizes for crowd in crowds]),
            np.concatenate([crowd.target for crowd in crowds]),
        )


def pass_on(
    owner: Ints, weights: Floats | None, branches: Branches, edges: Ints, shares: Floats | None = None
) -> tuple[Ints | None, Ints, Floats | None]:
    """The entries that go on (None for all), with each one's child and weight there.

    Node n's children are those from `edges[n]` to `edges[n + 1]`. A shared entry goes to every child by
    `shares`: by default the child's part of the other entries' weight.
    """
    child = edges.take(owner)
    child += branches
    if branches.dtype.kind == "b" or not np.count_nonzero(branches < 0):
        return None, child, weights
    [shared], [entries] = (branches == SHARED).nonzero(), (branches >= 0).nonzero()
    child, kept = child[entries], None if weights is None else weights[entries]
    if not len(shared):
        return entries, child, kept
    if shares is None:
        shares = _known_shares(np.bincount(child, kept, edges.item(-1)), edges)
    [takers] = (shares > 0).nonzero()
    first_taker, node = takers.searchsorted(edges), owner[shared]
    copies = first_taker[node + 1] - first_taker[node]
    shared, to_child = shared.repeat(copies), takers[ranges(first_taker[node], copies)]
    parts = shares[to_child] if weights is None else shares[to_child] * weights[shared]
    return (
        np.concatenate([entries, shared]),
        np.concatenate([child, to_child]),
        np.concatenate([np.ones(len(entries)) if kept is None else kept, parts]),
    )


def _known_shares(known: NDArray[Any], edges: Ints) -> Floats:
    widths = edges[1:] - edges[:-1]
    total = np.add.reduceat(known, edges[:-1]).repeat(widths)
    shares: Floats = 1 / widths.repeat(widths)
    np.divide(known, total, out=shares, where=total > 0)
    return shares


def by_node(nodes: Ints, count: int) -> tuple[Ints, Ints]:
    """The stable order that groups entries by their nodes, and each node's number of entries."""
    # Sixteen bits or fewer get NumPy's radix sort.
    order = nodes.astype(np.min_scalar_type(count)).argsort(kind="stable")
    if len(nodes) < _ENTRIES_TO_BISECT * count:
        return order, np.bincount(nodes, minlength=count)
    return order, np.diff(nodes.searchsorted(np.arange(count + 1), sorter=order))


def divide(crowd: Crowd, branches: Branches, widths: Ints, shares: Floats | None = None) -> Crowd:
    """The crowd at the children, of which each node has `widths`. Entries that stop are left behind."""
    if branches.dtype.kind == "b":
        entries, child, weights = None, crowd.owner + crowd.owner, crowd.weights
        child += branches
        order, sizes = by_node(child, 2 * len(widths))
    else:
        edges = edges_of(widths)
        entries, child, weights = pass_on(crowd.owner, crowd.weights, branches, edges, shares)
        order, sizes = by_node(child, edges.item(-1))
    source = order if entries is None else entries.take(order)
    return Crowd(
        crowd.rows.take(source), None if weights is None else weights.take(order), sizes, crowd.target[source]
    )
