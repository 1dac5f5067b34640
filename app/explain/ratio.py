"""The working of the gain ratio."""

from treestep.app.core.numbers import amount, figure
from treestep.app.core.text import bold, joined, rich, series
from treestep.app.explain import arithmetic, formula
from treestep.app.explain.arithmetic import Block, Working, equation, largest, number, symbol, word
from treestep.app.explain.criteria import unit
from treestep.engine import Candidate
from treestep.engine.criteria import Criterion, Entropy
from treestep.engine.splitter import SplitEvaluation

GAIN, CORRECTED_GAIN, _SPLIT = word("Gain"), symbol(r"\text{Gain}'", "Gain′"), word("SplitInfo")


def sentence(scored: Candidate | SplitEvaluation) -> str:
    entropy, ratio = figure(scored.split_entropy or 0), bold(figure(scored.ratio or 0))
    return f"Over a split entropy of {entropy}, that is a gain ratio of {ratio}."


def working(criterion: Criterion, split: SplitEvaluation, name: str, places: int) -> Working:
    entropy = split.split_entropy or 0.0
    letters = (CORRECTED_GAIN if split.unknown or split.penalty else GAIN) / _SPLIT
    divided = [number(split.gain) / number(entropy, places)] if entropy else []
    line = equation(word("Ratio"), letters, *divided, value=split.ratio or 0.0, strong=True)
    gloss = "Dividing holds back a split that scatters the rows over many branches."
    ratio = Block(rich(f"Gain ratio of {name}"), (line,), gloss=gloss)
    return [_split_entropy(criterion, split, places), ratio]


def _split_entropy(criterion: Criterion, split: SplitEvaluation, places: int) -> Block:
    sizes = [size for size in (*(branch.samples for branch in split.branches), split.unknown) if size]
    entropy, lumped = split.split_entropy or 0.0, largest(sizes)[1]
    stages = formula.with_counts(Entropy(criterion.log_base), sizes, places)
    line = equation(_SPLIT, *stages, value=entropy, unit=unit(criterion, entropy), places=places)
    listed = series(list(map(amount, sizes)), arithmetic.MOST_TERMS)
    title = f"Entropy of the split itself: branches of {listed} rows"
    note = joined(
        "The rows with no value count as one more branch." if split.unknown else "",
        f"The last term adds up the {len(lumped):,} smallest branches." if lumped else "",
    )
    return Block(rich(title), (line,), note, "Also called the split information, or the intrinsic value.")
