"""Works out any split of a node in full, for the working and for choices made by hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from treestep.engine import c45
from treestep.engine.batch import measure
from treestep.engine.categories import all_subsets
from treestep.engine.crowd import Crowd, divide
from treestep.engine.found import NO_MISSING
from treestep.engine.nodes import MISSING, Candidate, Question
from treestep.engine.questions import ask
from treestep.engine.route import node_crowd
from treestep.engine.rules import TIE, Rules
from treestep.engine.scan import number_cuts
from treestep.engine.scores import number_question
from treestep.engine.table import Column, Floats, Ints

if TYPE_CHECKING:
    from treestep.engine.trace import Trace

# A sweep lists every subset of this many categories or fewer; of more, only the best.
MOST_CATEGORIES_SWEPT = 6
_MOST_ENTRIES_AT_ONCE = 2**19


class Tally(NamedTuple):
    """Some rows, summed. `counts` is empty for a numeric target, and `mean` None for classes or no rows."""

    samples: float
    counts: Sequence[float]
    impurity: float
    mean: float | None


class Trial(NamedTuple):
    """gain = known.samples ÷ the node's samples × (known.impurity − weighted) − penalty."""

    question: Question
    # The rows that the question sorts: all the node's, but in C4.5 only those with a value.
    known: Tally
    branches: list[Tally]
    weighted: float
    # C4.5: the weight of the rows without a value, and the penalty for having `cuts` thresholds to try.
    unknown: float
    cuts: int
    penalty: float
    gain: float
    # Both None unless the criterion is gain ratio.
    split_entropy: float | None
    ratio: float | None

    @property
    def score(self) -> float:
        return self.gain if self.ratio is None else self.ratio


def _tallies(crowd: Crowd, rules: Rules) -> list[Tally]:
    batch = measure(crowd, rules)
    counts = batch.sums.T.tolist() if rules.classes else [()] * len(batch)
    means = [None] * len(batch) if batch.means is None else batch.means.tolist()
    figures = zip(batch.samples.tolist(), counts, batch.impurity.tolist(), means, strict=True)
    return [
        Tally(samples, count, impurity, mean if samples else None)
        for samples, count, impurity, mean in figures
    ]


