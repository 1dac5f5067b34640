"""Where two trees on one table part, and why."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treestep.app.compare.causes import Cause, Finding, diagnose
from treestep.app.compare.parting import Meeting, meetings
from treestep.app.compare.sides import Side
from treestep.app.explain import phrases
from treestep.app.explain.numbers import count
from treestep.app.explain.text import Rich, plain, rich
from treestep.engine import grow_table
from treestep.engine.errors import InputError
from treestep.engine.forced import node_path
from treestep.engine.nodes import Node
from treestep.engine.table import Part, Table
from treestep.engine.trace import Trace
from treestep.engine.tree import grown_tree

MOST_DIFFERENCES = 8

_GROWTH = (
    "algorithm", "criterion", "log_base", "max_depth", "min_samples_leaf", "min_samples_split",
    "min_gain", "max_leaves", "branches", "thresholds", "zero_gain", "order",
)  # fmt: skip
_METHODS = {
    **phrases.PRUNING,
    "collapse": "C4.5's collapsing of a subtree that saves no errors",
    "penalty": "the penalty for each leaf",
}


@dataclass(frozen=True)
class Difference:
    """A node at which two trees decide differently. The trees are called A and B."""

    # The conditions that lead to it in A.
    path: tuple[str, ...]
    cause: Cause
    evidence: Rich
    # For A and for B: the node in the finished tree, and the step (from 0) that shows the cause.
    nodes: tuple[int, int]
    steps: tuple[int, int]

    @property
    def where(self) -> str:
        return f"where {' and '.join(self.path)}" if self.path else "at the root"

    def __str__(self) -> str:
        return f"They part {self.where} ({self.cause}). {plain(self.evidence)}"


def compare(first: Trace, second: Trace, most: int = MOST_DIFFERENCES) -> list[Difference]:
    """The differences nearest the root, in that order. An empty list means that the trees are the same."""
    if not _same_table(first.table, second.table):
        raise InputError("Two trees can be compared only on the same table.")
    inquiry = _Inquiry(first, second)
    found: list[Difference] = []
    for meeting in meetings(first, second):
        # A threshold rule differs at every split, and would crowd out the differences that move rows.
        told = meeting.same_groups and any(one.cause == "threshold rule" for one in found)
        if len(found) < most and not meeting.agree and not told:
            found.append(inquiry.difference(meeting))
    return found


def _same_table(one: Table, other: Table) -> bool:
    columns, others = (*one.features, one.target), (*other.features, other.target)
    return len(columns) == len(others) and all(
        a.categories == b.categories and np.array_equal(a.values, b.values, equal_nan=True)
        for a, b in zip(columns, others, strict=True)
    )


def _grown_meetings(first: Trace, second: Trace) -> dict[int, Meeting]:
    trees = grown_tree(first.nodes), grown_tree(second.nodes)
    return {meeting.first.id: meeting for meeting in meetings(first, second, trees)}


def _forerunners(trace: Trace, node: Node) -> Iterator[Node]:
    """The node, and then each that it replaced."""
    yield node
    if node.replaces is not None:
        yield from _forerunners(trace, trace.nodes[node.replaces])


def _step_of(trace: Trace, node: Node) -> int:
    """The step that decided a grown node, or that made another."""
    return next(
        index
        for index, step in enumerate(trace.steps)
        if node.id in step.made or (step.node == node.id and step.kind in ("split", "leaf"))
    )


class _Inquiry:
    def __init__(self, first: Trace, second: Trace) -> None:
        self.first, self.second = first, second
        rows = first.part_rows(Part.TRAIN), second.part_rows(Part.TRAIN)
        self.own_rows = [len(np.setdiff1d(a, b, assume_unique=True)) for a, b in (rows, rows[::-1])]

    @cached_property
    def grown(self) -> dict[int, Meeting]:
        return _grown_meetings(self.first, self.second)

    @cached_property
    def control(self) -> Trace:
        """B's way of growing, on A's rows."""
        settings = {name: getattr(self.second.settings, name) for name in _GROWTH}
        return grow_table(replace(self.first.table, parts=self.first.parts), {**settings, "prune": "none"})

    @cached_property
    def controlled(self) -> dict[int, Meeting]:
        return _grown_meetings(self.first, self.control)

    def difference(self, finished: Meeting) -> Difference:
        first, second = self.first, self.second
        *_, original = _forerunners(first, finished.first)
        grown = self.grown.get(original.id)
        in_place = node_path(first, original.id) == node_path(first, finished.first.id)
        pruned = [
            Side(name, trace, node)
            for name, trace, node in (("A", first, finished.first), ("B", second, finished.second))
            if node.replaces is not None
        ]
        both_leaves = not (finished.first.split or finished.second.split)
        shown = finished
        if both_leaves and not any(self.own_rows):
            finding = diagnose(
                Side("A", first, finished.first), Side("B", second, finished.second), same_groups=False
            )
        elif pruned and not both_leaves and (not grown or not in_place or grown.agree or grown.same_groups):
            finding = self._pruning(pruned[0], grew_alike=bool(grown and in_place and grown.agree))
        else:
            shown = grown if grown and in_place and not both_leaves else finished
            finding = self._growth(shown)
            later = " and ".join(side.name for side in pruned if not both_leaves)
            finding = finding._replace(
                evidence=finding.evidence + (f" Pruning then changed it in {later}." if later else "")
            )
        path = tuple(phrases.way_to(first, finished.first.id))
        steps = _step_of(first, shown.first), _step_of(second, shown.second)
        return Difference(
            path, finding.cause, rich(finding.evidence), (finished.first.id, finished.second.id), steps
        )

    def _pruning(self, side: Side, *, grew_alike: bool) -> Finding:
        verdict = side.trace.steps[_step_of(side.trace, side.node)].verdict
        assert verdict
        alike = "Both grew the same split here. " if grew_alike else ""
        deed = (
            "made it a leaf" if verdict.outcome == "pruned" else "raised a branch from below into its place"
        )
        rows = " They also grew on different rows." if any(self.own_rows) else ""
        return Finding(
            "pruning",
            f"{alike}In {side.name}, {_METHODS[verdict.method]} {deed}.{rows}",
        )

    def _growth(self, meeting: Meeting) -> Finding:
        a, b = Side("A", self.first, meeting.first), Side("B", self.second, meeting.second)
        if a.node.by_hand or b.node.by_hand or not any(self.own_rows):
            return diagnose(a, b, same_groups=meeting.same_groups)
        sizes = [len(trace.part_rows(Part.TRAIN)) for trace in (self.first, self.second)]
        shared = sizes[0] - self.own_rows[0]
        rows = f"A grows on {count(sizes[0], 'row')} and B on {sizes[1]:,}, with {shared:,} in common."
        control = self.controlled.get(meeting.first.id)
        if control is None:
            return Finding("different rows", rows)
        if control.agree:
            return Finding("different rows", f"{rows} Given A's rows, B's settings decide as A does here.")
        found = diagnose(a, Side("B", self.control, control.second), same_groups=control.same_groups)
        return found._replace(evidence=f"{rows} But they would part here on A's rows too. {found.evidence}")
