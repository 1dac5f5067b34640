"""One tree's part in a disagreement, and how it would score the other tree's split."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treestep.app.explain import phrases
from treestep.app.explain.measure import Measure
from treestep.app.explain.text import bold
from treestep.engine.crowd import Crowd
from treestep.engine.nodes import Node, Question
from treestep.engine.route import node_crowd
from treestep.engine.trace import Trace
from treestep.engine.trial import Trial, candidate_of, work_out


@dataclass(frozen=True)
class Side:
    # "A" or "B".
    name: str
    trace: Trace
    node: Node

    @property
    def question(self) -> Question:
        assert self.node.split
        return self.node.split.question

    @property
    def split(self) -> str:
        """The split, in bold words."""
        return bold(phrases.split_name(self.trace, self.question))

    @property
    def column(self) -> str:
        return bold(self.trace.table.features[self.question.column].name)

    @property
    def measure(self) -> str:
        """What it ranks splits by."""
        score = Measure.of(self.trace.settings).score
        return f"C4.5's corrected {score}" if self.is_c45 else score

    @property
    def is_c45(self) -> bool:
        return self.trace.rules.is_c45

    @property
    def slack(self) -> float:
        return phrases.slack(self.trace, self.node)

    @cached_property
    def crowd(self) -> Crowd:
        return node_crowd(self.trace, self.node.id)

    def gaps(self, column: int) -> int:
        """How many of the node's rows have no value in a column."""
        return int(np.isnan(self.trace.table.features[column].values[self.crowd.rows]).sum())

    def trial(self, question: Question) -> Trial:
        """Any split, scored by this tree's rules."""
        candidate = candidate_of(self.trace, self.node.id, question.column)
        return work_out(self.crowd, [question], self.trace.rules, candidate.cuts if candidate else 1)[0]
