"""The first decision on which two trees differ. Their tables may differ: columns are matched by name."""

from collections import deque
from typing import NamedTuple

from treestep.app.core.numbers import figure
from treestep.app.explain import names
from treestep.engine import Column, Node, Question, Trace


class ChangedNode(NamedTuple):
    # The conditions that lead from the root to the two nodes, the same in both trees.
    path: tuple[str, ...]
    before: Node
    after: Node


def first_difference(before: Trace, after: Trace) -> ChangedNode | None:
    """The difference nearest the root of the finished trees, and the leftmost of those."""
    queue = deque([ChangedNode((), before.nodes[before.tree.root], after.nodes[after.tree.root])])
    while queue:
        here = queue.popleft()
        if _decision(before, here.before) != _decision(after, here.after):
            return here
        if split := _split_of(after, here.after):
            old, new = before.tree.children[here.before.id], after.tree.children[here.after.id]
            for branch, (one, other) in enumerate(zip(old, new, strict=True)):
                condition = names.condition(*split, branch)
                queue.append(ChangedNode((*here.path, condition), before.nodes[one], after.nodes[other]))
    return None


def describe_change(before: Trace, after: Trace, difference: ChangedNode | None) -> str:
    """One sentence on what changed."""
    if difference is None:
        return "The tree makes the same decisions as before."
    where = f"at the node where {' and '.join(difference.path)}" if difference.path else "at the root"
    old, new = _words(before, difference.before), _words(after, difference.after)
    if old == new:
        return f"The first change is {where}: it is still {new}, but the details differ."
    return f"The first change is {where}: {old} became {new}."


def _split_of(trace: Trace, node: Node) -> tuple[Column, Question] | None:
    if node.split is None or node.id not in trace.tree.children:
        return None
    return trace.table.features[node.split.question.column], node.split.question


def _decision(trace: Trace, node: Node) -> object:
    split = _split_of(trace, node)
    if split is None:
        # A mean summed in another order differs in its last digits.
        return node.prediction if isinstance(node.prediction, str) else f"{node.prediction:.12g}"
    column, question = split
    groups = [[names.category(column, code) for code in group] for group in question.groups]
    return column.name, question.kind, question.threshold, question.missing, groups


def _words(trace: Trace, node: Node) -> str:
    split = _split_of(trace, node)
    if split is None:
        prediction = node.prediction if isinstance(node.prediction, str) else figure(node.prediction)
        return f"a leaf that predicts {prediction}"
    column, question = split
    branches = f" with {len(question.groups)} branches" if question.kind == "categories" else ""
    return f"a split on {names.split(column, question)}{branches}"
