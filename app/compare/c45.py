"""The reasons that come from C4.5's own rules.

An algorithm that `corrects_gain` uses the engine's C4.5 splitter, and so also its limits on thresholds.
"""

from dataclasses import replace

import numpy as np

from treestep.app.compare.compared_node import ComparedNode
from treestep.app.compare.reason import Reason
from treestep.app.core.numbers import amount, apart, count, exact, figure
from treestep.app.core.text import bold
from treestep.app.explain import phrases
from treestep.engine import FitContext
from treestep.engine.algorithms import c45
from treestep.engine.splitter import SplitEvaluation, evaluate_splits

THRESHOLD_RULE = "takes the table's largest value that is not above the midpoint"


def min_branch_rows(side: ComparedNode, split: SplitEvaluation) -> float:
    """The rows that C4.5 asks of a branch. For a threshold, this grows with the node."""
    least = side.trace.settings.min_samples_leaf or 0
    if split.question.kind != "threshold":
        return least
    return float(c45.smallest_side(np.array(split.known.samples), side.trace.context.class_count, least))


def blame_leaf_minimum(a: ComparedNode, b: ComparedNode, found: Reason) -> Reason:
    """Two C4.5 trees score a split differently only if their `min_samples_leaf` differs, so name that."""
    both_corrected = a.algorithm.corrects_gain and b.algorithm.corrects_gain
    own, theirs = (side.trace.settings.min_samples_leaf or 0 for side in (a, b))
    if not both_corrected or own == theirs or found.cause == "stopping":
        return found
    return Reason(
        "stopping",
        f"{a.name} needs {count(own, 'row')} in a branch and {b.name} needs {amount(theirs)}, so they try "
        "different splits. That changes C4.5's penalty for thresholds and its average gain. "
        + found.evidence,
    )


def why_excluded(side: ComparedNode, other: ComparedNode) -> Reason | None:
    """Which of C4.5's rules keeps `side` from the other's split, if one does."""
    if found := penalty_cancels_gain(side, other):
        return found
    column = other.question.column
    candidate = side.trace.candidate(side.node.id, column)
    if candidate and candidate.excluded == "below average":
        average = side.trace.average_gain(side.node.id)
        why = "has too many values to be averaged"
        if average is not None:
            why = "gains {}, below the average of {}".format(*apart(candidate.gain, average))
        text = f"{other.column_name} {why}, so C4.5 in {side.name} leaves it out of the running."
        return Reason("criterion", text)
    if treat_missing_differently(side, other, column):
        return missing_values(side, other, other)
    if not side.algorithm.corrects_gain:
        return None
    if candidate and candidate.gain >= side.evaluate(other.question).gain - side.tolerance:
        return Reason(
            "criterion",
            f"{other.split_name} has the larger gain ratio, but C4.5 in {side.name} picks each column's "
            "threshold by gain alone, which gives "
            f"{bold(phrases.split_name(side.trace, candidate.question))}.",
        )
    return Reason(
        "threshold rule",
        f"C4.5 in {side.name} never cuts between values within {exact(c45.SMALLEST_GAP)} of each other, "
        f"as {other.split_name} does.",
    )


def penalty_cancels_gain(side: ComparedNode, other: ComparedNode) -> Reason | None:
    candidate = side.trace.candidate(side.node.id, other.question.column)
    if not candidate or candidate.excluded != "penalty":
        return None
    split = side.evaluate(candidate.question)
    if split.gain + split.penalty <= side.tolerance:
        return None
    return Reason(
        "criterion",
        f"C4.5 in {side.name} takes {figure(split.penalty)} off the gain of {other.column_name} "
        f"for having tried {count(split.cuts, 'threshold')}, which leaves nothing of its "
        f"{figure(split.gain + split.penalty)}.",
    )


def corrections_decide(side: ComparedNode, other: ComparedNode) -> Reason | None:
    """Where the plain gain ratio prefers the other's split, so that C4.5's corrections decided."""
    if not side.algorithm.corrects_gain or other.algorithm.corrects_gain:
        return None
    trace = side.trace
    plain = FitContext(trace.table, replace(trace.settings, algorithm="id3"), trace.context.training)
    questions = (side.question, other.question)
    with_missing = next((s for s in (other, side) if side.count_missing(s.question.column)), None)
    splits = [side.evaluate(question) for question in questions]
    unpenalised = [(split.gain + split.penalty) / (split.split_entropy or 1) for split in splits]
    if unpenalised[1] > unpenalised[0] + side.tolerance:
        return Reason(
            "criterion",
            f"{other.split_name} has the larger plain gain ratio, but C4.5 in {side.name} takes "
            f"{figure(splits[1].penalty)} off its gain for having tried "
            f"{count(splits[1].cuts, 'threshold')}, and then {side.split_name} leads.",
        )
    if with_missing:
        own, theirs = (evaluate_splits(side.explainer.samples, [q], plain)[0].score for q in questions)
        if theirs > own + side.tolerance:
            return missing_values(side, other, with_missing)
    return None


def treat_missing_differently(a: ComparedNode, b: ComparedNode, column: int) -> bool:
    return a.algorithm.shares_missing != b.algorithm.shares_missing and a.count_missing(column) > 0


def missing_values(a: ComparedNode, b: ComparedNode, about: ComparedNode) -> Reason:
    sharing, whole = (a, b) if a.algorithm.shares_missing else (b, a)
    is_category = about.trace.table.features[about.question.column].categories is not None
    kept = "treats missing as a value of its own" if is_category else "sends them whole to the better side"
    return Reason(
        "missing values",
        f"{about.column_name} is missing in {count(a.count_missing(about.question.column), 'row')} here. "
        f"{whole.name} {kept}; C4.5 in {sharing.name} scores the column without them, "
        "and shares them out among its branches.",
    )
