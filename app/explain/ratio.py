"""The working of the gain ratio, and of the rules that C4.5 adds to it."""

import numpy as np

from treestep.app.core.numbers import amount, count
from treestep.app.core.text import bold, joined, rich, series
from treestep.app.explain import impurity, names
from treestep.app.explain.arithmetic import Block, Working, equation, log, number, share, symbol, word
from treestep.app.explain.impurity import MOST_TERMS
from treestep.app.explain.measure import Measure
from treestep.engine import Floats, Node, Trace
from treestep.engine.algorithms import c45, midpoint
from treestep.engine.splitter import SplitEvaluation

_GAIN, _CORRECTED, _SPLIT = word("Gain"), symbol(r"\text{Gain}'", "Gain′"), word("SplitInfo")


def working(measure: Measure, trial: SplitEvaluation, name: str, places: int) -> Working:
    entropy = trial.split_entropy or 0.0
    formula = (_CORRECTED if trial.unknown or trial.penalty else _GAIN) / _SPLIT
    divided = [number(trial.gain) / number(entropy, places)] if entropy else []
    line = equation(word("Ratio"), formula, *divided, value=trial.ratio or 0.0, strong=True)
    gloss = "Dividing holds back a split that scatters the rows over many branches."
    return [
        _split_entropy(measure, trial, places),
        Block(rich(f"Gain ratio of {name}"), (line,), gloss=gloss),
    ]


def _split_entropy(measure: Measure, trial: SplitEvaluation, places: int) -> Block:
    sizes = [size for size in (*(branch.samples for branch in trial.branches), trial.unknown) if size]
    entropy, lumped = trial.split_entropy or 0.0, impurity.largest(sizes)[1]
    stages = impurity.entropy_stages(sizes, measure.log_base, places)
    line = equation(_SPLIT, *stages, value=entropy, unit=measure.unit(entropy), places=places)
    title = f"Entropy of the split itself: branches of {series(list(map(amount, sizes)), MOST_TERMS)} rows"
    note = joined(
        "The rows with no value count as one more branch." if trial.unknown else "",
        f"The last term adds up the {len(lumped):,} smallest branches." if lumped else "",
    )
    return Block(rich(title), (line,), note, "Also called the split information, or the intrinsic value.")


def corrected(measure: Measure, trial: SplitEvaluation, name: str, drop: float) -> Block:
    """C4.5's gain, from the plain gain on the rows with a value."""
    rows = trial.known.samples + trial.unknown
    stages, notes = [_GAIN, number(drop)], []
    if trial.unknown:
        known = share(number(trial.known.samples), number(rows))
        stages = [share(symbol("K"), symbol("W")) * stages[0], known * stages[1]]
        notes.append(f"Only K = {amount(trial.known.samples)} of the W = {count(rows, 'row')} have a value.")
    if trial.penalty:
        stages = [
            stages[0] - log("2", symbol("T")) / symbol("W"),
            stages[1] - log("2", number(trial.cuts)) / number(rows),
            number(trial.gain + trial.penalty) - number(trial.penalty),
        ]
        notes.append(f"The penalty is for trying T = {trial.cuts:,} cuts of W = {count(rows, 'row')}.")
    line = equation(
        _CORRECTED, *stages, value=trial.gain, unit=measure.unit(trial.gain), strong=trial.gain < 0
    )
    verdict = "No gain is left, so this split is out." if trial.gain < 0 else ""
    return Block(rich(f"Gain of {name}, as C4.5 corrects it"), (line,), joined(*notes, verdict))


def threshold_rules(trace: Trace, values: Floats, trial: SplitEvaluation) -> Working:
    """Which cuts C4.5 allows, and where it puts the threshold. `values` are those of the node's rows."""
    column, cut = trace.table.features[trial.question.column], trial.question.threshold
    if cut is None or not np.any(values > cut):
        return []
    low, high = float(values[values <= cut].max()), float(values[values > cut].min())
    least = c45.smallest_side(
        np.array(trial.known.samples), trace.context.class_count, trace.settings.min_samples_leaf or 0
    )
    note = (
        f"Only cuts with at least {count(float(least), 'row')} on each side were tried. "
        f"This one falls between {names.value(column, low)} and {names.value(column, high)}. "
        "C4.5 takes the largest training value that is not above their midpoint, "
        f"{names.midpoint(column, midpoint(low, high))}."
    )
    return [Block(rich(f"Why the threshold is {bold(names.threshold(column, cut))}"), (), note)]


def average(trace: Trace, node: Node) -> Working:
    """The gain that C4.5 asks of a split."""
    wanted = trace.average_gain(node.id)
    gains = [candidate.gain for candidate in node.candidates if candidate.averaged]
    below = [c.feature for c in node.candidates if c.excluded == "below average"]
    skipped = [c.feature for c in node.candidates if not c.averaged and c.excluded != "penalty"]
    if wanted is None or (len(gains) == 1 and not skipped):
        return []
    lines = (
        equation(word("Sum"), impurity.long_sum(list(map(number, gains)), gains), value=sum(gains)),
        equation(word("Average"), number(sum(gains)) / number(len(gains)), value=wanted),
    )
    note = joined(
        impurity.long_sum_note(len(gains), "columns"),
        f"Left out for having so many values: {series(skipped)}." if skipped else "",
        f"Below it, and so out: {series(below)}." if below else "",
    )
    gloss = (
        f"The largest ratio wins among the columns whose gain reaches the average, less {c45.AVERAGE_SLACK}."
    )
    return [Block(rich(f"Average gain of {count(len(gains), 'column')}"), lines, note, gloss)]
