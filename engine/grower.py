"""The one grower. It works on a whole level of nodes, of any number of trees, at a time."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from treestep.engine.batch import Batch, measure
from treestep.engine.choose import choose, early_stops
from treestep.engine.collector import collector_paused
from treestep.engine.crowd import SHARED, Crowd, answer, divide, ranges
from treestep.engine.draws import Keys, derive, scan_drawn
from treestep.engine.errors import LimitError
from treestep.engine.forced import HandMade
from treestep.engine.nodes import Node, Split
from treestep.engine.rules import Rules
from treestep.engine.scan import scan
from treestep.engine.scores import Candidates, Scores
from treestep.engine.table import Ints
from treestep.engine.timeline import urgency


def predictions(batch: Batch, parents: Sequence[Node | None], rules: Rules) -> list[str | float]:
    """Each node's mean or majority class. An empty node takes its parent's."""
    own: list[str | float]
    inherits = batch.crowd.sizes == 0
    if batch.means is not None:
        own = batch.means.tolist()
    else:
        majority = rules.majority(batch.sums.T)
        first = rules.tie_order[majority[:, rules.tie_order].argmax(axis=1)]
        own = [rules.classes[label] for label in first.tolist()]
        if rules.settings.algorithm == "id3":
            for node in np.flatnonzero(majority.sum(axis=1) > 1).tolist():
                if parent := parents[node]:
                    inherits[node] |= majority[node, rules.classes.index(str(parent.prediction))]
    for node in np.flatnonzero(inherits).tolist():
        if parent := parents[node]:
            own[node] = parent.prediction
    return own


def make_nodes(
    batch: Batch, parents: Sequence[Node | None], trees: Sequence[list[Node]], rules: Rules
) -> list[Node]:
    """Append a record of each node to its tree and to its parent's children."""
    samples = batch.samples.tolist()
    counts = batch.sums.T.tolist() if rules.classes else [()] * len(batch)
    figures = zip(samples, counts, batch.impurity.tolist(), predictions(batch, parents, rules), strict=True)
    nodes = []
    for tree, parent, figure in zip(trees, parents, figures, strict=True):
        if parent is None:
            node = Node(len(tree), None, 0, 0, *figure, (), None, [])
        else:
            node = Node(len(tree), parent.id, len(parent.children), parent.depth + 1, *figure, (), None, [])
            parent.children.append(node.id)
        tree.append(node)
        nodes.append(node)
    return nodes


@dataclass
class _Level:
    """Nodes with their rows, the tree that each belongs to, and the key of its draw."""

    nodes: list[Node]
    crowd: Crowd
    trees: Ints
    keys: Keys

    def select(self, positions: list[int]) -> "_Level":
        chosen = np.array(positions, dtype=np.intp)
        nodes = [self.nodes[position] for position in positions]
        return _Level(nodes, self.crowd.select(chosen), self.trees[chosen], self.keys[chosen])

    @staticmethod
    def join(levels: Sequence["_Level"]) -> "_Level":
        return _Level(
            [node for level in levels for node in level.nodes],
            Crowd.join([level.crowd for level in levels]),
            np.concatenate([level.trees for level in levels]),
            np.concatenate([level.keys for level in levels]),
        )


