"""The sentences of a split that is only tried: each column's best, and any that the user picks."""

import math

from treestep.app.core.numbers import apart, count, figure
from treestep.app.core.text import Rich, bold, rich
from treestep.app.explain import names, phrases
from treestep.app.explain.measure import Measure
from treestep.engine import Candidate, Node, Trace
from treestep.engine.splitter import SplitEvaluation

Scored = Candidate | SplitEvaluation

HEURISTIC = "With this many categories a heuristic picks the groupings to try, so a better one may exist."


def _outcome(trace: Trace, measure: Measure, node: Node, scored: Scored) -> str:
    """What a split does, to follow its name."""
    gain = measure.quantity(scored.gain)
    if trace.algorithm.corrects_gain:
        return _c45_outcome(measure, node, scored)
    if scored.gain <= 0:
        return f"leaves the {measure.impurity} at {figure(node.impurity)}: {bold('no gain')}."
    before, after = apart(node.impurity, scored.weighted)
    lowers = f"lowers the {measure.impurity} from {before} to {after}"
    if scored.ratio is None:
        return f"{lowers}: a gain of {bold(gain)}."
    return f"{lowers}, a gain of {gain}. {_ratio(scored)}"


def _ratio(scored: Scored) -> str:
    entropy, ratio = figure(scored.split_entropy or 0), bold(figure(scored.ratio or 0))
    return f"Over a split entropy of {entropy}, that is a gain ratio of {ratio}."


def _c45_outcome(measure: Measure, node: Node, scored: Scored) -> str:
    penalty = math.log2(max(scored.cuts, 1)) / node.samples if scored.question.kind == "threshold" else 0.0
    gains = f"gains {measure.quantity(max(scored.gain + penalty, 0))}"
    if scored.unknown:
        gains += f", allowing for {count(scored.unknown, 'row')} with no value"
    if penalty:
        cost = f"a threshold penalty of {figure(penalty)}"
        if scored.gain <= 0:
            return f"{gains}, but {cost} for trying several cuts leaves {bold('no gain')}."
        gains += f", or {figure(scored.gain)} after {cost}"
    # A column that is out needs no ratio.
    out = isinstance(scored, Candidate) and scored.excluded
    return f"{gains}." if out else f"{gains}. {_ratio(scored)}"


def tried(trace: Trace, node: Node, trial: SplitEvaluation, best: Candidate | None) -> Rich:
    """What a split of the user's own would give."""
    name = bold(phrases.split_name(trace, trial.question))
    outcome = _outcome(trace, Measure.of(trace.settings), node, trial)
    contested = best and not best.excluded and best.gain > 0
    return rich(
        f"Splitting on {name} {outcome}", _against(trace, node, trial, best) if best and contested else ""
    )


def _against(trace: Trace, node: Node, trial: SplitEvaluation, best: Candidate) -> str:
    if best.question == trial.question:
        return "That is the best split here."
    name = phrases.split_name(trace, best.question)
    if abs(best.score - trial.score) <= phrases.slack(trace, node):
        return f"That ties with the best, {name}."
    if best.score > trial.score:
        return f"The best, {name}, has {apart(best.score, trial.score)[0]}."
    return f"C4.5 still prefers {name}, because it looks at the gain first."


def tries(trace: Trace, node: Node) -> dict[int, Rich]:
    """The sentence of each column's step at a node."""
    measure, slack = Measure.of(trace.settings), phrases.slack(trace, node)
    sentences, leader = {}, None
    for candidate in node.candidates:
        if trace.algorithm.corrects_gain:
            standing = _c45_standing(trace, node, candidate)
        elif leader is None or candidate.score > leader.score + slack:
            standing, leader = "That is the best so far." if leader else "", candidate
        elif candidate.score < leader.score - slack:
            standing = f"{leader.feature} still leads, with {apart(leader.score, candidate.score)[0]}."
        else:
            standing = f"That ties with {leader.feature}." if candidate.gain else ""
        sentences[candidate.question.column] = rich(
            f"Try {bold(candidate.feature)}.",
            f"{_way(trace, candidate)} {_outcome(trace, measure, node, candidate)}",
            standing,
            cut_tie(candidate) if candidate.gain > 0 and not candidate.excluded else "",
            HEURISTIC if candidate.heuristic else "",
        )
    return sentences


def _way(trace: Trace, candidate: Candidate) -> str:
    """How a column would be split, as a subject."""
    question, column = candidate.question, phrases.column_of(trace, candidate.question)
    if question.kind == "categories":
        return "With one branch for each value, it"
    if question.kind == "missing":
        return "Parting the rows that have a value from those that have none"
    if question.kind == "subset":
        group = bold(names.categories(column, names.named_group(question), 4))
        which = "only" if sum(map(len, question.groups)) == 2 else "best"
        return f"Its {which} grouping, {group} against the rest,"
    cut, allowed = bold(names.label(column, question)), "allowed " if trace.settings.min_samples_leaf else ""
    if candidate.cuts == 1:
        return f"Its only {allowed}cut, {cut},"
    return f"The best of its {candidate.cuts:,} {allowed}cuts, {cut},"


def cut_tie(candidate: Candidate) -> str:
    if not candidate.tied_cuts:
        return ""
    noun, rule = ("grouping", "first") if candidate.question.kind == "subset" else ("cut", "lowest")
    others = (
        f"Another {noun} does" if candidate.tied_cuts == 1 else f"{candidate.tied_cuts:,} other {noun}s do"
    )
    return f"{others} as well; the {rule} is taken."


def _c45_standing(trace: Trace, node: Node, candidate: Candidate) -> str:
    if candidate.excluded != "below average":
        return ""
    average = trace.average_gain(node.id)
    if average is None:
        return "C4.5 rules it out: a column with so many values cannot compete alone."
    return f"That is below the average gain, {apart(average, candidate.gain)[0]}, so it is out."
