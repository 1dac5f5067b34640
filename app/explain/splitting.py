"""The working of one split, with every line that a marker looks for."""

from treestep.app.core import numbers
from treestep.app.core.numbers import WORKING_PLACES
from treestep.app.core.text import bold, capital, joined, rich
from treestep.app.explain import impurity, names, phrases, ratio
from treestep.app.explain.arithmetic import Block, Working, equation, number, share, symbol, total, word
from treestep.app.explain.bench import Bench
from treestep.app.explain.impurity import rows_symbol
from treestep.app.explain.measure import Measure
from treestep.engine.splitter import SplitEvaluation

_GIVEN = symbol(r"S \mid A", "S|A", 5)
_PART = symbol(r"\textstyle\sum_i \tfrac{|S_i|}{|S|}", "Σ |Sᵢ|/|S|", 7)
# With this few, the weighted impurity and the gain fit the page's panel as one block.
_FEW_BRANCHES = 3


def working(bench: Bench, trial: SplitEvaluation) -> Working:
    """The node's impurity, each branch's, their weighted sum, the gain, and the ratio where that is used."""
    measure, places = bench.measure, numbers.places_to_subtract(trial.known.impurity, _drop(trial))
    column = phrases.column_of(bench.trace, trial.question)
    among = f" (the rows that have a value of {column.name})" if trial.unknown else ""
    before = bench.block(f"Before the split, S{among}", trial.known, places)
    blocks = [before if trial.unknown or places > WORKING_PLACES else before._replace(shared="node")]
    shown, lumped = impurity.largest([branch.samples for branch in trial.branches])
    for index, at in enumerate(shown, 1):
        title = f"{rows_symbol(str(index)).text}, where {bold(names.condition(column, trial.question, at))}"
        blocks.append(bench.block(title, trial.branches[at], places, str(index), (trial.question, at)))
    name = bold(names.split(column, trial.question))
    weighted, gain = _weighted(measure, trial, shown, lumped, places), _gain(measure, trial, name, places)
    if len(shown) <= _FEW_BRANCHES:
        lines, gloss = weighted.equations + gain.equations, joined(weighted.gloss, gain.gloss)
        blocks.append(Block(gain.title, lines, weighted.note, gloss))
    else:
        blocks += [weighted, gain]
    if trial.unknown or trial.penalty:
        blocks.append(ratio.corrected(measure, trial, name, _drop(trial)))
    if trial.ratio is not None and trial.gain >= 0:
        blocks += ratio.working(measure, trial, name, places)
    return [*blocks[:-1], blocks[-1]._replace(key=True)]


def _drop(trial: SplitEvaluation) -> float:
    """The gain before C4.5's corrections."""
    if not (trial.unknown or trial.penalty):
        return trial.gain
    return trial.known.impurity - trial.weighted if trial.gain + trial.penalty > 0 else 0.0


def _weighted(
    measure: Measure, trial: SplitEvaluation, shown: list[int], lumped: list[int], places: int
) -> Block:
    rows, branches = trial.known.samples, trial.branches
    parts = [branch.samples / rows * branch.impurity for branch in branches]
    rest = [number(sum(parts[at] for at in lumped), places)] if lumped else []
    products = [
        share(number(branches[at].samples, places), number(rows, places))
        * number(branches[at].impurity, places)
        for at in shown
    ]
    line = equation(
        measure.of_set(_GIVEN),
        _PART * measure.of_set(rows_symbol("i")),
        total(products + rest),
        total([number(parts[at], places) for at in shown] + rest),
        value=trial.weighted,
        unit=measure.unit(trial.weighted),
        places=places,
    )
    note = joined(
        f"The last term adds up the {len(lumped):,} smallest branches." if lumped else "",
        "A branch with no rows adds nothing." if len(shown) + len(lumped) < len(branches) else "",
    )
    # With the gain's own gloss, this must fit one line of the page's panel.
    if measure.is_entropy:
        gloss = f"{line.name.text}: weighted or conditional entropy, or remainder."
    else:
        gloss = f"{line.name.text} is the weighted {measure.impurity} after the question A."
    return Block(rich(f"Weighted {measure.impurity} after the split"), (line,), note, gloss)


def _gain(measure: Measure, trial: SplitEvaluation, name: str, places: int) -> Block:
    line = equation(
        word("Gain"),
        measure.of_set(rows_symbol("")) - measure.of_set(_GIVEN),
        number(trial.known.impurity, places) - number(trial.weighted, places),
        value=_drop(trial),
        unit=measure.unit(_drop(trial)),
        strong=trial.ratio is None,
    )
    gloss = "Some books call this gain mutual information." if measure.is_entropy else ""
    return Block(rich(f"{capital(measure.gain)} of {name}"), (line,), gloss=gloss)
