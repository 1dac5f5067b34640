"""One node with its rows at hand, from which its splits are worked out."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from treestep.app.core.numbers import WORKING_PLACES, count
from treestep.app.core.text import capital, rich
from treestep.app.explain import impurity, phrases
from treestep.app.explain.arithmetic import Block, Working
from treestep.app.explain.impurity import MOST_LISTED_ROWS, MOST_TERMS, Listed
from treestep.app.explain.measure import Measure
from treestep.engine import Candidate, Question, Trace
from treestep.engine.criteria import BranchStats
from treestep.engine.data import NodeSamples
from treestep.engine.predict import branches_of
from treestep.engine.splitter import SplitEvaluation, evaluate_splits
from treestep.engine.trace import node_samples, rows_of

# A question, and one of its branches.
Branch = tuple[Question, int]


class Bench:
    def __init__(self, trace: Trace, node: int) -> None:
        self.trace, self.node = trace, trace.nodes[node]
        self.measure = Measure.of(trace.settings)
        # The working of each split that has been asked for, since several steps show the same one.
        self.worked: dict[Question, Working] = {}
        self._trials: dict[Question, SplitEvaluation] = {}

    @cached_property
    def crowd(self) -> NodeSamples:
        return node_samples(self.trace, self.node.id)

    @cached_property
    def ranking(self) -> list[Candidate]:
        return phrases.ranked(self.node)

    @cached_property
    def candidates(self) -> dict[int, Candidate]:
        return {candidate.question.column: candidate for candidate in self.node.candidates}

    def trials(self, questions: Sequence[Question]) -> list[SplitEvaluation]:
        """Splits on one column."""
        candidate = self.candidates.get(questions[0].column)
        return evaluate_splits(self.crowd, questions, self.trace.context, candidate.cuts if candidate else 1)

    def trial(self, question: Question) -> SplitEvaluation:
        if question not in self._trials:
            [self._trials[question]] = self.trials([question])
        return self._trials[question]

    def impurity(self) -> Block:
        """The node's own impurity, as the answer."""
        node = self.node
        mean = None if isinstance(node.prediction, str) else node.prediction
        tally = BranchStats(node.samples, node.counts, node.impurity, mean)
        title = f"{capital(self.measure.impurity)} of this node, S"
        return self.block(title, tally, strong=True)._replace(key=True, shared="node")

    def block(
        self,
        title: str,
        tally: BranchStats,
        places: int = WORKING_PLACES,
        index: str = "",
        branch: Branch | None = None,
        *,
        strong: bool = False,
    ) -> Block:
        """The impurity of the node's rows, S, or of one branch's, S with the subscript `index`."""
        classes, measure = self.trace.classes, self.measure
        gloss = "" if branch else self._symbols(tally)
        if not classes:
            weighted, listed = (
                self.trace.context.root_samples.weights is not None,
                self._listed(tally, branch),
            )
            lines = impurity.from_values(index, tally, places, listed, weighted=weighted, strong=strong)
            return Block(rich(f"{title}: {count(tally.samples, 'row')}"), lines, gloss=gloss)
        line = impurity.from_counts(
            measure, index, tuple(tally.counts), tally.impurity, places, strong=strong
        )
        lumped = impurity.largest(tally.counts)[1] if measure.criterion != "error" else []
        note = f"The last term adds up the {len(lumped)} smallest classes." if lumped else ""
        holds = phrases.class_counts(classes, tally.counts, MOST_TERMS)
        return Block(rich(f"{title}: {holds}"), (line,), note, gloss)

    def _symbols(self, tally: BranchStats) -> str:
        if not self.trace.classes:
            weight = "" if self.trace.context.root_samples.weights is None else " w is a row's weight."
            return f"y is {self.trace.table.target.name}, ȳ its mean and n the number of rows.{weight}"
        if self.measure.is_entropy and not all(tally.counts):
            return "A class with no rows adds nothing: 0 log 0 counts as 0."
        return "Each p is one class's share of the rows."

    def _listed(self, tally: BranchStats, branch: Branch | None) -> Listed | None:
        """The targets and weights of the node's rows, or of one branch's, if there are a few."""
        weights = self.trace.context.root_samples.weights
        if tally.samples > MOST_LISTED_ROWS * (1 if weights is None else weights.max()):
            return None
        crowd = self.crowd
        inside = np.arange(len(crowd.rows))
        if branch:
            inside = np.flatnonzero(
                branches_of(crowd, [branch[0]], self.trace.table.features, 1) == branch[1]
            )
        if not 1 < len(inside) <= MOST_LISTED_ROWS:
            return None
        return list(zip(crowd.target[inside].tolist(), rows_of(crowd).weights[inside].tolist(), strict=True))
