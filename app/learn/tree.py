"""A tree as a lesson's template sees it: nodes found by their branches, and splits by their columns."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from treestep.app.explain import names, phrases, working
from treestep.app.explain.arithmetic import Block, Working
from treestep.app.explain.node_explainer import NodeExplainer
from treestep.app.learn.questions import NumberQuestion
from treestep.app.practice.worksheet import worksheet
from treestep.app.query import Query
from treestep.app.study import Study, open_study
from treestep.engine import Node, Question
from treestep.engine.criteria import BranchStats
from treestep.engine.data import align
from treestep.engine.trace import decision_path, sweep


@dataclass(frozen=True)
class ExplorerState:
    """What a lesson's explorer shows: a tree, and one of its steps."""

    query: dict[str, str]
    # From 0.
    index: int
    # What a link cannot hold: the split being tried, or the row being followed.
    extra: dict[str, object] = field(default_factory=dict)

    @property
    def link(self) -> str:
        return urlencode({**self.query, "step": self.index + 1})


def study_of(table: str, settings: dict[str, object]) -> tuple[dict[str, str], Study]:
    """The query that names an example with these settings in a link, and its study."""
    query = {"table": table, **{name: str(value) for name, value in settings.items()}}
    return query, open_study(Query.parse(query))


class LessonTree:
    """The tree of an example. The settings are those of a link."""

    def __init__(self, table: str, **settings: object) -> None:
        self.query, self.study = study_of(table, settings)
        self.trace, self.source = self.study.trace, self.study.source
        self.summary, self.classes = self.trace.summary, self.trace.classes
        self.columns = [column.name for column in self.trace.table.features]
        self.size = len(self.trace.table)

    def but(self, **settings: object) -> "LessonTree":
        changed: dict[str, Any] = {**self.query, **settings}
        return LessonTree(**changed)

    @cached_property
    def root(self) -> "LessonNode":
        return LessonNode(self, self.trace.nodes[0])

    @property
    def leaves(self) -> list["LessonNode"]:
        return [LessonNode(self, self.trace.nodes[leaf]) for leaf in self.trace.tree.leaves()]

    @property
    def end(self) -> ExplorerState:
        return self.at(len(self.trace.steps) - 1)

    def at(self, index: int) -> ExplorerState:
        return ExplorerState(self.query, index)

    def step(self, node: int, *kinds: str, column: int | None = None) -> ExplorerState:
        """A node's first step of one of these kinds."""
        own = ((at, step) for at, step in enumerate(self.trace.steps) if step.node == node)
        return self.at(next(at for at, step in own if step.kind in kinds and column in (None, step.column)))

    def verdicts(self, outcome: str, *, ties: bool = True) -> list[int]:
        """The pruning steps that came out this way."""
        found = ((at, step.verdict) for at, step in enumerate(self.trace.steps) if step.verdict)
        matching = ((at, verdict) for at, verdict in found if verdict.outcome == outcome)
        return [at for at, verdict in matching if ties or verdict.as_leaf.cost != verdict.as_subtree.cost]

    def row(self, position: int) -> dict[str, str]:
        """A row of the table, as it is typed."""
        return dict(zip(self.source.names, self.source.cells(position), strict=True))

    def path(self, *values: object) -> "LessonPath":
        """The decision path of a row with these values, one for each column."""
        row = align(self.trace.table.features, [list(values)])
        nodes = [LessonNode(self, self.trace.nodes[turn.node]) for turn in decision_path(self.trace, row, 0)]
        return LessonPath(self, [float(column.values[0]) for column in row], nodes)


@dataclass(frozen=True)
class LessonPath:
    tree: LessonTree
    # Each column's number, or its category's code.
    values: list[float]
    nodes: list["LessonNode"]

    @property
    def prediction(self) -> str:
        return self.nodes[-1].prediction

    def after(self, questions: int) -> ExplorerState:
        ids = [each.node.id for each in self.nodes[: questions + 1]]
        return replace(self.tree.end, extra={"probe": {"values": self.values, "path": ids}})

    @property
    def end(self) -> ExplorerState:
        return self.after(len(self.nodes))


