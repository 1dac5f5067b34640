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
    steps: list[Step] = []
    if order == "best":
        _best_first(nodes, steps)
    else:
        _depth_or_breadth_first(nodes, steps, depth_first=order == "depth")
    return steps


# There is a step for every column at every node, and this is three times as quick as `Step(...)`.
_make = tuple.__new__


def _search_steps(node: Node) -> list[Step]:
    at, columns = node.id, node.candidates.columns if type(node.candidates) is Candidates else ()
    if not columns and not node.split:
        return []
    return [
        _make(Step, ("node", at, None, None, ())),
        *[_make(Step, ("candidate", at, c, None, ())) for c in columns],
    ]


def _decision(node: Node) -> Step:
    if node.split:
        return _make(Step, ("split", node.id, node.split.question.column, None, ()))
    return _make(Step, ("leaf", node.id, None, None, ()))


def _depth_or_breadth_first(nodes: Sequence[Node], steps: list[Step], depth_first: bool) -> None:
    waiting = deque([0])
    while waiting:
        node = nodes[waiting.popleft()]
        steps += _search_steps(node)
        steps.append(_decision(node))
        if depth_first:
            waiting.extendleft(reversed(node.children))
        else:
            waiting.extend(node.children)


def _best_first(nodes: Sequence[Node], steps: list[Step]) -> None:
    """A node is scored as soon as it is made, since its gain decides its turn."""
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
    steps += map(_decision, over_limit)
