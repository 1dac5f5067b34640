"""One row's way down a tree, question by question."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treestep.app.core.numbers import count, percent
from treestep.app.core.text import Rich, bold, rich, series
from treestep.app.explain import names, phrases
from treestep.engine import Column, Node, Question, Trace, Tree
from treestep.engine.trace import PathStep, decision_path

_SIDES = ("left", "right")


class Journey(NamedTuple):
    """`row` holds one value in each column, in the table's own category codes."""

    trace: Trace
    tree: Tree
    row: Sequence[Column]
    # The nodes that a later step decides.
    waiting: frozenset[int]

    def turns(self) -> list[PathStep]:
        return decision_path(self.trace, self.row, 0, self.tree)

    def prediction(self) -> str | float:
        value = float(self.trace.predict_codes(self.row, self.tree)[0])
        return self.trace.classes[int(value)] if self.trace.classes else value

    def verdict(self, turns: Sequence[PathStep]) -> Rich:
        trace, ends = self.trace, [turn for turn in turns if not turn.onward]
        if len(ends) == 1:
            return rich(f"Predicts {bold(phrases.prediction(trace.nodes[ends[0].node]))}")
        votes = np.sum([turn.share * trace.class_shares(turn.node) for turn in ends], axis=0).tolist()
        ranked = sorted(zip(votes, trace.classes, strict=True), key=lambda pair: -pair[0])
        tally = series([f"{percent(vote)} {label}" for vote, label in ranked if vote])
        return rich(f"Predicts {bold(str(self.prediction()))}: the {len(ends):,} leaves vote {tally}")

    def text(self, turn: PathStep) -> Rich:
        node = self.trace.nodes[turn.node]
        part = (
            f"{percent(turn.share)} of the row, at {phrases.condition(self.trace, node)}:"
            if turn.share < 1
            else ""
        )
        if turn.how == "leaf" or node.split is None:
            return rich(part, self._arrival(node))
        return rich(part, self._answer(turn, node, node.split.question))

    def _arrival(self, node: Node) -> str:
        said = bold(phrases.prediction(node))
        if not node.samples:
            return f"No training row came this way, so it takes the parent's prediction, {said}."
        place = "This node is not decided yet, and has" if node.id in self.waiting else "The leaf has"
        if not self.trace.classes:
            return f"{place} {count(node.samples, 'row')} with a mean of {said}."
        holds = phrases.class_counts(self.trace.classes, node.counts)
        return f"{place} {holds}, so it says {said}. {phrases.class_tie(self.trace, node)}".rstrip()

    def _answer(self, turn: PathStep, node: Node, question: Question) -> str:
        column, given = phrases.column_of(self.trace, question), self.row[question.column]
        value = float(given.values[0])
        shown = bold(names.value(given, value))
        if turn.how == "shared":
            return f"{bold(column.name)} is missing, so the row is shared among the branches, by their sizes."
        if turn.how == "no branch":
            return (
                f"{bold(column.name)} is {shown}, which is unseen at this node and has no branch. "
                f"The row stops here and takes the node's prediction, {bold(phrases.prediction(node))}."
            )
        branch = self.trace.nodes[turn.onward[0]].branch
        if question.kind == "categories":
            way = "take that branch" if question.groups[branch] else "unseen at this node, so take “other”"
            return f"{bold(column.name)}? It is {shown}: {way}."
        if question.kind == "subset":
            group = f", with {names.edge(column, question, branch)}" if question.groups[branch][1:] else ""
            return f"{bold(column.name)}? It is {shown}: go {_SIDES[branch]}{group}."
        if question.kind == "missing":
            return f"Does {bold(column.name)} have a value? {('Yes', 'No')[branch]}: go {_SIDES[branch]}."
        return (
            f"Is {bold(_comparison(column, question, value))}? It is {shown}{self._side(turn, node, branch)}"
        )

    def _side(self, turn: PathStep, node: Node, branch: int) -> str:
        if turn.how == "missing":
            return f": go {_SIDES[branch]}, as the training rows with no value did."
        if turn.how == "larger child":
            left, right = (self.trace.nodes[child].samples for child in node.children)
            why = (
                "the branches are equal, and a tie goes right"
                if left == right
                else "that branch has more rows"
            )
            return f", as it was in no training row here. Go {_SIDES[branch]}: {why}."
        return f": {('yes', 'no')[branch]}, go {_SIDES[branch]}."


def _comparison(column: Column, question: Question, value: float) -> str:
    """With the whole threshold, where a new value falls between it and its shortened form."""
    assert question.threshold is not None
    printed = names.printed_threshold(column, question.threshold)
    agrees = (value <= printed) == (value <= question.threshold)
    return f"{column.name} ≤ {names.value(column, printed if agrees else question.threshold)}"