def work_out(crowd: Crowd, questions: Sequence[Question], rules: Rules, cuts: int = 1) -> list[Trial]:
    """Ask one node's rows each of these questions, all on one column that had `cuts` to choose from."""
    column = rules.table.features[questions[0].column]
    whole = known = _tallies(crowd, rules)[0]
    if rules.is_c45:
        crowd = crowd.at_one_node(np.flatnonzero(~np.isnan(column.values[crowd.rows])))
        known = _tallies(crowd, rules)[0]
    if len(questions) > 2 and len(crowd.rows) > 8 * len(questions) and column.categories is None:
        crowd, column = _condense(crowd, column, questions, rules)
    columns = {questions[0].column: column}
    trials = []
    at_once = max(_MOST_ENTRIES_AT_ONCE // max(len(crowd.rows), 1), 1)
    for first in range(0, len(questions), at_once):
        asked = questions[first : first + at_once]
        copies = crowd.select(np.zeros(len(asked), dtype=np.intp))
        branches = ask(copies, asked, columns, 1)
        tallies = iter(_tallies(divide(copies, branches, np.array([q.branches for q in asked])), rules))
        for question in asked:
            children = [next(tallies) for _ in range(question.branches)]
            trials.append(_trial(question, whole, known, children, cuts, rules))
    return trials


def _condense(
    crowd: Crowd, column: Column, questions: Sequence[Question], rules: Rules
) -> tuple[Crowd, Column]:
    """A few weighted rows, with their own column, that give the same tallies at each of these thresholds."""
    thresholds = np.unique([q.threshold for q in questions if q.threshold is not None])
    # One value stands for each band between thresholds, and the last for missing values.
    stand_ins = np.concatenate([thresholds, [np.inf, np.nan]])
    band = stand_ins.searchsorted(column.values[crowd.rows])
    bands = measure(divide(crowd, band, np.array([len(stand_ins)])), rules)
    if bands.means is None:
        target, rows = bands.sums.nonzero()
        weights = bands.sums[target, rows].astype(np.float64)
    else:
        # Two rows, a standard deviation either side of the mean, have the band's mean and variance.
        rows = np.flatnonzero(bands.samples).repeat(2)
        target = bands.means[rows] + np.sqrt(bands.impurity[rows]) * np.resize([-1, 1], len(rows))
        weights = bands.samples[rows] / 2
    return Crowd(rows, weights, np.array([len(rows)]), target), Column(column.name, stand_ins)


def _trial(
    question: Question, whole: Tally, known: Tally, branches: list[Tally], cuts: int, rules: Rules
) -> Trial:
    weighted = sum(branch.samples * branch.impurity for branch in branches) / (known.samples or 1)
    drop = known.impurity - weighted
    gain = known.samples / whole.samples * drop if drop > TIE * known.impurity else 0.0
    unknown, penalty, entropy, ratio = whole.samples - known.samples, 0.0, None, None
    if rules.is_c45 and question.kind == "threshold":
        penalty = float(c45.threshold_penalty(np.array(cuts), np.array(whole.samples)))
    if rules.by_ratio:
        entropy = float(rules.criterion.impurity([*(branch.samples for branch in branches), unknown]))
        ratio = (gain - penalty) / entropy if entropy > 0 else 0.0
    return Trial(question, known, branches, weighted, unknown, cuts, penalty, gain - penalty, entropy, ratio)


def present_categories(crowd: Crowd, column: Column) -> list[int]:
    """The category codes among some rows, in order, with the missing value last."""
    values = np.unique(column.values[crowd.rows])
    return [MISSING if np.isnan(value) else int(value) for value in values.tolist()]


def candidate_of(trace: "Trace", node: int, column: int) -> Candidate | None:
    return next((c for c in trace.nodes[node].candidates if c.question.column == column), None)


@dataclass(frozen=True)
class Sweep:
    """Every allowed way to split a node on one column, by rising threshold."""

    # What the column's cuts are chosen by: the gain, or the plain gain ratio.
    scores: Floats
    # The position of the column's candidate.
    best: int
    _rules: Rules
    _column: int
    # For numbers: the ranks on either side of each cut, and the branch of missing values.
    _cuts: Ints | None = None
    _subsets: Sequence[Question] = ()

    def __len__(self) -> int:
        return len(self.scores)

    def question(self, position: int) -> Question:
        if self._cuts is None:
            return self._subsets[position]
        return number_question(self._rules, self._column, *self._cuts[position].tolist())


def sweep(trace: "Trace", node: int, column: int) -> Sweep:
    """Empty where the column offers no split at the node."""
    rules, crowd = trace.rules, node_crowd(trace, node)
    if not len(crowd.rows):
        return Sweep(np.zeros(0), 0, rules, column)
    if rules.is_categorical[column]:
        return _sweep_categories(crowd, candidate_of(trace, node, column), column, rules)
    with np.errstate(divide="ignore", invalid="ignore"):
        cuts = number_cuts(measure(crowd, rules), column, rules)
        rungs = np.flatnonzero(cuts.key < np.inf)
        none = np.zeros_like(rungs)
        found = cuts.describe(rungs, none, none + len(rungs), none)
        best = int(rungs.searchsorted(cuts.best()[1][0]))
    missing = none + NO_MISSING if found.missing is None else found.missing
    scores = found.gain if rules.is_c45 else found.score
    return Sweep(scores, best, rules, column, np.column_stack([found.low, found.high, missing]))


def _sweep_categories(crowd: Crowd, candidate: Candidate | None, column: int, rules: Rules) -> Sweep:
    if candidate is None:
        return Sweep(np.zeros(0), 0, rules, column)
    questions = [candidate.question]
    present = np.array(present_categories(crowd, rules.table.features[column]))
    if candidate.question.kind == "subset" and len(present) <= MOST_CATEGORIES_SWEPT:
        sides = ((present[left].tolist(), present[~left].tolist()) for left in all_subsets(len(present)))
        questions = [Question("subset", column, None, (tuple(left), tuple(right))) for left, right in sides]
    least = rules.least(rules.settings.min_samples_leaf)
    trials = [
        trial
        for trial in work_out(crowd, questions, rules)
        if trial.question == candidate.question or min(branch.samples for branch in trial.branches) >= least
    ]
    allowed = [trial.question for trial in trials]
    scores = np.array([trial.gain if rules.is_c45 else trial.score for trial in trials])
    return Sweep(scores, allowed.index(candidate.question), rules, column, None, allowed)
