"""The working of one node's or branch's impurity, from its counts or its values."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

from treestep.app.core import numbers
from treestep.app.explain.arithmetic import Equation, Term, equation, fixed, log, number, share, symbol, total
from treestep.app.explain.measure import Measure
from treestep.engine.criteria import BranchStats

# A sum is written out up to this many terms. Beyond it, the smallest are added up into the last.
MOST_TERMS = 12
# The mean and variance of up to this many rows are worked row by row.
MOST_LISTED_ROWS = 8

# Each row's target and weight.
Listed = Sequence[tuple[float, float]]

_ONE, _TWO = number(1), number(2)
_SUBSCRIPTS = str.maketrans("0123456789i", "₀₁₂₃₄₅₆₇₈₉ᵢ")


def indexed(tex: str, text: str, index: str) -> Term:
    """A symbol with a subscript, or without one if `index` is empty."""
    if not index:
        return symbol(tex, text)
    lowered = index.translate(_SUBSCRIPTS)
    return symbol(f"{tex}_{{{index}}}", text + lowered)


def rows_symbol(index: str) -> Term:
    return indexed("S", "S", index)


def largest(weights: Sequence[float]) -> tuple[list[int], list[int]]:
    """Of the weights above zero: the positions of those to write out, and of those to lump together."""
    present = [at for at, weight in enumerate(weights) if weight > 0]
    if len(present) <= MOST_TERMS:
        return present, []
    ranked = sorted(present, key=lambda at: -weights[at])
    return sorted(ranked[: MOST_TERMS - 1]), ranked[MOST_TERMS - 1 :]


def _shares(
    counts: Sequence[float], term: Callable[[float], float], places: int
) -> tuple[list[tuple[Term, float]], list[Term]]:
    """Each written-out count as a fraction with its exact value, and the sum of `term` over the others."""
    whole = sum(counts)
    shown, lumped = largest(counts)
    bottom = number(whole, places)
    rest = [number(sum(term(counts[at] / whole) for at in lumped), places)] if lumped else []
    return [(share(number(counts[at], places), bottom), counts[at] / whole) for at in shown], rest


def entropy_stages(counts: Sequence[float], base: str, places: int) -> list[Term]:
    """−Σ p log p with the fractions, then with each logarithm's value, then with each product."""
    scale = 1 if base == "e" else math.log(int(base))
    shares, rest = _shares(counts, lambda p: -p * math.log(p) / scale, places)
    logs = [math.log(p) / scale for _, p in shares]
    stages = [
        total([*(-(part * log(base, part)) for part, _ in shares), *rest]),
        total([*(-(part * number(ln, places)) for (part, _), ln in zip(shares, logs, strict=True)), *rest]),
    ]
    if len(shares) > 1:
        stages.append(
            total([*(number(-p * ln, places) for (_, p), ln in zip(shares, logs, strict=True)), *rest])
        )
    return stages


def _gini_stages(counts: Sequence[float], places: int) -> list[Term]:
    shares, rest = _shares(counts, lambda p: p * p, places)
    return [
        total([_ONE, *(-term for term in [*(part**_TWO for part, _ in shares), *rest])]),
        total([_ONE, *(-term for term in [*(number(p * p, places) for _, p in shares), *rest])]),
    ]


def _formula(measure: Measure) -> Term:
    if measure.is_entropy:
        logarithm = log(measure.log_base, symbol("p_k", "p"))
        return symbol(rf"-\textstyle\sum_k p_k {logarithm.tex}", f"−Σ p {logarithm.text}")
    if measure.criterion == "gini":
        return symbol(r"1 - \textstyle\sum_k p_k^2", "1 − Σ p²")
    return symbol(r"1 - \max_k p_k", "1 − max p")


@lru_cache(maxsize=2048)
def from_counts(
    measure: Measure,
    index: str,
    counts: tuple[float, ...],
    impurity: float,
    places: int,
    *,
    strong: bool = False,
) -> Equation:
    """The impurity of the set S with this subscript. The formula comes with S itself."""
    if measure.is_entropy:
        stages = entropy_stages(counts, measure.log_base, places)
    elif measure.criterion == "gini":
        stages = _gini_stages(counts, places)
    else:
        stages = [_ONE - share(number(max(counts), places), number(sum(counts), places))]
    if not index:
        stages.insert(0, _formula(measure))
    name = measure.of_set(rows_symbol(index))
    return equation(name, *stages, value=impurity, unit=measure.unit(impurity), places=places, strong=strong)


def from_values(
    index: str,
    tally: BranchStats,
    places: int,
    listed: Listed | None,
    *,
    weighted: bool,
    strong: bool = False,
) -> tuple[Equation, ...]:
    """The mean and the variance of the set S with this subscript, row by row where its rows are listed."""
    rows, mean, variance = tally.samples, tally.mean or 0.0, tally.impurity
    decimals = numbers.mean_decimals(mean, variance, places)
    w_tex, w = (r"w\,", " w ") if weighted else ("", " ")
    sum_y = symbol(rf"\textstyle\sum {w_tex}y", f"Σ{w}y")
    sum_squares = symbol(rf"\textstyle\sum {w_tex}(y - \bar y)^2", f"Σ{w}(y − ȳ)²")
    n, bottom = symbol("n"), number(rows, places)
    mean_line = equation(
        indexed(r"\bar y", "ȳ", index),
        sum_y / n,
        fixed(mean * rows, decimals) / bottom,
        value=mean,
        decimals=decimals,
    )
    variance_line = equation(
        Measure("squared_error").of_set(rows_symbol(index)),
        sum_squares / n,
        number(variance * rows, places) / bottom,
        value=variance,
        places=places,
        strong=strong,
    )
    if listed is None:
        return mean_line, variance_line

    def summed(terms: list[Term]) -> Term:
        factors = [number(weight, places) for _, weight in listed]
        return total(map(Term.__mul__, factors, terms) if weighted else terms)

    cells = [fixed(value, decimals) for value, _ in listed]
    squares = [(cell - fixed(mean, decimals)) ** _TWO for cell in cells]
    return (
        equation(sum_y, summed(cells), value=mean * rows, decimals=decimals),
        mean_line,
        equation(sum_squares, summed(squares), value=variance * rows, places=places),
        variance_line,
    )


def long_sum(terms: Sequence[Term], values: Sequence[float]) -> Term:
    """Terms in their order. Where they are too many, the last stands for all the rest."""
    if len(terms) <= MOST_TERMS:
        return total(terms)
    return total([*terms[: MOST_TERMS - 1], number(sum(values[MOST_TERMS - 1 :]))])


def long_sum_note(terms: int, things: str) -> str:
    return (
        f"The last term adds up the other {terms - MOST_TERMS + 1:,} {things}." if terms > MOST_TERMS else ""
    )
