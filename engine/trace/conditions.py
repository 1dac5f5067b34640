"""Each node's region of the feature space: the questions on its path, merged column by column."""

from math import inf
from typing import NamedTuple

from treestep.engine.nodes import MISSING, Node, Question
from treestep.engine.trace.trace import Trace


class Condition(NamedTuple):
    """What one column of a row must hold to reach a node."""

    # A known number x passes if low < x ≤ high.
    low: float = -inf
    high: float = inf
    # The categories that pass; None for a column of numbers.
    categories: frozenset[int] | None = None
    # Whether a missing value passes. In C4.5 it is a share of the row that does.
    missing: bool = True

    @property
    def known(self) -> bool:
        """Whether any known value passes."""
        return self.low < self.high if self.categories is None else bool(self.categories)

    def meet(self, other: "Condition") -> "Condition":
        """Both conditions at once."""
        sets = [each.categories for each in (self, other) if each.categories is not None]
        categories = frozenset.intersection(*sets) if sets else None
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Condition(low, high, categories, self.missing and other.missing)


# By column, in the order in which the path first asks about them.
Region = dict[int, Condition]


def regions(trace: Trace) -> list[Region]:
    """Every node's region, by id. A category without a branch stays outside all the children."""
    found: list[Region] = []
    for node in trace.nodes:
        if node.parent is None:
            found.append({})
            continue
        parent, above = trace.nodes[node.parent], found[node.parent]
        assert parent.split is not None
        column = parent.split.question.column
        own = _branch_condition(trace, parent, parent.split.question, node.branch)
        if trace.algorithm.shares_missing:
            own = own._replace(missing=trace.nodes[parent.children[node.branch]].samples > 0)
        found.append({**above, column: above[column].meet(own) if column in above else own})
    return found


def _branch_condition(trace: Trace, node: Node, question: Question, branch: int) -> Condition:
    """The values that take one branch."""
    if question.groups:
        codes = frozenset(question.groups[branch])
        if not codes:
            every = range(MISSING, len(trace.table.features[question.column].categories or ()))
            codes = frozenset(every).difference(*question.groups)
        return Condition(categories=codes - {MISSING}, missing=MISSING in codes)
    missing = branch == (trace.larger_child(node) if question.missing is None else question.missing)
    threshold = inf if question.bound is None else question.bound
    return Condition(low=threshold, missing=missing) if branch else Condition(high=threshold, missing=missing)
