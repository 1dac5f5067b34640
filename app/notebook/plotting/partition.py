"""A tree's boxes and cuts on two axes. A browser test holds them equal to those that the page draws."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from treestep.app.notebook.plotting.axes import Axis, Span
from treestep.engine import Question, Trace, Tree
from treestep.engine.trace import Condition, regions


class Box(NamedTuple):
    node: int
    x: Span
    y: Span
    # The node splits on a column that is on neither axis, so no one prediction holds here.
    divided: bool = False


class Cut(NamedTuple):
    """A line: one of its spans has no length."""

    node: int
    x: Span
    y: Span


class Partition(NamedTuple):
    boxes: list[Box]
    cuts: list[Cut]


class Projection:
    def __init__(self, trace: Trace, axes: tuple[Axis, Axis]) -> None:
        self._nodes, self._regions, self._values = trace.nodes, regions(trace), trace.node_values
        self._columns = [axis.index for axis in axes]
        self._whole = [axis.span for axis in axes]

    def partition(self, tree: Tree) -> Partition:
        """The boxes do not overlap. Nothing is drawn below a split that the axes cannot show."""
        found, waiting, decisive = Partition([], []), [tree.root], self._decisive(tree)
        for node in waiting:
            spans, split = self._spans(node), self._nodes[node].split
            if not split or node not in tree.children or split.question.column not in self._columns:
                found.boxes.extend(Box(node, x, y, node in decisive) for x, y in product(*spans))
                continue
            side = self._columns.index(split.question.column)
            waiting += tree.children[node]
            within = spans[side]
            spans[side] = [(at, at) for at in _cut_positions(split.question, within)]
            found.cuts.extend(Cut(node, x, y) for x, y in product(*spans))
            if split.question.groups:
                # The node itself predicts for the categories that it has no branch for.
                taken = {code for child in tree.children[node] for code in _codes(self._spans(child)[side])}
                spans[side] = _runs(sorted(set(_codes(within)) - taken))
                found.boxes.extend(Box(node, x, y) for x, y in product(*spans))
        return found

    def _decisive(self, tree: Tree) -> set[int]:
        """The splits below which the prediction is not the same everywhere."""
        found: set[int] = set()
        for node in tree.bottom_up():
            if any(own in found or self._values[own] != self._values[node] for own in tree.children[node]):
                found.add(node)
        return found

    def _spans(self, node: int) -> list[list[Span]]:
        conditions = (self._regions[node].get(column, Condition()) for column in self._columns)
        return list(map(_passing, conditions, self._whole))


def _passing(condition: Condition, whole: Span) -> list[Span]:
    if condition.categories is not None:
        return _runs(sorted(condition.categories))
    return [(max(condition.low, whole[0]), min(condition.high, whole[1]))] if condition.known else []


def _runs(codes: Sequence[int]) -> list[Span]:
    """The bands of these categories, with neighbours joined."""
    runs: list[Span] = []
    for code in codes:
        runs.append((runs.pop()[0] if runs and runs[-1][1] == code - 0.5 else code - 0.5, code + 0.5))
    return runs


def _codes(spans: list[Span]) -> Iterator[int]:
    for low, high in spans:
        yield from range(round(low + 0.5), round(high + 0.5))


def _cut_positions(question: Question, within: list[Span]) -> list[float]:
    if not question.groups:
        return [question.threshold] if within and question.threshold is not None else []
    branch = {code: at for at, codes in enumerate(question.groups) for code in codes}
    apart = [(low, high) for low, high in pairwise(_codes(within)) if branch.get(low) != branch.get(high)]
    return sorted({edge for low, high in apart for edge in (low + 0.5, high - 0.5)})
