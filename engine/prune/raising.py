"""Subtree raising: a child's subtree in its parent's place, with all the parent's rows passed down it."""

from collections.abc import Iterator

import numpy as np

from treestep.engine.batch import measure
from treestep.engine.crowd import Crowd
from treestep.engine.grove import Figures
from treestep.engine.nodes import Node, Question, Split
from treestep.engine.prune.shears import Shears
from treestep.engine.route import larger_child
from treestep.engine.signposts import Signposts
from treestep.engine.trace import Trace
from treestep.engine.tree import Tree
from treestep.engine.trial import present_categories, work_out


class Stands:
    """The training rows at each node of a tree that is being pruned."""

    def __init__(self, trace: Trace, tree: Tree) -> None:
        # In this order, the rows that end below any node are one stretch. So memory does not grow with depth.
        order, posts, root = tree.nodes(), trace.signposts(tree), trace.root_crowd
        place = np.zeros(len(trace.nodes), dtype=np.intp)
        place[order] = np.arange(len(order))
        ended = posts.endings(trace.table.features, root.rows, root.weights)
        crowd = posts.gather(ended._replace(nodes=place[posts.ids[ended.nodes]]), root.rows, root.target)
        starts, ends = crowd.starts[place].tolist(), (crowd.starts + crowd.sizes)[place].tolist()
        # The rows that C4.5 shared out among several leaves.
        self._is_shared = np.bincount(crowd.rows) > 1
        self._stretches: dict[int, tuple[Crowd, slice]] = {}
        for node in tree.bottom_up():
            ends[node] = ends[tree.children[node][-1]]
            self._stretches[node] = (crowd, slice(starts[node], ends[node]))

    def add(self, node: int, crowd: Crowd) -> None:
        self._stretches[node] = (crowd, slice(0, len(crowd.rows)))

    def at(self, node: int) -> Crowd:
        whole, stretch = self._stretches[node]
        crowd = whole.pick(stretch, np.array([stretch.stop - stretch.start]))
        is_shared = self._is_shared.take(crowd.rows)
        if crowd.weights is None or not is_shared.any():
            return crowd
        # A row that was shared out below this node is whole again.
        [parts], [others] = is_shared.nonzero(), (~is_shared).nonzero()
        _, first, row = np.unique(crowd.rows[parts], return_index=True, return_inverse=True)
        merged = crowd.at_one_node(np.append(others, parts[first]))
        merged.weights = np.append(crowd.weights[others], np.bincount(row, crowd.weights[parts]))
        return merged


class Raised:
    def __init__(self, shears: Shears, node: int, child: int, stands: Stands) -> None:
        self._trace, self._tree, self._stands = shears.trace, shears.tree, stands
        self._top, self._child, self._crowd = shears.trace.nodes[node], child, stands.at(node)
        self._posts = Signposts.of_tree(shears.trace.nodes, shears.tree, shears.trace.rules, regrowing=child)
        self._sent = (shears.trace.table.features, self._crowd.rows, self._crowd.weights)

    def leaves(self) -> Iterator[tuple[float, float]]:
        """The weight of each leaf, left to right, and that of its largest class."""
        ids, visits, classes = (
            self._posts.ids.tolist(),
            self._posts.endings(*self._sent),
            len(self._trace.classes),
        )
        cells = visits.nodes * classes + self._crowd.target[visits.positions]
        grid = np.bincount(cells, visits.weights, len(ids) * classes).reshape(-1, classes)
        counts = dict(zip(ids, grid.tolist(), strict=True))
        return ((sum(counts[leaf]), max(counts[leaf])) for leaf in self._tree.leaves(self._child))

    def adopt(self) -> list[Node]:
        """Copies of the subtree, as the trace's next nodes, with gains and reasons true of their rows."""
        trace, top, first = self._trace, self._top, len(self._trace.nodes)
        originals = [trace.nodes[node] for node in self._posts.ids.tolist()]
        crowd = self._posts.gather(self._posts.visits(*self._sent), self._crowd.rows, self._crowd.target)
        batch = measure(crowd, trace.rules)
        widths = [len(self._tree.children.get(node.id, ())) for node in originals]
        parents = np.append(-1, np.arange(len(widths)).repeat(widths))
        figures = Figures(parents, batch.samples, batch.impurity, batch.sums)
        values = figures.values(trace.rules, root=trace.classes.index(str(top.prediction)))
        copies = figures.records(values, trace.rules)
        for node, original in zip(copies, originals, strict=True):
            node.replaces, node.stop = original.id, original.stop
            if original.split:
                self._stands.add(node.id + first, rows := crowd.select(np.array([node.id])))
                node.split = _rescored(trace, original.split, _widen(trace, original, rows), rows)
            elif (node.stop == "empty branch" and node.samples) or (node.stop == "pure" and node.impurity):
                node.stop = "pruned"
            node.id, node.depth = node.id + first, node.depth + top.depth
            node.parent = top.parent if node.parent is None else node.parent + first
            node.children = [child + first for child in node.children]
        copies[0].branch, copies[0].replaces = top.branch, top.id
        return copies


def _widen(trace: Trace, node: Node, crowd: Crowd) -> Question:
    """A node's question, with values that it never met sent to its larger child, so that no row vanishes."""
    assert node.split
    question = node.split.question
    if trace.rules.is_c45 or question.kind == "categories" or question.missing is not None:
        return question
    column, larger = trace.table.features[question.column], larger_child(trace, node)
    if question.kind == "threshold":
        return question._replace(missing=larger) if np.isnan(column.values[crowd.rows]).any() else question
    groups = list(question.groups)
    known = {*groups[0], *groups[1]}
    groups[larger] += tuple(code for code in present_categories(crowd, column) if code not in known)
    return question._replace(groups=tuple(groups))


def _rescored(trace: Trace, split: Split, question: Question, crowd: Crowd) -> Split:
    if not len(crowd.rows):
        return Split(split.feature, question, 0.0, split.ratio and 0.0, (), split.by_hand)
    [trial] = work_out(crowd, [question], trace.rules)
    return Split(split.feature, question, trial.gain, trial.ratio, (), split.by_hand)
