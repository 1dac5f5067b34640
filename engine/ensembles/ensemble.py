"""The record of an ensemble. Each member adds to every row's *totals*, which decide its prediction.

The totals are votes in bagging and forests (or the sum of the members' numbers), says in AdaBoost, and in
gradient boosting the running prediction, or the log odds of the classes that the training rows have.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from treestep.engine import route
from treestep.engine.accuracy import Result
from treestep.engine.ensembles.history import Moment, history
from treestep.engine.model import Model
from treestep.engine.table import Column, Floats, Ints, Part
from treestep.engine.trace import Trace


class Share(NamedTuple):
    """How one member counts."""

    # From 0. Gradient boosting of three or more classes grows a tree for each class in a round.
    round: int
    # What its answer is multiplied by: 1, AdaBoost's say, or gradient boosting's learning rate.
    say: float = 1.0
    # AdaBoost: the weighted share of the rows that it gets wrong.
    error: float | None = None
    # Gradient boosting: the column of the totals that it adds to, and its answer at each node. For classes
    # that is a Newton step: the sum of the residuals ÷ `curvature`, times (K − 1) / K for three or more.
    column: int = 0
    values: Floats | None = None
    curvature: Floats | None = None


class EnsembleStep(NamedTuple):
    kind: Literal["member", "summary"]
    # The last member that counts at this step.
    member: int


class Scores(NamedTuple):
    """Accuracy or R², and None where there are no such rows."""

    train_score: float
    validation_score: float | None
    test_score: float | None
    # On the rows that some member did not draw, by those members alone.
    out_of_bag_score: float | None


@dataclass(eq=False, repr=False)
class Ensemble(Model):
    """A member's own table holds the weights that it was grown with, or the residuals that it fits."""

    members: list[Trace] = field(default_factory=list)
    shares: list[Share] = field(default_factory=list)
    # Gradient boosting: the totals before the first tree.
    start: Floats | None = None
    # Why boosting ended before `trees` rounds: its last member made no mistake, or was no better than chance.
    stop: Literal["perfect", "useless"] | None = None

    def __repr__(self) -> str:
        return f"<Ensemble of {len(self.members):,} trees ({self.settings.ensemble})>"

    @property
    def steps(self) -> list[EnsembleStep]:
        steps = [EnsembleStep("member", member) for member in range(len(self.members))]
        return [*steps, EnsembleStep("summary", len(steps) - 1)]

    @property
    def is_bagged(self) -> bool:
        return self.settings.ensemble in ("bagging", "forest")

    def answers(self, member: int, columns: Sequence[Column], rows: Ints | None = None) -> Floats:
        """One member's class or number for each row, before its say."""
        trace, values = self.members[member], self.shares[member].values
        if values is None:
            return route.predict(trace, columns, None, rows)
        landing = route.land(trace, columns, None, rows)
        answers = np.empty(len(landing.rows))
        answers[landing.rows] = values[landing.nodes]
        return answers

    def fitted_code(self, member: int) -> int:
        """The class whose log odds a tree of gradient boosting adds to. Of two, it is the second."""
        seen = self.rules.seen_classes
        return int(seen[1 if len(seen) == 2 else self.shares[member].column])

    def starting_totals(self, rows: int) -> Floats:
        start = np.zeros(len(self.classes) or 1) if self.start is None else self.start
        return np.tile(start, (rows, 1))

    def add(self, totals: Floats, member: int, answers: Floats, rows: Ints | None = None) -> None:
        """Add a member's answers to the totals of all rows, or of the given ones."""
        share, rows = self.shares[member], np.arange(len(totals)) if rows is None else rows
        if self.classes and share.values is None:
            totals[rows, answers[rows].astype(np.intp)] += share.say
        else:
            totals[rows, share.column] += share.say * answers[rows]

    def staged_totals(self, columns: Sequence[Column], rows: Ints | None = None) -> Iterator[Floats]:
        """The totals after each member, in one array that is updated in place."""
        totals = self.starting_totals(len(columns[0].values) if rows is None else len(rows))
        for member in range(len(self.members)):
            self.add(totals, member, self.answers(member, columns, rows))
            yield totals

    def decide(self, totals: Floats, voters: int | Ints) -> Floats:
        """The class or number that the totals of this many members give. The first of tied classes wins."""
        if not self.classes:
            return totals[:, 0] / voters if self.is_bagged else totals[:, 0].copy()
        if self.start is None and not self.shares[0].say:
            # A useless first learner has no say, which leaves the commonest class.
            return np.full(len(totals), self.members[0].node_values[0])
        if self.start is not None:
            best = (totals[:, 0] >= 0).astype(np.intp) if len(self.start) == 1 else totals.argmax(axis=1)
            return self.rules.seen_classes[best].astype(np.float64)
        return np.asarray(totals.argmax(axis=1), dtype=np.float64)

    def class_shares(self, totals: Floats) -> Floats:
        """Each class's share of the vote or, in gradient boosting, its probability."""
        if self.start is not None:
            chances = np.zeros((len(totals), len(self.classes)))
            chances[:, self.rules.seen_classes] = probabilities(totals)
            return chances
        whole = totals.sum(axis=1, keepdims=True)
        return np.asarray(
            np.divide(totals, whole, out=np.full_like(totals, 1 / totals.shape[1]), where=whole > 0)
        )

    def predict_codes(self, columns: Sequence[Column]) -> Floats:
        *_, totals = self.staged_totals(columns)
        return self.decide(totals, len(self.members))

    @cached_property
    def history(self) -> list[Moment]:
        return history(self)

    @property
    def curve(self) -> list[Scores]:
        """The scores after each member."""
        return [
            Scores(together[Part.TRAIN].score, *(_score(together, part) for part in list(Part)[1:]))
            for together, *_ in self.history
        ]

    def node_answers(self, member: int) -> Floats:
        """What a member answers at each of its nodes, before its say."""
        values = self.shares[member].values
        return self.members[member].node_values if values is None else values

    @property
    def summary(self) -> Scores:
        return self.curve[-1]


def _score(results: dict[Part, Result], part: Part) -> float | None:
    return results[part].score if part in results else None


def probabilities(log_odds: Floats) -> Floats:
    """Each class's probability. A single column holds the log odds of the second of two classes."""
    if log_odds.shape[1] == 1:
        log_odds = np.column_stack([np.zeros(len(log_odds)), log_odds])
    odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
