"""Subtree raising: a child's subtree in its parent's place, with all the parent's rows passed down it."""

from collections.abc import Iterator

import numpy as np

from treestep.engine.builder import NodeArrays
from treestep.engine.data import NodeSamples
from treestep.engine.nodes import Node, Question, Split
from treestep.engine.predict import TreePredictor
from treestep.engine.prune.pruner import Pruner
from treestep.engine.splitter import evaluate_splits, present_categories
from treestep.engine.trace import Trace
from treestep.engine.tree import Tree


class SamplesByNode:
    """The training rows at each node of a tree that is being pruned."""

    def __init__(self, trace: Trace, tree: Tree) -> None:
        # In this order, the rows that end below any node are one slice, so depth costs no memory.
        order, predictor, root = tree.nodes(), trace.predictor(tree), trace.context.root_samples
        index = np.zeros(len(trace.nodes), dtype=np.intp)
        index[order] = np.arange(len(order))
        ended = predictor.apply(trace.table.features, root.rows, root.weights)
        ended = ended._replace(nodes=index[predictor.ids[ended.nodes]])
        samples = predictor.node_samples(ended, root.rows, root.target)
        starts, ends = samples.starts[index].tolist(), (samples.starts + samples.sizes)[index].tolist()
        # The rows that C4.5 shared out among several leaves.
        self._is_shared = np.bincount(samples.rows) > 1
        self._slices: dict[int, tuple[NodeSamples, slice]] = {}
        for node in tree.bottom_up():
            ends[node] = ends[tree.children[node][-1]]
            self._slices[node] = (samples, slice(starts[node], ends[node]))

    def add(self, node: int, samples: NodeSamples) -> None:
        self._slices[node] = (samples, slice(0, len(samples.rows)))

    def at(self, node: int) -> NodeSamples:
        whole, own = self._slices[node]
        samples = whole.take(own, np.array([own.stop - own.start]))
        is_shared = self._is_shared.take(samples.rows)
        if samples.weights is None or not is_shared.any():
            return samples
        # A row that was shared out below this node is whole again.
        [parts], [others] = is_shared.nonzero(), (~is_shared).nonzero()
        _, first, row = np.unique(samples.rows[parts], return_index=True, return_inverse=True)
        merged = samples.at_one_node(np.append(others, parts[first]))
        merged.weights = np.append(samples.weights[others], np.bincount(row, samples.weights[parts]))
        return merged


class RaisedSubtree:
    def __init__(self, pruner: Pruner, node: int, child: int, by_node: SamplesByNode) -> None:
        self._trace, self._tree, self._by_node = pruner.trace, pruner.tree, by_node
        self._top, self._child, self._samples = pruner.trace.nodes[node], child, by_node.at(node)
        self._predictor = TreePredictor.of_tree(self._trace.nodes, self._tree, self._trace.algorithm, child)
        self._rows = (pruner.trace.table.features, self._samples.rows, self._samples.weights)

    def leaves(self) -> Iterator[tuple[float, float]]:
        """The weight of each leaf, left to right, and that of its largest class."""
        ids, classes = self._predictor.ids.tolist(), len(self._trace.classes)
        visits = self._predictor.apply(*self._rows)
        cells = visits.nodes * classes + self._samples.target[visits.rows]
        by_class = np.bincount(cells, visits.weights, len(ids) * classes).reshape(-1, classes)
        counts = dict(zip(ids, by_class.tolist(), strict=True))
        return ((sum(counts[leaf]), max(counts[leaf])) for leaf in self._tree.leaves(self._child))

    def new_nodes(self) -> list[Node]:
        """Copies of the subtree, as the trace's next nodes, with gains and reasons true of their rows."""
        trace, top, first = self._trace, self._top, len(self._trace.nodes)
        originals = [trace.nodes[node] for node in self._predictor.ids.tolist()]
        visits = self._predictor.decision_path(*self._rows)
        samples = self._predictor.node_samples(visits, self._samples.rows, self._samples.target)
        stats = trace.context.node_stats(samples)
        n_children = [len(self._tree.children.get(node.id, ())) for node in originals]
        parents = np.append(-1, np.arange(len(n_children)).repeat(n_children))
        arrays = NodeArrays(parents, stats.weight, stats.impurity, stats.sums)
        values = arrays.values(trace.context, root=trace.classes.index(str(top.prediction)))
        copies = arrays.records(values, trace.classes)
        for node, original in zip(copies, originals, strict=True):
            node.replaces, node.stop = original.id, original.stop
            if original.split:
                self._by_node.add(node.id + first, rows := samples.select(np.array([node.id])))
                question = _with_unseen_values(trace, original, rows)
                node.split = _rescored(trace, original.split, question, rows)
            elif (node.stop == "empty branch" and node.samples) or (node.stop == "pure" and node.impurity):
                node.stop = "pruned"
            node.id, node.depth = node.id + first, node.depth + top.depth
            node.parent = top.parent if node.parent is None else node.parent + first
            node.children = [child + first for child in node.children]
        copies[0].branch, copies[0].replaces = top.branch, top.id
        return copies


def _with_unseen_values(trace: Trace, node: Node, samples: NodeSamples) -> Question:
    """A node's question, with values that it never saw sent to its larger child, so that no row vanishes."""
    assert node.split
    question = node.split.question
    if trace.algorithm.shares_missing or question.kind == "categories" or question.missing is not None:
        return question
    column, larger = trace.table.features[question.column], trace.larger_child(node)
    if question.kind == "threshold":
        return question._replace(missing=larger) if np.isnan(column.values[samples.rows]).any() else question
    groups = list(question.groups)
    known = {*groups[0], *groups[1]}
    groups[larger] += tuple(code for code in present_categories(samples, column) if code not in known)
    return question._replace(groups=tuple(groups))


def _rescored(trace: Trace, split: Split, question: Question, samples: NodeSamples) -> Split:
    if not len(samples.rows):
        return Split(split.feature, question, 0.0, split.ratio and 0.0, (), split.by_hand)
    [rescored] = evaluate_splits(samples, [question], trace.context)
    return Split(split.feature, question, rescored.gain, rescored.ratio, (), split.by_hand)
