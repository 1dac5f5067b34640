"""A tree in the form that rows are sent down, and the walk itself."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from treestep.engine.criteria import Sums
from treestep.engine.crowd import SHARED, STOPS, Crowd, by_node, edges_of, pass_on
from treestep.engine.grove import Grown
from treestep.engine.nodes import Node, Question
from treestep.engine.questions import Cells, Columns, Questions
from treestep.engine.rules import Rules
from treestep.engine.table import Bools, Floats, Ints
from treestep.engine.tree import Tree


def larger_side(rules: Rules, left: Sums | float, right: Sums | float) -> Bools:
    """The branch of a value that a node never met, from its children's weights: the right one on a tie."""
    return np.asarray(right >= rules.least(left))


class Visits(NamedTuple):
    """Entries at the nodes of a `Signposts`."""

    nodes: Ints
    # Among the rows that were sent down.
    positions: Ints
    # None means one each.
    weights: Floats | None
    # Whether the entry goes no further.
    ended: Bools

    def where(self, entries: Ints) -> "Visits":
        weights = None if self.weights is None else self.weights[entries]
        return Visits(self.nodes[entries], self.positions[entries], weights, self.ended[entries])

    @staticmethod
    def join(levels: Sequence["Visits"]) -> "Visits":
        weights = None
        if levels[-1].weights is not None:
            weights = np.concatenate(
                [np.ones(len(at.nodes)) if at.weights is None else at.weights for at in levels]
            )
        nodes, positions, _, ended = zip(*levels, strict=True)
        return Visits(np.concatenate(nodes), np.concatenate(positions), weights, np.concatenate(ended))


class Signposts:
    """Numbers the nodes from 0, with each one's children together. `ids` holds their own numbers."""

    def __init__(
        self, ids: Ints, samples: Sums, asked: dict[int, Question], rules: Rules, regrowing: bool = False
    ) -> None:
        """`asked` runs in the order of the children.

        Rows that are `regrowing` the tree never stop at a subset, and are shared out by their own weights.
        """
        self.ids, splits, questions = ids, np.fromiter(asked, np.intp), list(asked.values())
        self._asks = np.full(len(ids), -1)
        self._asks[splits] = np.arange(len(splits))
        widths = np.array([question.branches for question in questions], dtype=np.intp)
        # Counted from the root's first child.
        self._edges = edges_of(widths)
        self._shares = None
        if rules.is_c45:
            unplaced = [SHARED] * len(splits)
            if not regrowing:
                self._shares = samples[1:] / np.where(samples[splits] > 0, samples[splits], 1).repeat(widths)
        else:
            first = self._edges[:-1] + 1
            unplaced = larger_side(rules, samples[first], samples[first + 1]).astype(np.intp).tolist()
        self.questions = Questions.of(
            questions, unplaced, unplaced if regrowing and not rules.is_c45 else None
        )

    @staticmethod
    def of_grown(grown: Grown, rules: Rules) -> "Signposts":
        figures, asked = grown.figures(), grown.questions()
        parents = figures.parents
        in_order = {node: asked[node] for node in parents[1:][parents[1:] != parents[:-1]].tolist()}
        return Signposts(np.arange(len(grown)), figures.samples, in_order, rules)

    @staticmethod
    def of_tree(nodes: Sequence[Node], tree: Tree, rules: Rules, regrowing: int | None = None) -> "Signposts":
        """Of a whole tree, or of the subtree that is `regrowing` from a node down."""
        ids, asked = [tree.root if regrowing is None else regrowing], {}
        for position, node in enumerate(ids):
            if node in tree.children and (split := nodes[node].split):
                asked[position] = split.question
                ids += tree.children[node]
        samples = np.array([nodes[node].samples for node in ids])
        return Signposts(np.array(ids), samples, asked, rules, regrowing is not None)

    def walk(self, columns: Columns, rows: Ints, weights: Floats | None = None) -> Iterator[Visits]:
        """Follow rows from the top, a level at a time."""
        cells, positions = Cells(self.questions, columns, rows), np.arange(len(rows))
        nodes = np.zeros(len(rows), dtype=np.intp)
        while True:
            asking = self._asks.take(nodes)
            level = Visits(nodes, positions, weights, asking < 0)
            [going] = (asking >= 0).nonzero()
            if not len(going):
                yield level
                return
            if len(going) < len(asking):
                asking, positions = asking[going], positions[going]
                weights = None if weights is None else weights[going]
            branches = cells.answer(asking, positions)
            entries, nodes, weights = pass_on(asking, weights, branches, self._edges, self._shares)
            nodes += 1
            if entries is not None:
                level.ended[going[branches == STOPS]] = True
                positions = positions[entries]
            yield level

    def visits(self, columns: Columns, rows: Ints, weights: Floats | None = None) -> Visits:
        """Every entry at every node."""
        return Visits.join(list(self.walk(columns, rows, weights)))

    def endings(self, columns: Columns, rows: Ints, weights: Floats | None = None) -> Visits:
        """The entries that go no further."""
        return Visits.join([at.where(at.ended.nonzero()[0]) for at in self.walk(columns, rows, weights)])

    def gather(self, visits: Visits, rows: Ints, target: Sums) -> Crowd:
        """The visits of these rows, node by node."""
        order, sizes = by_node(visits.nodes, len(self.ids))
        positions, weights = (
            visits.positions[order],
            None if visits.weights is None else visits.weights[order],
        )
        return Crowd(rows[positions], weights, sizes, target[positions])
