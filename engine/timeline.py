"""Puts a grown tree's steps in order. The order of the steps is not the order of the computing."""

import heapq
import math
from collections import deque
from collections.abc import Iterator, Sequence

from treestep.engine.collector import collector_paused
from treestep.engine.nodes import Node, Step
from treestep.engine.scores import Candidates


def urgency(node: Node, root: Node) -> float:
    """The key of best-first order: share of rows × gain, largest first. Splits made by hand lead."""
    assert node.split
    if node.split.by_hand:
        return -math.inf
    # Rounded, so that ties go to the node that was made first.
    return -round(node.samples / root.samples * node.split.gain / (root.impurity or 1), 12)


@collector_paused()
def growth_steps(nodes: Sequence[Node], order: str) -> list[Step]:
    return list(_best_first(nodes) if order == "best" else _in_turn(nodes, depth_first=order == "depth"))


def _look(node: Node) -> list[Step]:
    columns = node.candidates.columns if isinstance(node.candidates, Candidates) else []
    if not columns and not node.split:
        return []
    # There is a step for every column at every node, and this is three times as quick as `Step(...)`.
    make = tuple.__new__
    return [Step("node", node.id), *[make(Step, ("candidate", node.id, c, None, ())) for c in columns]]


def _decision(node: Node) -> Step:
    return Step("split", node.id, node.split.question.column) if node.split else Step("leaf", node.id)


def _in_turn(nodes: Sequence[Node], depth_first: bool) -> Iterator[Step]:
    waiting = deque([0])
    while waiting:
        node = nodes[waiting.popleft()]
        yield from _look(node)
        yield _decision(node)
        if depth_first:
            waiting.extendleft(reversed(node.children))
        else:
            waiting.extend(node.children)


def _best_first(nodes: Sequence[Node]) -> Iterator[Step]:
    """A node is scored as soon as it is made, since its gain decides its turn."""
    waiting: list[tuple[float, int, Node]] = []
    crowded_out: list[Node] = []
    made, seen = [0], 0
    while made:
        for node in (nodes[child] for child in made):
            yield from _look(node)
            seen += 1
            if node.split:
                heapq.heappush(waiting, (urgency(node, nodes[0]), seen, node))
            elif node.stop == "leaf limit":
                crowded_out.append(node)
            else:
                yield _decision(node)
        made = []
        if waiting:
            best = heapq.heappop(waiting)[2]
            yield _decision(best)
            made = best.children
    yield from map(_decision, crowded_out)