class LessonNode:
    """A node, with its figures and splits."""

    def __init__(self, tree: LessonTree, node: Node) -> None:
        self.tree, self.trace, self.node = tree, tree.trace, node
        self.explainer = NodeExplainer(self.trace, node.id)
        self.rows, self.impurity = node.samples, node.impurity
        self.counts = dict(zip(self.trace.classes, node.counts, strict=True))
        self.contents = phrases.class_counts(self.trace.classes, node.counts)
        self.prediction = phrases.prediction(node)

    def child(self, branch: str | int) -> "LessonNode":
        """By the words on its branch, or by its position."""
        position = branch if isinstance(branch, int) else self.split.edges.index(branch)
        return LessonNode(self.tree, self.trace.nodes[self.node.children[position]])

    @property
    def condition(self) -> str:
        """The condition on the branch that leads here."""
        return phrases.condition(self.trace, self.node)

    @property
    def split(self) -> "LessonSplit":
        assert self.node.split
        return LessonSplit(self, self.node.split.question)

    @property
    def ranking(self) -> list["LessonSplit"]:
        """Each column's best split, best first."""
        return [LessonSplit(self, candidate.question) for candidate in self.explainer.ranking]

    def on(self, column: str) -> "LessonSplit":
        return LessonSplit(self, self.explainer.candidates[self.tree.columns.index(column)].question)

    def cuts(self, column: str) -> list["LessonSplit"]:
        swept = sweep(self.trace, self.node.id, self.tree.columns.index(column))
        return [LessonSplit(self, swept.question(at)) for at in range(len(swept))]

    @property
    def working(self) -> Block:
        return self.explainer.impurity()

    @property
    def opened(self) -> ExplorerState:
        return self.tree.step(self.node.id, "node", "leaf")

    @property
    def decided(self) -> ExplorerState:
        return self.tree.step(self.node.id, "split", "leaf")

    def ask(self) -> NumberQuestion:
        """Its impurity, as a question."""
        return self.ranking[0].ask("node.impurity")


class LessonSplit:
    """One split of a node, whether or not the tree makes it."""

    def __init__(self, parent: LessonNode, question: Question) -> None:
        self.parent, self.question = parent, question
        self.evaluation, self.threshold = parent.explainer.evaluate(question), question.threshold
        self.gain, self.weighted = self.evaluation.gain, self.evaluation.weighted
        column = phrases.column_of(parent.trace, question)
        self.column, self.name = column.name, names.split(column, question)
        self.edges = [names.edge(column, question, branch) for branch in range(question.branches)]
        self.branch_contents = [phrases.describe_rows(parent.trace, b) for b in self.evaluation.branches]

    def branch(self, edge: str) -> BranchStats:
        return self.evaluation.branches[self.edges.index(edge)]

    def contents(self, edge: str) -> str:
        return self.branch_contents[self.edges.index(edge)]

    @property
    def working(self) -> Working:
        """The node's impurity, each branch's, then the results."""
        return working.of_split(self.parent.explainer, self.question)

    @property
    def scored(self) -> ExplorerState:
        """The step that scores its column."""
        return self.parent.tree.step(self.parent.node.id, "candidate", column=self.question.column)

    @property
    def previewed(self) -> ExplorerState:
        """That step, with this very threshold on show."""
        cut = {"column": self.question.column, "threshold": self.threshold}
        return replace(self.scored, extra={"cut": cut})

    def ask(self, cell: str) -> NumberQuestion:
        """A cell of its worksheet, such as "gain", as a question."""
        sheet = worksheet(self.parent.explainer, self.evaluation)
        [asked] = (each for each in sheet.cells if each.id == cell)
        return NumberQuestion(sheet, self.parent.trace.criterion, asked)
