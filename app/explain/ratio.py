"""The working of the gain ratio, and of the rules that C4.5 adds to it."""

import numpy as np

from treestep.app.explain import impurity, names
from treestep.app.explain.arithmetic import Block, Working, equation, log, number, share, symbol, total, word
from treestep.app.explain.impurity import MOST_TERMS
from treestep.app.explain.measure import Measure
from treestep.app.explain.numbers import amount, count
from treestep.app.explain.text import bold, rich, series
from treestep.engine.c45 import AVERAGE_SLACK, smallest_side
from treestep.engine.nodes import Node
from treestep.engine.rules import midpoint
from treestep.engine.table import Column, Floats
from treestep.engine.trace import Trace
from treestep.engine.trial import Trial


def working(measure: Measure, trial: Trial, places: int) -> Working:
    sizes = [
        *(branch.samples for branch in trial.branches if branch.samples),
        *([trial.unknown] if trial.unknown else []),
    ]
    entropy, gain = (
        trial.split_entropy or 0.0,
        word("Corrected gain" if trial.unknown or trial.penalty else "Gain"),
    )
    spread = equation(
        word("SplitInfo"),
        *impurity.entropy_stages(sizes, measure.log_base, places),
        value=entropy,
        unit=measure.unit(entropy),
        places=places,
    )
    notes = (
        "Also called the split information, or the intrinsic value.",
        "The rows with no value count as one more branch." if trial.unknown else "",
        f"The last term adds up the {len(sizes) - MOST_TERMS + 1:,} smallest branches."
        if len(sizes) > MOST_TERMS
        else "",
    )
    divided = [number(trial.gain, places) / number(entropy, places)] if entropy else []
    line = equation(word("Ratio"), gain / word("SplitInfo"), *divided, value=trial.ratio or 0.0, strong=True)
    branches = series([amount(size) for size in sizes], MOST_TERMS)
    return [
        Block(
            rich(f"Entropy of the split itself: branches of {branches} rows"),
            (spread,),
            " ".join(filter(None, notes)),
        ),
        Block(
            rich("Gain ratio"),
            (line,),
            "Dividing holds back splits that scatter the rows into many branches.",
        ),
    ]


def corrections(measure: Measure, trial: Trial, drop: float) -> Working:
    """C4.5's gain, from the plain gain on the rows with a value."""
    rows = trial.known.samples + trial.unknown
    formula, figures, notes = word("Gain"), number(drop), []
    if trial.unknown:
        formula = share(symbol("K"), symbol("W")) * formula
        figures = share(number(trial.known.samples), number(rows)) * figures
        notes.append(f"Only K = {amount(trial.known.samples)} of the W = {count(rows, 'row')} have a value.")
    stages = [figures]
    if trial.penalty:
        formula -= log("2", symbol("T")) / symbol("W")
        stages = [
            figures - log("2", number(trial.cuts)) / number(rows),
            number(trial.gain + trial.penalty) - number(trial.penalty),
        ]
        notes.append(
            f"The threshold penalty is for choosing among T = {trial.cuts:,} cuts of W = {count(rows, 'row')}."
        )
    line = equation(word("Corrected gain"), formula, *stages, value=trial.gain, unit=measure.unit(trial.gain))
    return [Block(rich("C4.5 corrects the gain"), (line,), " ".join(notes))]


def threshold_rules(trace: Trace, column: Column, values: Floats, trial: Trial) -> Working:
    """Which cuts C4.5 allows, and where it puts the threshold. `values` are the node's."""
    cut = trial.question.threshold
    if cut is None or not (np.any(values <= cut) and np.any(values > cut)):
        return []
    low, high = float(values[values <= cut].max()), float(values[values > cut].min())
    least = smallest_side(
        np.array(trial.known.samples), len(trace.classes), trace.settings.min_samples_leaf or 0
    )
    middle = midpoint(low, high)
    note = (
        f"The cut falls between {names.value(column, low)} and {names.value(column, high)}. C4.5 takes the largest "
        f"training value that is not above their midpoint{'' if column.dates else f', {names.threshold(column, middle)}'}. "
        f"It tried the cuts with at least {count(float(least), 'row')} on each side."
    )
    return [Block(rich(f"The threshold is {bold(names.threshold(column, cut))}"), (), note)]


def average(trace: Trace, node: Node) -> Working:
    """The gain that C4.5 asks of a split."""
    wanted = trace.average_gain(node.id)
    if wanted is None:
        return []
    gains = [candidate.gain for candidate in node.candidates if candidate.averaged]
    added = (
        [equation(word("Sum"), total(map(number, gains)), value=sum(gains))]
        if 1 < len(gains) <= MOST_TERMS
        else []
    )
    line = equation(
        word("Average"),
        number(sum(gains)) / number(len(gains)),
        value=wanted,
        unit=Measure("entropy").unit(wanted),
    )
    below = [c.feature for c in node.candidates if c.excluded == "below average"]
    skipped = [c.feature for c in node.candidates if not c.averaged and c.excluded != "penalty"]
    notes = (
        f"Only a column within {AVERAGE_SLACK} of the average, or above it, may win.",
        f"That rules out {series(below)}." if below else "",
        f"Left out of the average for having so many values: {series(skipped)}." if skipped else "",
    )
    return [
        Block(
            rich(f"Average gain of {count(len(gains), 'column')}"),
            (*added, line),
            " ".join(filter(None, notes)),
        )
    ]
