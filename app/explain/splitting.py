"""The working of one split, as it would earn full marks in an exam."""

from treestep.app.explain import impurity, names, numbers, phrases, ratio
from treestep.app.explain.arithmetic import Block, Working, equation, number, share, symbol, total, word
from treestep.app.explain.bench import Bench
from treestep.app.explain.impurity import rows_symbol
from treestep.app.explain.measure import Measure
from treestep.app.explain.numbers import WORKING_PLACES
from treestep.app.explain.text import bold, capital, joined, rich
from treestep.engine.trial import Trial

_GIVEN = symbol(r"S \mid A", "S|A", 5)
_PART = symbol(r"\textstyle\sum_i \tfrac{|S_i|}{|S|}", "Σ |Sᵢ|/|S|", 7)
# A gain below this share of the impurity would vanish in the rounding of the two impurities.
_TINY_GAIN = 0.002


def working(bench: Bench, trial: Trial) -> Working:
    """The node's impurity, each branch's, their weighted sum, the gain, and the ratio where that is used."""
    measure, places = bench.measure, _places(trial)
    column = phrases.column_of(bench.trace, trial.question)
    among = f" (the rows that have a value of {column.name})" if trial.unknown else ""
    before = bench.block(f"Before the split, S{among}", trial.known, places)
    blocks = [before if trial.unknown or places > WORKING_PLACES else before._replace(shared="node")]
    shown, lumped = impurity.largest([branch.samples for branch in trial.branches])
    for index, at in enumerate(shown, 1):
        title = f"{rows_symbol(str(index)).text}, where {bold(names.condition(column, trial.question, at))}"
        blocks.append(bench.block(title, trial.branches[at], places, str(index), (trial.question, at)))
    blocks.append(_weighted(measure, trial, shown, lumped, places))
    blocks.append(_gain(measure, trial, names.split(column, trial.question), places))
    if trial.unknown or trial.penalty:
        blocks.append(ratio.corrected(measure, trial, _drop(trial)))
    if trial.ratio is not None and trial.gain >= 0:
        blocks.extend(ratio.working(measure, trial, places))
    return [*blocks[:-1], blocks[-1]._replace(key=True)]


def _places(trial: Trial) -> int:
    gain, before = _drop(trial), trial.known.impurity
    if not 0 < gain < _TINY_GAIN * before:
        return WORKING_PLACES
    return WORKING_PLACES + numbers.decimals(gain, WORKING_PLACES) - numbers.decimals(before, WORKING_PLACES)


def _drop(trial: Trial) -> float:
    """The gain before C4.5's corrections."""
    if not (trial.unknown or trial.penalty):
        return trial.gain
    return trial.known.impurity - trial.weighted if trial.gain + trial.penalty > 0 else 0.0


def _weighted(measure: Measure, trial: Trial, shown: list[int], lumped: list[int], places: int) -> Block:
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
    gloss = "Each branch of the question A counts by its share of the rows."
    if measure.is_entropy:
        gloss = "For a question A, H(S|A) is also called the conditional entropy, or the remainder."
    return Block(rich(f"Weighted {measure.impurity} after the split"), (line,), note, gloss)


def _gain(measure: Measure, trial: Trial, name: str, places: int) -> Block:
    line = equation(
        word("Gain"),
        measure.of_set(rows_symbol("")) - measure.of_set(_GIVEN),
        number(trial.known.impurity, places) - number(trial.weighted, places),
        value=_drop(trial),
        unit=measure.unit(_drop(trial)),
        strong=trial.ratio is None,
    )
    gloss = "Also called the mutual information of A and the class." if measure.is_entropy else ""
    return Block(rich(f"{capital(measure.gain)} of {bold(name)}"), (line,), gloss=gloss)
