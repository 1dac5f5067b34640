"""What an exercise asks, with the short answer to each question."""

from typing import NamedTuple

from treestep.app.core.numbers import WORKING_PLACES, exact, figure, percent
from treestep.app.core.text import capital, series
from treestep.app.explain import names, phrases
from treestep.app.explain.criteria import quantity, score_name
from treestep.app.explain.node_explainer import NodeExplainer
from treestep.app.practice.exercises import Exercise
from treestep.app.practice.properties import root_of, with_gini
from treestep.app.practice.rounding import follows_by_rounding
from treestep.app.practice.typed import parse_typed
from treestep.app.practice.worksheet import Cell, worksheet
from treestep.engine import Part, Trace, grown_tree

_BY_GAIN = "Find the information gain of each column. Which one is the root?"
_BY_GINI = "Score the columns again, by Gini impurity. Which one would be the root then?"


class ExerciseTask(NamedTuple):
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

    def accepts(self, given: str) -> bool:
        if isinstance(self.answer, str):
            return given == self.answer
        typed = parse_typed(given)
        if isinstance(self.answer, Cell):
            return any(follows_by_rounding(self.answer, each, {}) for each in typed)
        return any(each.equals(self.answer) for each in typed)


def tasks(exercise: Exercise) -> list[ExerciseTask]:
    trace, wanted = exercise.trace, exercise.wanted
    explainer = NodeExplainer(trace, 0)
    rows = "training rows" if wanted.held_out else "whole table"
    entropy = worksheet(explainer, explainer.evaluate(explainer.ranking[0].question)).node.impurity
    counts = phrases.class_counts(trace.classes, explainer.node.counts)
    text = f"Find the entropy of {trace.table.target.name} over the {rows}."
    key = f"With {counts}, it is {quantity(trace.criterion, entropy.exact, _figure(entropy.exact))}."
    return [
        ExerciseTask(text, "Entropy", entropy, key),
        *(_identifier_tasks(exercise) if wanted.has_identifier else [_root_task(_BY_GAIN, "Root", trace)]),
        *([_threshold_task(trace)] if wanted.has_numeric else []),
        *([_root_task(_BY_GINI, "Root by Gini", with_gini(trace))] if wanted.criteria_disagree else []),
        _tree_task(exercise),
        *(_pruning_tasks(trace) if wanted.held_out else []),
        _prediction_task(exercise),
    ]


def _figure(number: float) -> str:
    return figure(number, WORKING_PLACES)


def _root_task(text: str, label: str, trace: Trace) -> ExerciseTask:
    scores = [f"{c.feature} {_figure(c.score)}" for c in phrases.ranked(trace.nodes[0])]
    score = capital(score_name(trace.criterion))
    key = f"{score}: {series(scores, len(scores))}. {root_of(trace)} wins."
    columns = tuple(column.name for column in trace.table.features)
    return ExerciseTask(text, label, root_of(trace), key, columns)


def _identifier_tasks(exercise: Exercise) -> list[ExerciseTask]:
    name = exercise.theme.identifier[0]
    text = f"Find the information gain of each column, {name} too. Which wins, and why is it no use?"
    by_gain = _root_task(text, "Largest gain", exercise.with_identifier("entropy"))
    why = "Each of its branches holds one row and so is pure, but a new row would match none of them."
    text = "Divide each gain by the entropy of its split. Which column has the largest gain ratio?"
    return [
        by_gain._replace(key=f"{by_gain.key} {why}"),
        _root_task(text, "Largest gain ratio", exercise.with_identifier("gain_ratio")),
    ]


def _threshold_task(trace: Trace) -> ExerciseTask:
    best = phrases.ranked(trace.nodes[0])[0]
    assert best.threshold is not None
    cut = names.threshold(phrases.column_of(trace, best.question), best.threshold)
    text = f"Where is {best.feature} best cut, over the whole table?"
    return ExerciseTask(text, "Threshold", best.threshold, f"At {cut}, the best of {best.cuts} midpoints.")


def _tree_task(exercise: Exercise) -> ExerciseTask:
    leaves = len(grown_tree(exercise.trace.nodes).leaves())
    text = "Grow the whole tree by information gain, and draw it. How many leaves has it?"
    if exercise.wanted.has_identifier:
        text = f"Leave {exercise.theme.identifier[0]} out. {text}"
    return ExerciseTask(text, "Leaves", leaves, f"It has {leaves} leaves.")


def _pruning_tasks(trace: Trace) -> list[ExerciseTask]:
    leaves, after = trace.summary.leaves, trace.summary.test_score or 0.0
    before = trace.score(Part.TEST, grown_tree(trace.nodes)) or 0.0
    prune = (
        "Working upwards, replace a branch with a leaf (the majority of its training rows) wherever "
        "that makes no more errors on the validation rows. How many leaves are left?"
    )
    test = "What share of the test rows does the pruned tree get right? Compare it with the full tree."
    shares = f"The pruned tree gets {percent(after)} right, and the full tree {percent(before)}."
    return [
        ExerciseTask(prune, "Leaves left", leaves, f"Pruning keeps {leaves} leaves."),
        ExerciseTask(test, "Share right", after, shares),
    ]


def _prediction_task(exercise: Exercise) -> ExerciseTask:
    trace = exercise.trace
    label = trace.classes[int(trace.predict_codes(exercise.new_row)[0])]
    tree = "the pruned tree" if exercise.wanted.held_out else "your tree"
    values = [f"{column.name} = {names.value(column, column.values[0])}" for column in exercise.new_row]
    text = f"What does {tree} predict for {series(values)}?"
    return ExerciseTask(text, trace.table.target.name, label, f"It predicts {label}.", trace.classes)
