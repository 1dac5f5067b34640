"""Puts a grown tree's steps in order. The order of the steps is not the order of the computing."""

import heapq
import math
from collections import deque
from collections.abc import Sequence

from treestep.engine.collector import collector_paused
from treestep.engine.nodes import Node, Split, Step
from treestep.engine.scores import Candidates


def urgency(split: Split, samples: float, root_samples: float, root_impurity: float) -> float:
    """The key of best-first order: share of rows × gain, largest first. Splits made by hand lead."""
    if split.by_hand:
        return -math.inf
    # Rounded, so that ties go to the node that was made first.
    return -round(samples / root_samples * split.gain / (root_impurity or 1), 12)


@collector_paused()
def growth_steps(nodes: Sequence[Node], order: str) -> list[Step]:
    steps: list[Step] = []
    if order == "best":
        _best_first(nodes, steps)
    else:
        _in_turn(nodes, steps, depth_first=order == "depth")
    return steps


# There is a step for every column at every node, and this is three times as quick as `Step(...)`.
_make = tuple.__new__


def _look(node: Node) -> list[Step]:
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


def _in_turn(nodes: Sequence[Node], steps: list[Step], depth_first: bool) -> None:
    waiting = deque([0])
    while waiting:
        node = nodes[waiting.popleft()]
        steps += _look(node)
        steps.append(_decision(node))
        if depth_first:
            waiting.extendleft(reversed(node.children))
        else:
            waiting.extend(node.children)


def _best_first(nodes: Sequence[Node], steps: list[Step]) -> None:
    """A node is scored as soon as it is made, since its gain decides its turn."""
    waiting: list[tuple[float, int, Node]] = []
    crowded_out: list[Node] = []
    made, seen = [0], 0
    while made:
        for node in (nodes[child] for child in made):
            steps += _look(node)
            seen += 1
            if node.split:
                turn = urgency(node.split, node.samples, nodes[0].samples, nodes[0].impurity)
                heapq.heappush(waiting, (turn, seen, node))
            elif node.stop == "leaf limit":
                crowded_out.append(node)
            else:
                steps.append(_decision(node))
        made = []
        if waiting:
            best = heapq.heappop(waiting)[2]
            steps.append(_decision(best))
            made = best.children
    steps += map(_decision, crowded_out)
