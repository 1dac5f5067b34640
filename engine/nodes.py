"""The records that a trace is made of. Categories, classes and columns are named by position."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

# The category code of a missing value.
MISSING = -1

SplitKind = Literal[
    "threshold",  # x ≤ t, then x > t
    "missing",  # known numbers, then missing ones
    "categories",  # a branch for each category
    "subset",  # two sets of categories
]

Stop = Literal[
    "pure",
    "depth limit",
    "too few rows",
    "no gain",
    "gain too small",
    "no column left",
    "leaf limit",
    "empty branch",
    "chosen by hand",
    "pruned",
]

# Why a column offers no split at a node: it has one value there, every cut leaves a branch below
# `min_samples_leaf`, or a forest did not draw it.
Unusable = Literal["constant", "too few rows", "not drawn"]


class Question(NamedTuple):
    """How a node sends rows to its branches."""

    kind: SplitKind
    column: int
    threshold: float | None = None
    # The category codes of each branch. An empty group is the "other" branch, which takes the rest.
    groups: tuple[tuple[int, ...], ...] = ()
    # The branch that the node's missing numbers take. None if it has none, or shares them out (C4.5).
    missing: int | None = None

    @property
    def branches(self) -> int:
        return len(self.groups) or 2


class Candidate(NamedTuple):
    """A column's best split at a node."""

    feature: str
    question: Question
    # The drop in impurity; in C4.5, after its corrections.
    gain: float
    # The children's impurity, weighted by their rows (in C4.5, the rows with a known value).
    weighted: float
    # Both None unless the criterion is gain ratio.
    split_entropy: float | None = None
    ratio: float | None = None
    # The C4.5 rule that took it out of the running.
    excluded: Literal["penalty", "below average"] | None = None
    # The subset was found by ordering the categories, which may miss the best for three or more classes.
    heuristic: bool = False
    # How many ways to split on the column were scored, and how many others scored as well as this one.
    cuts: int = 1
    tied_cuts: int = 0
    # C4.5: its gain counts towards the average that a split must reach.
    averaged: bool = False
    # C4.5: the weight of the rows with no value in the column, and the threshold before it moved down.
    unknown: float = 0.0
    midpoint: float | None = None

    @property
    def threshold(self) -> float | None:
        return self.question.threshold

    @property
    def score(self) -> float:
        """What the columns are ranked by."""
        return self.gain if self.ratio is None else self.ratio


class Split(NamedTuple):
    """The split that a node made."""

    feature: str
    question: Question
    gain: float
    ratio: float | None = None
    tied_with: tuple[str, ...] = ()
    by_hand: bool = False

    @property
    def kind(self) -> SplitKind:
        return self.question.kind

    @property
    def threshold(self) -> float | None:
        return self.question.threshold


@dataclass(slots=True, eq=False)
class Node:
    """One node as it was made. Pruning never changes it, but appends another that `replaces` it."""

    id: int
    parent: int | None
    # Its position among the parent's children.
    branch: int
    depth: int
    # Sums of row weights. `counts` is empty for a numeric target.
    samples: float
    counts: Sequence[float]
    impurity: float
    # A class label, or the mean.
    prediction: str | float
    # In column order. Empty where the node became a leaf before any column was scored.
    candidates: Sequence[Candidate] = ()
    split: Split | None = None
    children: list[int] = field(default_factory=list)
    stop: Stop | None = None
    replaces: int | None = None

    @property
    def by_hand(self) -> bool:
        """Whether `forced` decided it, as a leaf or as a split."""
        return self.stop == "chosen by hand" or (self.split is not None and self.split.by_hand)


class Side(NamedTuple):
    """One option in a pruning decision, priced leaf by leaf."""

    # For each leaf: its weight of rows, its loss on them, and its cost under the method. The loss is
    # errors (squared, for a numeric target); in cost-complexity pruning it is the impurity.
    samples: tuple[float, ...]
    losses: tuple[float, ...]
    costs: tuple[float, ...]

    @property
    def cost(self) -> float:
        return sum(self.costs)


class Verdict(NamedTuple):
    """A pruning decision about one branch."""

    method: Literal["collapse", "reduced_error", "cost_complexity", "pessimistic", "penalty"]
    outcome: Literal["kept", "pruned", "raised"]
    as_leaf: Side
    as_subtree: Side
    # Pessimistic pruning: the heaviest child (a node id), priced on all the node's rows.
    heaviest: int | None = None
    as_heaviest: Side | None = None
    # Cost-complexity pruning: this link's α.
    alpha: float | None = None


class Step(NamedTuple):
    """One moment of the timeline.

    `node` looks at a node's rows, `candidate` scores one column there, and `split` or `leaf` decides.
    A node that stops before any column is scored has a `leaf` step alone.
    """

    kind: Literal["node", "candidate", "split", "leaf", "prune", "summary"]
    node: int
    column: int | None = None
    verdict: Verdict | None = None
    # The nodes that a pruning step appended. The first takes the place of `node`.
    made: tuple[int, ...] = ()


class Summary(NamedTuple):
    """The finished tree. Scores are accuracy or R², and None where a part has no rows."""

    leaves: int
    depth: int
    train_score: float
    validation_score: float | None
    test_score: float | None
