"""Puts a grown tree's steps in order. The order of the steps is not the order of the computing."""

import heapq
from collections import deque
from collections.abc import Sequence

from treestep.engine.builder import priority
from treestep.engine.gc_pause import gc_paused
from treestep.engine.nodes import Node
from treestep.engine.splitter import Candidates
from treestep.engine.steps import Step


@gc_paused()
def growth_steps(nodes: Sequence[Node], order: str) -> list[Step]:
    return _best_first(nodes) if order == "best" else _depth_or_breadth_first(nodes, order == "depth")


# There is a step for every column at every node, and this is three times as quick as `Step(...)`.
_make = tuple.__new__


def _search_steps(node: Node) -> list[Step]:
    at, columns = node.id, node.candidates.columns if type(node.candidates) is Candidates else ()
    if not columns and not node.split:
        return []
    candidates = [_make(Step, ("candidate", at, column, None, ())) for column in columns]
    return [_make(Step, ("node", at, None, None, ())), *candidates]


def _decision(node: Node) -> Step:
    if node.split:
        return _make(Step, ("split", node.id, node.split.question.column, None, ()))
    return _make(Step, ("leaf", node.id, None, None, ()))


def _depth_or_breadth_first(nodes: Sequence[Node], depth_first: bool) -> list[Step]:
    steps: list[Step] = []
    waiting = deque([0])
    while waiting:
        node = nodes[waiting.popleft()]
        steps += _search_steps(node)
        steps.append(_decision(node))
        if depth_first:
            waiting.extendleft(reversed(node.children))
        else:
            waiting.extend(node.children)
    return steps


def _best_first(nodes: Sequence[Node]) -> list[Step]:
    """A node is scored as soon as it is made, since its gain decides its turn."""
    steps: list[Step] = []
    waiting: list[tuple[float, int, Node]] = []
    over_limit: list[Node] = []
    made, seen = [0], 0
    while made:
        for node in (nodes[child] for child in made):
            steps += _search_steps(node)
            seen += 1
            if node.split:
                key = priority(node.split, node.samples, nodes[0].samples, nodes[0].impurity)
                heapq.heappush(waiting, (key, seen, node))
            elif node.stop == "leaf limit":
                over_limit.append(node)
            else:
                steps.append(_decision(node))
        made = []
        if waiting:
            best = heapq.heappop(waiting)[2]
            steps.append(_decision(best))
            made = best.children
    return [*steps, *map(_decision, over_limit)]
