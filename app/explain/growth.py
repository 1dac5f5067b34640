"""The sentences of growing: a look at a node, each column's try, and the split."""

import math

import numpy as np

from treestep.app.explain import names, phrases
from treestep.app.explain.measure import Measure
from treestep.app.explain.numbers import amount, apart, count, figure
from treestep.app.explain.text import Rich, bold, rich, series
from treestep.engine.nodes import Candidate, Node, Split
from treestep.engine.table import Part
from treestep.engine.trace import Trace
from treestep.engine.trial import Trial

Scored = Candidate | Trial


def look(trace: Trace, node: Node) -> Rich:
    measure, rows = Measure.of(trace.settings), bold(count(node.samples, "row"))
    impurity = bold(measure.quantity(node.impurity))
    if trace.classes:
        holds = f": {phrases.class_counts(trace.classes, node.counts)}"
    else:
        holds = f", with a mean {trace.table.target.name} of {phrases.prediction(node)}"
    if node.parent is not None:
        return rich(
            f"Next, the branch {bold(phrases.condition(trace, node))}. It has {rows}{holds}.",
            f"Its {measure.impurity} is {impurity}, so look for another question."
            if node.impurity
            else f"Its {measure.impurity} is {impurity}.",
        )
    meaning = "how mixed the classes are" if trace.classes else "how spread out the values are"
    return rich(
        f"Start with {rows}{'' if trace.table.weights is None else ' (counted by weight)'}{holds}.",
        f"The {measure.impurity}, {meaning}, is {impurity}.",
        set_aside(trace) or "Which question lowers it most?",
    )


def set_aside(trace: Trace) -> str:
    held = [
        (rows, purpose)
        for part, purpose in ((Part.VALIDATION, "validation"), (Part.TEST, "testing"))
        if (rows := part_weight(trace, part))
    ]
    if not held:
        return ""
    second = "".join(f" and {amount(rows)} for {purpose}" for rows, purpose in held[1:])
    return f"Another {phrases.rows_are(held[0][0])} set aside for {held[0][1]}{second}."


def part_weight(trace: Trace, part: Part) -> float:
    rows, weights = trace.part_rows(part), trace.table.weights
    return len(rows) if weights is None else float(weights[rows].sum())


def _outcome(trace: Trace, measure: Measure, node: Node, scored: Scored) -> str:
    """What a split does, to follow its name."""
    gain = measure.quantity(scored.gain)
    if trace.rules.is_c45:
        return _c45_outcome(measure, node, scored)
    if scored.gain <= 0:
        return f"leaves the {measure.impurity} at {figure(node.impurity)}: {bold('no gain')}."
    before, after = apart(node.impurity, scored.weighted)
    lowers = f"lowers the {measure.impurity} from {before} to {after}"
    if scored.ratio is None:
        return f"{lowers}: a gain of {bold(gain)}."
    return f"{lowers}, a gain of {gain}. {_ratio(scored)}"


def _ratio(scored: Scored) -> str:
    return (
        f"Divided by the split's own entropy, {figure(scored.split_entropy or 0)}, "
        f"that is a gain ratio of {bold(figure(scored.ratio or 0))}."
    )


def _c45_outcome(measure: Measure, node: Node, scored: Scored) -> str:
    penalty = math.log2(max(scored.cuts, 1)) / node.samples if scored.question.kind == "threshold" else 0.0
    gains = f"gains {measure.quantity(max(scored.gain + penalty, 0))}"
    if unknown := getattr(scored, "unknown", 0):
        gains += f", allowing for {count(unknown, 'row')} with no value"
    if penalty:
        cost = f"{figure(penalty)} for choosing among {scored.cuts:,} cuts"
        if scored.gain <= 0:
            return f"{gains}, but C4.5 takes off {cost}, which leaves {bold('no gain')}."
        gains += f", less {cost}, which leaves {figure(scored.gain)}"
    return f"{gains}. {_ratio(scored)}"


def tried(trace: Trace, node: Node, trial: Trial, best: Candidate | None) -> Rich:
    """What a split of the user's own would give."""
    measure = Measure.of(trace.settings)
    subject = f"Splitting on {bold(phrases.split_name(trace, trial.question))}"
    if best is None or best.excluded or best.question == trial.question:
        comparison = "No split does better." if best and not best.excluded and best.gain > 0 else ""
    elif abs(best.score - trial.score) <= _slack(trace, node):
        comparison = f"That ties with the best, {phrases.split_name(trace, best.question)}."
    elif best.score > trial.score:
        comparison = (
            f"The best, {phrases.split_name(trace, best.question)}, has {apart(best.score, trial.score)[0]}."
        )
    else:
        comparison = (
            f"C4.5 still prefers {phrases.split_name(trace, best.question)}, because it looks at gain first."
        )
    return rich(f"{subject} {_outcome(trace, measure, node, trial)}", comparison)


def _slack(trace: Trace, node: Node) -> float:
    return float(trace.rules.tolerance(np.array(node.impurity)))


def tries(trace: Trace, node: Node) -> dict[int, Rich]:
    """The sentence of each column's step at a node."""
    measure, slack = Measure.of(trace.settings), _slack(trace, node)
    sentences, leader = {}, None
    for candidate in node.candidates:
        if trace.rules.is_c45:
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
            _cut_tie(candidate) if candidate.gain > 0 else "",
            _HEURISTIC if candidate.heuristic else "",
        )
    return sentences


_HEURISTIC = "With so many categories only some groupings are tried (a heuristic), so a better one may exist."


