"""The sentences and working of the rules that C4.5 adds to the gain ratio: see `Algorithm.corrects_gain`."""

import numpy as np

from treestep.app.core.numbers import amount, apart, count, figure
from treestep.app.core.text import bold, joined, rich, series
from treestep.app.explain import arithmetic, names, phrases, ratio
from treestep.app.explain.arithmetic import Block, Working, equation, log, number, share, symbol, word
from treestep.app.explain.criteria import quantity, unit
from treestep.app.explain.ratio import CORRECTED_GAIN, GAIN
from treestep.engine import Candidate, Floats, Node, Trace
from treestep.engine.algorithms import c45, midpoint
from treestep.engine.criteria import Criterion
from treestep.engine.splitter import SplitEvaluation


def outcome(trace: Trace, node: Node, scored: Candidate | SplitEvaluation) -> str:
    """What a split gains, before and after the corrections."""
    is_threshold = scored.question.kind == "threshold"
    penalty = float(trace.algorithm.threshold_penalty(scored.cuts, node.samples)) if is_threshold else 0.0
    gains = f"gains {quantity(trace.criterion, max(scored.gain + penalty, 0))}"
    if scored.unknown:
        gains += f", allowing for {count(scored.unknown, 'row')} with no value"
    if penalty:
        cost = f"a threshold penalty of {figure(penalty)}"
        if scored.gain <= 0:
            return f"{gains}, but {cost} for trying several cuts leaves {bold('no gain')}."
        gains += f", or {figure(scored.gain)} after {cost}"
    # A column that is out needs no ratio.
    out = isinstance(scored, Candidate) and scored.excluded
    return f"{gains}." if out else f"{gains}. {ratio.sentence(scored)}"


def against_average(trace: Trace, node: Node, candidate: Candidate) -> str:
    if candidate.excluded != "below average":
        return ""
    average = trace.average_gain(node.id)
    if average is None:
        return "C4.5 rules it out: a column with so many values cannot compete alone."
    return f"That is below the average gain, {apart(average, candidate.gain)[0]}, so it is out."


def why_it_beats(trace: Trace, node: Node, score: float) -> tuple[str, str] | None:
    """If a column with a larger ratio lost by its gain: the winner's `score` as printed, and the reason."""
    below = [candidate for candidate in phrases.ranked(node) if candidate.excluded == "below average"]
    loser = max(below, key=lambda candidate: candidate.score, default=None)
    if loser is None or loser.score <= score:
        return None
    own, other = apart(score, loser.score)
    gain, average = apart(loser.gain, trace.average_gain(node.id) or 0)
    return own, f"{loser.feature} has {other}, but its gain, {gain}, is below the average, {average}."


def why_no_gain(trace: Trace, node: Node) -> str:
    """Empty unless one of C4.5's rules made this node a leaf."""
    excluded = {candidate.excluded for candidate in node.candidates}
    if "below average" in excluded and trace.average_gain(node.id) is None:
        return "the columns that could split it have too many values for C4.5 to trust"
    return "no column has any gain left after C4.5's threshold penalty" if "penalty" in excluded else ""


def corrected_gain(criterion: Criterion, split: SplitEvaluation, name: str, drop: float) -> Block:
    """C4.5's gain, from the plain gain on the rows with a value."""
    rows = split.known.samples + split.unknown
    stages, notes = [GAIN, number(drop)], []
    if split.unknown:
        known = share(number(split.known.samples), number(rows))
        stages = [share(symbol("K"), symbol("W")) * stages[0], known * stages[1]]
        notes.append(f"Only K = {amount(split.known.samples)} of the W = {count(rows, 'row')} have a value.")
    if split.penalty:
        stages = [
            stages[0] - log("2", symbol("T")) / symbol("W"),
            stages[1] - log("2", number(split.cuts)) / number(rows),
            number(split.gain + split.penalty) - number(split.penalty),
        ]
        notes.append(f"The penalty is for trying T = {split.cuts:,} cuts of W = {count(rows, 'row')}.")
    units = unit(criterion, split.gain)
    line = equation(CORRECTED_GAIN, *stages, value=split.gain, unit=units, strong=split.gain < 0)
    verdict = "No gain is left, so this split is out." if split.gain < 0 else ""
    return Block(rich(f"Gain of {name}, as C4.5 corrects it"), (line,), joined(*notes, verdict))


def threshold_rules(trace: Trace, values: Floats, split: SplitEvaluation) -> Working:
    """Which cuts C4.5 allows, and where it puts the threshold. `values` are those of the node's rows."""
    column, cut = trace.table.features[split.question.column], split.question.threshold
    if cut is None or not np.any(values > cut):
        return []
    low, high = float(values[values <= cut].max()), float(values[values > cut].min())
    rows = np.array(split.known.samples)
    least = c45.smallest_side(rows, trace.context.class_count, trace.settings.min_samples_leaf or 0)
    note = (
        f"Only cuts with at least {count(float(least), 'row')} on each side were tried. "
        f"This one falls between {names.value(column, low)} and {names.value(column, high)}. "
        "C4.5 takes the largest training value that is not above their midpoint, "
        f"{names.midpoint(column, midpoint(low, high))}."
    )
    return [Block(rich(f"Why the threshold is {bold(names.threshold(column, cut))}"), (), note)]


def average_gain(trace: Trace, node: Node) -> Working:
    """The gain that a split must reach to compete by its ratio."""
    wanted = trace.average_gain(node.id)
    gains = [candidate.gain for candidate in node.candidates if candidate.averaged]
    below = [c.feature for c in node.candidates if c.excluded == "below average"]
    skipped = [c.feature for c in node.candidates if not c.averaged and c.excluded != "penalty"]
    if wanted is None or (len(gains) == 1 and not skipped):
        return []
    lines = (
        equation(word("Sum"), arithmetic.long_sum(gains), value=sum(gains)),
        equation(word("Average"), number(sum(gains)) / number(len(gains)), value=wanted),
    )
    note = joined(
        arithmetic.long_sum_note(len(gains), "columns"),
        f"Left out for having so many values: {series(skipped)}." if skipped else "",
        f"Below it, and so out: {series(below)}." if below else "",
    )
    slack = c45.AVERAGE_SLACK
    gloss = f"The largest ratio wins among the columns whose gain reaches the average, less {slack}."
    return [Block(rich(f"Average gain of {count(len(gains), 'column')}"), lines, note, gloss)]
