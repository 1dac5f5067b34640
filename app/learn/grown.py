"""A tree as a lesson's template sees it: nodes found by their branches, and splits by their columns."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from treestep.app.explain import names, phrases, working
from treestep.app.explain.arithmetic import Block, Working
from treestep.app.explain.bench import Bench
from treestep.app.learn.questions import Sum
from treestep.app.query import Query
from treestep.app.study import Study, open_study
from treestep.engine import Node, Question
from treestep.engine.criteria import BranchStats
from treestep.engine.data import align
from treestep.engine.splitter import SplitEvaluation
from treestep.engine.trace import decision_path, sweep


@dataclass(frozen=True)
class Place:
    """Something that an explorer can show."""

    query: dict[str, str]
    # From 0.
    index: int
    # What a link cannot hold: the split being tried, or the row being followed.
    extra: dict[str, object] = field(default_factory=dict)

    @property
    def link(self) -> str:
        return urlencode({**self.query, "step": self.index + 1})


def study_of(table: str, settings: dict[str, object]) -> tuple[dict[str, str], Study]:
    """With the query that names it in a link."""
    query = {"table": table, **{name: str(value) for name, value in settings.items()}}
    return query, open_study(Query.parse(query))


class Grown:
    """The tree of an example. The settings are those of a link."""

    def __init__(self, table: str, **settings: object) -> None:
        self.query, self.study = study_of(table, settings)
        self.trace, self.source = self.study.trace, self.study.source
        self.summary, self.classes = self.trace.summary, self.trace.classes
        self.columns = [column.name for column in self.trace.table.features]
        self.size = len(self.trace.table)

    def but(self, **settings: object) -> "Grown":
        changed: dict[str, Any] = {**self.query, **settings}
        return Grown(**changed)

    @cached_property
    def root(self) -> "Spot":
        return Spot(self, self.trace.nodes[0])

    @property
    def leaves(self) -> list["Spot"]:
        return [Spot(self, self.trace.nodes[leaf]) for leaf in self.trace.tree.leaves()]

    @property
    def end(self) -> Place:
        return self.at(len(self.trace.steps) - 1)

    def at(self, index: int) -> Place:
        return Place(self.query, index)

    def step(self, node: int, *kinds: str, column: int | None = None) -> Place:
        """A node's first step of one of these kinds."""
        own = ((at, step) for at, step in enumerate(self.trace.steps) if step.node == node)
        return self.at(next(at for at, step in own if step.kind in kinds and column in (None, step.column)))

    def verdicts(self, outcome: str, *, ties: bool = True) -> list[int]:
        """The pruning steps that came out this way."""
        found = ((at, step.verdict) for at, step in enumerate(self.trace.steps) if step.verdict)
        return [
            at for at, v in found if v.outcome == outcome and (ties or v.as_leaf.cost != v.as_subtree.cost)
        ]

    def row(self, position: int) -> dict[str, str]:
        """A row of the table, as it is typed."""
        return dict(zip(self.source.names, self.source.cells(position), strict=True))

    def walk(self, *values: object) -> "Walk":
        """The way down of a row with these values, one for each column."""
        row = align(self.trace.table.features, [list(values)])
        spots = [Spot(self, self.trace.nodes[turn.node]) for turn in decision_path(self.trace, row, 0)]
        return Walk(self, [float(column.values[0]) for column in row], spots)


@dataclass(frozen=True)
class Walk:
    grown: Grown
    # Each column's number, or its category's code.
    values: list[float]
    spots: list["Spot"]

    @property
    def prediction(self) -> str:
        return self.spots[-1].prediction

    def after(self, questions: int) -> Place:
        path = [spot.node.id for spot in self.spots[: questions + 1]]
        return replace(self.grown.end, extra={"probe": {"values": self.values, "path": path}})

    @property
    def end(self) -> Place:
        return self.after(len(self.spots))


class Spot:
    """A node."""

    def __init__(self, grown: Grown, node: Node) -> None:
        self.grown, self.trace, self.node = grown, grown.trace, node
        self.bench = Bench(self.trace, node.id)
        self.rows, self.impurity = node.samples, node.impurity
        self.counts = dict(zip(self.trace.classes, node.counts, strict=True))
        self.mix = phrases.class_counts(self.trace.classes, node.counts)
        self.prediction = phrases.prediction(node)

    def child(self, branch: str | int) -> "Spot":
        """By the words on its branch, or by its position."""
        position = branch if isinstance(branch, int) else self.split.edges.index(branch)
        return Spot(self.grown, self.trace.nodes[self.node.children[position]])

    @property
    def condition(self) -> str:
        """Of the branch that leads here."""
        return phrases.condition(self.trace, self.node)

    @property
    def split(self) -> "Tried":
        assert self.node.split
        return Tried(self, self.node.split.question)

    @property
    def ranking(self) -> list["Tried"]:
        """Each column's best split, best first."""
        return [Tried(self, candidate.question) for candidate in self.bench.ranking]

    def on(self, column: str) -> "Tried":
        return Tried(self, self.bench.candidates[self.grown.columns.index(column)].question)

    def cuts(self, column: str) -> list["Tried"]:
        swept = sweep(self.trace, self.node.id, self.grown.columns.index(column))
        return [Tried(self, swept.question(at)) for at in range(len(swept))]

    @property
    def working(self) -> Block:
        return self.bench.impurity()

    @property
    def opened(self) -> Place:
        return self.grown.step(self.node.id, "node", "leaf")

    @property
    def decided(self) -> Place:
        return self.grown.step(self.node.id, "split", "leaf")

    def ask(self) -> Sum:
        """Its impurity, as a question."""
        return self.ranking[0].ask("node.impurity")


class Tried:
    """One split of a node, whether or not the tree makes it."""

    def __init__(self, spot: Spot, question: Question) -> None:
        self.spot, self.question = spot, question
        self.trial: SplitEvaluation = spot.bench.trial(question)
        self.gain, self.weighted, self.threshold = self.trial.gain, self.trial.weighted, question.threshold
        column = phrases.column_of(spot.trace, question)
        self.column, self.name = column.name, names.split(column, question)
        self.edges = [names.edge(column, question, branch) for branch in range(question.branches)]
        self.mixes = [phrases.tally(spot.trace, branch) for branch in self.trial.branches]

    def branch(self, edge: str) -> BranchStats:
        return self.trial.branches[self.edges.index(edge)]

    def mix(self, edge: str) -> str:
        return self.mixes[self.edges.index(edge)]

    @property
    def working(self) -> Working:
        """The node's impurity, each branch's, then the results."""
        return working.of_split(self.spot.bench, self.question)

    @property
    def scored(self) -> Place:
        """The step that scores its column."""
        return self.spot.grown.step(self.spot.node.id, "candidate", column=self.question.column)

    @property
    def tried(self) -> Place:
        """That step, with this very threshold on show."""
        cut = {"column": self.question.column, "threshold": self.threshold}
        return replace(self.scored, extra={"cut": cut})

    def ask(self, cell: str) -> Sum:
        """A cell of its worksheet, such as "gain", as a question."""
        return Sum.of(self.spot.bench, self.trial, cell)