def _way(trace: Trace, candidate: Candidate) -> str:
    """How a column would be split, as a subject."""
    question, column = candidate.question, phrases.column_of(trace, candidate.question)
    if question.kind == "categories":
        return "A branch for each of its values"
    if question.kind == "missing":
        return "Parting the rows that have a value from those that have none"
    if question.kind == "subset":
        noun, way = (
            "grouping",
            f"{bold(names.categories(column, min(question.groups, key=len), 4))} against the rest",
        )
    else:
        noun, way = "cut", bold(names.label(column, question))
    if candidate.cuts == 1:
        return f"Its only {noun}, {way},"
    return f"The best of its {candidate.cuts:,} {noun}s, {way},"


def _cut_tie(candidate: Candidate) -> str:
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
    return f"But its gain is below the columns' average, {apart(average, candidate.gain)[0]}, so it is out."


def split(trace: Trace, node: Node) -> Rich:
    assert node.split
    chosen = node.split
    name, ranking = bold(phrases.split_name(trace, chosen.question)), phrases.ranked(node)
    if chosen.by_hand:
        reason = f"Split on {name}, chosen by hand: {_by_hand(trace, node, chosen, ranking)}"
    else:
        reason = f"Split on {name}: {_merit(trace, node, chosen, ranking)}"
    return rich(
        reason,
        _turn(trace, node, chosen),
        _where_rows_go(trace, node, chosen),
        *_conventions(trace, node, chosen, ranking),
    )


def _scores(trace: Trace, chosen: Split, digits: str = "") -> str:
    if chosen.ratio is not None:
        return f"its gain ratio is {bold(digits or figure(chosen.ratio))}"
    return f"it gains {bold(Measure.of(trace.settings).quantity(chosen.gain, digits))}"


def _score(chosen: Split) -> float:
    return chosen.gain if chosen.ratio is None else chosen.ratio


def _by_hand(trace: Trace, node: Node, chosen: Split, ranking: list[Candidate]) -> str:
    best = ranking[0] if ranking and not ranking[0].excluded else None
    if best is None:
        return f"{_scores(trace, chosen)}."
    if best.score <= _score(chosen) + _slack(trace, node):
        return f"{_scores(trace, chosen)}, as good as any."
    own, other = apart(_score(chosen), best.score)
    return f"{_scores(trace, chosen, own)}, against {other} for the best, {phrases.split_name(trace, best.question)}."


def _merit(trace: Trace, node: Node, chosen: Split, ranking: list[Candidate]) -> str:
    if chosen.gain <= 0:
        first = " the leftmost column is taken, since" if chosen.tied_with else ""
        return f"{bold('no column gains anything')}, but{first} a later question may still help."
    if chosen.tied_with:
        return (
            f"{_scores(trace, chosen)}, tied with {series(chosen.tied_with, 5)}. "
            "In a tie, the leftmost column of the table wins."
        )
    barred = max((c for c in ranking if c.excluded == "below average"), key=lambda c: c.score, default=None)
    if barred and barred.score > _score(chosen):
        own, other = apart(_score(chosen), barred.score)
        gain, average = apart(barred.gain, trace.average_gain(node.id) or 0)
        return (
            f"{_scores(trace, chosen, own)}. {barred.feature} has {other}, "
            f"but its gain, {gain}, is below the average, {average}."
        )
    if len(ranking) == 1:
        return f"{_scores(trace, chosen)}, and no other column can split these rows."
    if ranking[1].excluded:
        return f"{_scores(trace, chosen)}, and C4.5 rules out every other column."
    own, other = apart(_score(chosen), ranking[1].score)
    return f"{_scores(trace, chosen, own)}, ahead of {ranking[1].feature} at {other}."


def priority(trace: Trace, node: Node, chosen: Split) -> float:
    """What best-first order goes by."""
    return node.samples / trace.nodes[0].samples * chosen.gain


def _turn(trace: Trace, node: Node, chosen: Split) -> str:
    if trace.settings.order != "best" or node.parent is None or chosen.by_hand:
        return ""
    return (
        f"Of the waiting nodes it has the most share of rows × gain, {figure(priority(trace, node, chosen))}."
    )


def _where_rows_go(trace: Trace, node: Node, chosen: Split) -> str:
    sizes = [trace.nodes[child].samples for child in node.children]
    if chosen.kind == "categories":
        if len(sizes) > 5:
            return f"Its {count(node.samples, 'row')} go down {sum(size > 0 for size in sizes):,} branches."
        column = phrases.column_of(trace, chosen.question)
        parts = [
            f"{amount(size)} to {names.edge(column, chosen.question, branch)}"
            for branch, size in enumerate(sizes)
        ]
        return f"The rows go {series(parts, 5)}."
    left, right = ("goes" if amount(size) == "1" else "go" for size in sizes)
    return f"{count(sizes[0], 'row')} {left} left and {amount(sizes[1])} {right} right."


def _conventions(trace: Trace, node: Node, chosen: Split, ranking: list[Candidate]) -> list[str]:
    question, notes = chosen.question, []
    own = next((c for c in ranking if c.question == question), None)
    if question.kind == "threshold" and question.missing is not None:
        notes.append(f"Rows with no value go {('left', 'right')[question.missing]}, where they fit best.")
    if own and not chosen.by_hand:
        if getattr(own, "unknown", 0):
            notes.append("Rows with no value go down every branch, in fractions.")
        midpoint = getattr(own, "midpoint", None)
        if trace.rules.is_c45 and midpoint is not None and midpoint != question.threshold:
            moved = names.threshold(phrases.column_of(trace, question), midpoint)
            notes.append(f"The threshold moved down from the midpoint, {moved}, to a value in the table.")
        if chosen.gain > 0:
            notes.append(_cut_tie(own))
    if trace.classes and all(trace.nodes[child].prediction == node.prediction for child in node.children):
        notes.append(f"No prediction changed: every branch still says {node.prediction}.")
    return notes