@dataclass
class Grower:
    rules: Rules
    # The columns drawn at each node; None for all.
    max_features: int | None = None
    hand_made: HandMade | None = None
    # The most nodes, in all the trees together.
    node_limit: int | None = None
    # Called with the share of the rows that have reached a leaf, or of the depth that is done.
    progress: Callable[[float], None] | None = None
    # The share of the whole job that is done before this call of `grow`, and the share that the call is.
    stage: tuple[float, float] = (0.0, 1.0)
    # If given, receives the node that each row (column) ends at in each tree (row).
    leaf_of: Ints | None = None
    _made: int = field(default=0, init=False)
    _trees: list[list[Node]] = field(default_factory=list, init=False)
    # With `max_leaves`: each tree's leaves so far, and its nodes that wait their turn.
    _leaves: list[int] = field(default_factory=list, init=False)
    _waiting: list[list[tuple[float, int, _Level]]] = field(default_factory=list, init=False)

    @collector_paused()
    def grow(self, roots: Crowd, keys: Keys | None = None) -> list[list[Node]]:
        """The nodes of one tree for each node of `roots`. `keys` seed the trees' draws of columns."""
        count = len(roots.sizes)
        self._trees = [[] for _ in range(count)]
        self._made += count
        self._leaves, self._waiting = [1] * count, [[] for _ in range(count)]
        keys = np.zeros(count, dtype=np.uint64) if keys is None else keys
        level = self._decide(roots, [None] * count, np.arange(count), keys)
        while level.nodes:
            if self.progress:
                deep = level.nodes[0].depth / (self.rules.settings.max_depth or np.inf)
                done = min(max(1 - len(level.crowd.rows) / len(roots.rows), deep), 1)
                self.progress(self.stage[0] + self.stage[1] * done)
            level = self._split(level)
        return self._trees

    def _split(self, level: _Level) -> _Level:
        questions = [node.split.question for node in level.nodes if node.split]
        widths = np.array([question.branches for question in questions])
        self._made += int(widths.sum())
        if self.node_limit is not None and self._made > self.node_limit:
            what, fewer = ("tree", "") if self.rules.settings.ensemble == "none" else ("trees", " or trees")
            raise LimitError(
                f"The {what} would pass the limit of {self.node_limit:,} nodes. "
                f"Lower max_depth{fewer}, raise min_samples_leaf, or set aside columns with many categories."
            )
        unplaced = [SHARED if self.rules.is_c45 else 1] * len(questions)
        crowd = divide(
            level.crowd, answer(level.crowd, questions, self.rules.table.features, unplaced), widths
        )
        origin = np.arange(len(widths)).repeat(widths)
        keys = level.keys[origin]
        if self.max_features:
            keys = derive(keys, ranges(np.zeros_like(widths), widths))
        return self._decide(crowd, [level.nodes[node] for node in origin.tolist()], level.trees[origin], keys)

    def _decide(self, crowd: Crowd, parents: Sequence[Node | None], trees: Ints, keys: Keys) -> _Level:
        """Record new nodes and decide each one. Gives those that are to be split next."""
        rules, batch = self.rules, measure(crowd, self.rules)
        nodes = make_nodes(batch, parents, [self._trees[tree] for tree in trees.tolist()], rules)
        for node, stop in zip(
            nodes, early_stops(batch, np.array([n.depth for n in nodes]), rules), strict=True
        ):
            node.stop = stop
        if self.leaf_of is not None:
            self.leaf_of[trees[crowd.owner], crowd.rows] = np.array([node.id for node in nodes])[crowd.owner]
        by_hand = self.hand_made.claim(nodes) if self.hand_made else {}
        open_nodes = [position for position, node in enumerate(nodes) if not node.stop]
        if open_nodes:
            chosen = np.array(open_nodes)
            self._score(batch.select(chosen), [nodes[position] for position in open_nodes], keys[chosen])
        for position, choice in by_hand.items():
            choice.apply(nodes[position], crowd.select(np.array([position])), rules)
        level = _Level(nodes, crowd, trees, keys)
        splitting = [position for position, node in enumerate(nodes) if node.split]
        return level.select(splitting) if rules.settings.max_leaves is None else self._admit(level, splitting)

    def _score(self, batch: Batch, nodes: list[Node], keys: Keys) -> None:
        scores = Scores(self.rules, len(batch))
        if self.max_features:
            scan_drawn(batch, scores, keys, self.max_features)
        else:
            scan(batch, scores)
        for position, (node, decision) in enumerate(zip(nodes, choose(batch, scores), strict=True)):
            node.candidates = Candidates(scores, position)
            if isinstance(decision, Split):
                node.split = decision
            else:
                node.stop = decision

    def _admit(self, level: _Level, splitting: list[int]) -> _Level:
        """Best first: of all the nodes that wait, each tree splits its best one that fits the leaf limit."""
        for position in splitting:
            node, tree = level.nodes[position], level.trees[position]
            entry = (urgency(node, self._trees[tree][0]), node.id, level.select([position]))
            heapq.heappush(self._waiting[tree], entry)
        admitted = []
        for tree, waiting in enumerate(self._waiting):
            while waiting:
                best = heapq.heappop(waiting)[2]
                node = best.nodes[0]
                assert node.split
                leaves = self._leaves[tree] + node.split.question.branches - 1
                if node.split.by_hand or leaves <= (self.rules.settings.max_leaves or 0):
                    self._leaves[tree] = leaves
                    admitted.append(best)
                    break
                node.split, node.stop = None, "leaf limit"
        return _Level.join(admitted) if admitted else level.select([])
