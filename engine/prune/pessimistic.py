"""C4.5's pruning: collapse what saves no errors, then judge each branch by its estimated errors."""

from collections import deque

import numpy as np

from treestep.engine import c45
from treestep.engine.batch import measure
from treestep.engine.crowd import SHARED, Crowd, answer, divide
from treestep.engine.grower import make_nodes
from treestep.engine.nodes import Node, Question, Split, Verdict
from treestep.engine.prune.shears import Price, Shears, side
from treestep.engine.route import descend, larger_child
from treestep.engine.trace import Trace
from treestep.engine.trial import present_categories, work_out


def collapse(shears: Shears) -> None:
    trace, tree = shears.trace, shears.tree
    below = {leaf: trace.errors(leaf) for leaf in tree.leaves()}
    for node in tree.bottom_up():
        below[node] = sum(below[child] for child in tree.children[node])

    def price(node: int) -> Price:
        return trace.nodes[node].samples, trace.errors(node), trace.errors(node)

    for node in tree.nodes():
        if node in tree.children and below[node] >= trace.errors(node) - c45.COLLAPSE_SLACK:
            shears.rule(node, Verdict("collapse", "pruned", *shears.compare(node, price)))


def prune(shears: Shears) -> None:
    trace, tree = shears.trace, shears.tree
    # Each split node's training rows, as a position in a level.
    crowds = {
        node: (level.crowd, position)
        for level in descend(trace, tree, trace.table.features, trace.root_crowd)
        for position, node in enumerate(level.nodes)
    }

    def estimate(node: Node) -> Price:
        errors = max(node.samples - max(node.counts), 0)
        return node.samples, errors, c45.estimated_errors(node.samples, errors, trace.settings.confidence)

    waiting = deque(tree.bottom_up())
    while waiting:
        node = waiting.popleft()
        as_leaf, as_subtree = shears.compare(node, lambda leaf: estimate(trace.nodes[leaf]))
        children = tree.children[node]
        most = max(trace.nodes[child].samples for child in children)
        heaviest = [child for child in children if trace.nodes[child].samples >= most - c45.TOLERANCE][-1]
        raised, as_heaviest = None, as_leaf
        if heaviest in tree.children:
            crowd, position = crowds[node]
            raised = _Raised(shears, node, heaviest, crowd.select(np.array([position])))
            as_heaviest = side(map(estimate, raised.leaves()))
        verdict = Verdict("pessimistic", "kept", as_leaf, as_subtree, heaviest, as_heaviest)
        slack = c45.PRUNING_SLACK + c45.TOLERANCE
        if as_leaf.cost <= min(as_subtree.cost, as_heaviest.cost) + slack:
            shears.rule(node, verdict._replace(outcome="pruned"))
        elif raised and as_heaviest.cost <= as_subtree.cost + slack:
            top = shears.rule(node, verdict._replace(outcome="raised"), raised.adopt(crowds))
            waiting.extendleft(reversed(tree.bottom_up(top)))
        else:
            shears.rule(node, verdict)


class _Raised:
    """A copy of a child's subtree in its parent's place, with all the parent's rows passed down it."""

    def __init__(self, shears: Shears, node: int, child: int, crowd: Crowd) -> None:
        self._trace, self._top = shears.trace, shears.trace.nodes[node]
        trace, tree, rules = shears.trace, shears.tree, shears.trace.rules
        self._nodes: list[Node] = []
        self._crowds: dict[int, tuple[Crowd, int]] = {}
        originals: list[int] = [child]
        parents: list[Node | None] = [None]
        while True:
            copies = make_nodes(measure(crowd, rules), parents, [self._nodes] * len(parents), rules)
            if parents == [None]:
                copies[0].prediction = self._top.prediction
            asking, questions = [], []
            for position, (copy, original) in enumerate(zip(copies, originals, strict=True)):
                copy.replaces, copy.split, copy.stop = (
                    original,
                    trace.nodes[original].split,
                    trace.nodes[original].stop,
                )
                if copy.split:
                    self._crowds[copy.id] = (crowd, position)
                    question = _widen(trace, trace.nodes[original], crowd, position)
                    copy.split = copy.split._replace(question=question)
                    asking.append(position)
                    questions.append(question)
            if not asking:
                return
            crowd = crowd.select(np.array(asking))
            branches = answer(
                crowd, questions, trace.table.features, [SHARED if rules.is_c45 else 1] * len(asking)
            )
            crowd = divide(crowd, branches, np.array([question.branches for question in questions]))
            parents = [copies[position] for position in asking for _ in tree.children[originals[position]]]
            originals = [below for position in asking for below in tree.children[originals[position]]]

    def leaves(self) -> list[Node]:
        found, waiting = [], [self._nodes[0]]
        while waiting:
            node = waiting.pop()
            waiting.extend(self._nodes[child] for child in reversed(node.children))
            if not node.children:
                found.append(node)
        return found

    def adopt(self, crowds: dict[int, tuple[Crowd, int]]) -> list[Node]:
        """Number the copies as the trace's next nodes, with gains and reasons true of their new rows."""
        trace, top, first = self._trace, self._top, len(self._trace.nodes)
        for node in self._nodes:
            if node.split:
                crowd, position = crowds[node.id + first] = self._crowds[node.id]
                node.split = _rescored(trace, node.split, crowd.select(np.array([position])))
            elif (node.stop == "empty branch" and node.samples) or (node.stop == "pure" and node.impurity):
                node.stop = "pruned"
            node.id, node.depth = node.id + first, node.depth + top.depth
            node.parent = top.parent if node.parent is None else node.parent + first
            node.children = [child + first for child in node.children]
        self._nodes[0].branch, self._nodes[0].replaces = top.branch, top.id
        return self._nodes


def _widen(trace: Trace, node: Node, level: Crowd, position: int) -> Question:
    """A node's question, with values that it never met sent to its larger child, so that no row vanishes."""
    assert node.split
    question = node.split.question
    if trace.rules.is_c45 or question.kind == "categories" or question.missing is not None:
        return question
    crowd, column = level.select(np.array([position])), trace.table.features[question.column]
    larger = larger_child(trace, node)
    if question.kind == "threshold":
        return question._replace(missing=larger) if np.isnan(column.values[crowd.rows]).any() else question
    groups = list(question.groups)
    known = {*groups[0], *groups[1]}
    groups[larger] += tuple(code for code in present_categories(crowd, column) if code not in known)
    return question._replace(groups=tuple(groups))


def _rescored(trace: Trace, split: Split, crowd: Crowd) -> Split:
    if not len(crowd.rows):
        return Split(split.feature, split.question, 0.0, split.ratio and 0.0, (), split.by_hand)
    [trial] = work_out(crowd, [split.question], trace.rules)
    return Split(split.feature, split.question, trial.gain, trial.ratio, (), split.by_hand)
