"""What an exercise asks, with the short answer to each question."""

from typing import NamedTuple

from treestep.app.core.numbers import WORKING_PLACES, exact, figure, percent
from treestep.app.core.text import capital, series
from treestep.app.explain import names, phrases
from treestep.app.explain.bench import Bench
from treestep.app.explain.criteria import quantity, score_name
from treestep.app.practice.exercises import Exercise
from treestep.app.practice.properties import root_of, with_gini
from treestep.app.practice.retracing import is_honest
from treestep.app.practice.typed import readings
from treestep.app.practice.worksheet import Cell, worksheet
from treestep.engine import Part, Trace, grown_tree


class Task(NamedTuple):
    text: str
    # The part of the answer that can be typed or picked, and marked.
    label: str
    answer: str | float | Cell
    # The whole answer, in a sentence.
    key: str
    choices: tuple[str, ...] = ()

    @property
    def short_answer(self) -> str:
        if isinstance(self.answer, Cell):
            return _figure(self.answer.exact)
        return self.answer if isinstance(self.answer, str) else exact(self.answer)

    def is_met_by(self, given: str) -> bool:
        if isinstance(self.answer, str):
            return given == self.answer
        typed = readings(given)
        if isinstance(self.answer, Cell):
            return any(is_honest(self.answer, each, {}) for each in typed)
        return any(each.equals(self.answer) for each in typed)


def tasks(exercise: Exercise) -> list[Task]:
    trace, wanted = exercise.trace, exercise.wanted
    bench = Bench(trace, 0)
    rows = "training rows" if wanted.held_out else "whole table"
    entropy = worksheet(bench, bench.trial(bench.ranking[0].question)).node.impurity
    holds = phrases.class_counts(trace.classes, bench.node.counts)
    return [
        Task(
            f"Find the entropy of {trace.table.target.name} over the {rows}.",
            "Entropy",
            entropy,
            f"With {holds}, it is {quantity(trace.criterion, entropy.exact, _figure(entropy.exact))}.",
        ),
        *(_trap(exercise) if wanted.identifier else [_gains(trace)]),
        *([_threshold(trace)] if wanted.measured else []),
        *([_gini(trace)] if wanted.disagreeing else []),
        _tree(exercise),
        *(_pruning(trace) if wanted.held_out else []),
        _prediction(exercise),
    ]


def _figure(number: float) -> str:
    return figure(number, WORKING_PLACES)


def _root_task(text: str, label: str, trace: Trace) -> Task:
    scores = [f"{c.feature} {_figure(c.score)}" for c in phrases.ranked(trace.nodes[0])]
    score = capital(score_name(trace.criterion))
    key = f"{score}: {series(scores, len(scores))}. {root_of(trace)} wins."
    return Task(text, label, root_of(trace), key, tuple(column.name for column in trace.table.features))


def _gains(trace: Trace) -> Task:
    return _root_task("Find the information gain of each column. Which one is the root?", "Root", trace)


def _gini(trace: Trace) -> Task:
    text = "Score the columns again, by Gini impurity. Which one would be the root then?"
    return _root_task(text, "Root by Gini", with_gini(trace))


def _trap(exercise: Exercise) -> list[Task]:
    name = exercise.theme.identifier[0]
    fooled = _root_task(
        f"Find the information gain of each column, {name} too. Which wins, and why is it no use?",
        "Largest gain",
        exercise.with_identifier("entropy"),
    )
    why = "Each of its branches holds one row and so is pure, but a new row would match none of them."
    text = "Divide each gain by the entropy of its split. Which column has the largest gain ratio?"
    return [
        fooled._replace(key=f"{fooled.key} {why}"),
        _root_task(text, "Largest gain ratio", exercise.with_identifier("gain_ratio")),
    ]


def _threshold(trace: Trace) -> Task:
    best = phrases.ranked(trace.nodes[0])[0]
    assert best.threshold is not None
    cut = names.threshold(phrases.column_of(trace, best.question), best.threshold)
    text = f"Where is {best.feature} best cut, over the whole table?"
    return Task(text, "Threshold", best.threshold, f"At {cut}, the best of {best.cuts} midpoints.")


def _tree(exercise: Exercise) -> Task:
    leaves = len(grown_tree(exercise.trace.nodes).leaves())
    text = "Grow the whole tree by information gain, and draw it. How many leaves has it?"
    if exercise.wanted.identifier:
        text = f"Leave {exercise.theme.identifier[0]} out. {text}"
    return Task(text, "Leaves", leaves, f"It has {leaves} leaves.")


def _pruning(trace: Trace) -> list[Task]:
    leaves, after = trace.summary.leaves, trace.summary.test_score or 0.0
    before = trace.score(Part.TEST, grown_tree(trace.nodes)) or 0.0
    return [
        Task(
            "Working upwards, replace a branch with a leaf (the majority of its training rows) wherever "
            "that makes no more errors on the validation rows. How many leaves are left?",
            "Leaves left",
            leaves,
            f"Pruning keeps {leaves} leaves.",
        ),
        Task(
            "What share of the test rows does the pruned tree get right? Compare it with the full tree.",
            "Share right",
            after,
            f"The pruned tree gets {percent(after)} right, and the full tree {percent(before)}.",
        ),
    ]


def _prediction(exercise: Exercise) -> Task:
    trace = exercise.trace
    label = trace.classes[int(trace.predict_codes(exercise.new_row)[0])]
    tree = "the pruned tree" if exercise.wanted.held_out else "your tree"
    text = f"What does {tree} predict for {series(exercise.new_row_words)}?"
    return Task(text, trace.table.target.name, label, f"It predicts {label}.", trace.classes)
