"""A criterion's `formula`, written out: in letters, and with the counts of some rows put in.

The engine runs the formula on arrays. Here it runs on terms that print themselves.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from treestep.app.explain.arithmetic import PRODUCT, Term, largest, log, number, share, symbol, total
from treestep.engine.criteria import ClassCriterion

_P = symbol("p_k", "p")
# How far the arithmetic has got: 6/10 × log₂(6/10), then 6/10 × (−0.7370), then −0.4422.
_Stage = Literal["fractions", "logarithms", "terms"]


def in_letters(criterion: ClassCriterion) -> Term:
    """Such as 1 − Σ p²."""
    term = criterion.formula(_Letters(criterion.log_base))
    return symbol(term.tex.replace("p_k^{2}", "p_k^2"), term.text)


def has_sum(criterion: ClassCriterion) -> bool:
    return "Σ" in in_letters(criterion).text


def with_counts(criterion: ClassCriterion, counts: Sequence[float], places: int) -> list[Term]:
    """The stages of the working. `equation` drops any that only repeats the next."""
    return [criterion.formula(_Counts(counts, criterion.log_base, places, each)) for each in get_args(_Stage)]


@dataclass
class _Letters:
    log_base: str

    def sum(self, term: Callable[[Any], Any]) -> Term:
        each = term(_P).bracketed(PRODUCT)
        return Term(rf"\textstyle\sum_k {each.tex}", f"Σ {each.text}", math.nan, 0, PRODUCT)

    def max(self) -> Term:
        return Term(r"\max_k p_k", "max p", math.nan, 0, PRODUCT)

    def p_log_p(self, p: Term) -> Term:
        factor, logarithm = p.bracketed(PRODUCT), log(self.log_base, p)
        return Term(f"{factor.tex} {logarithm.tex}", f"{factor.text} {logarithm.text}", math.nan, 0, PRODUCT)


class _Fraction(Term):
    """One class's share. Its logarithm is taken of the exact share, not of the rounded counts."""

    exact: float


class _Sum(Term):
    """A minus before it goes to each of its terms, as in 1 − 0.36 − 0.16."""

    negated: Term

    def __neg__(self) -> Term:
        return self.negated


@dataclass
class _Counts:
    counts: Sequence[float]
    log_base: str
    places: int
    stage: _Stage

    def sum(self, term: Callable[[Any], Any]) -> Term:
        whole = sum(self.counts)
        shown, lumped = largest(self.counts)
        if term(0.0):
            # In this formula, a class with no rows adds something too.
            shown += [at for at, count in enumerate(self.counts) if count <= 0]
        terms, values = [], [term(self.counts[at] / whole) for at in shown]
        if self.stage != "terms":
            terms, values = [term(self._fraction(self.counts[at])) for at in shown], []
        if lumped:
            values.append(sum(term(self.counts[at] / whole) for at in lumped))
        added = total([*terms, *(number(value, self.places) for value in values)])
        result = _Sum(added.tex, added.text, added.value, added.width, added.precedence, added.addends)
        result.negated = total([*(-each for each in terms), *map(self._negated, values)])
        return result

    def max(self) -> Term:
        return self._fraction(max(self.counts))

    def p_log_p(self, p: Term | float) -> Term | float:
        if not isinstance(p, Term):
            return p * self._log(p) if p else 0.0
        exact = p.exact if isinstance(p, _Fraction) else p.value
        if not exact:
            return number(0)
        if self.stage == "fractions":
            return p * log(self.log_base, p)
        return p * number(self._log(exact), self.places)

    def _log(self, p: float) -> float:
        return math.log(p) / (1 if self.log_base == "e" else math.log(int(self.log_base)))

    def _negated(self, value: float) -> Term:
        return -number(value, self.places) if value > 0 else number(-value, self.places)

    def _fraction(self, count: float) -> Term:
        whole = sum(self.counts)
        printed = share(number(count, self.places), number(whole, self.places))
        fraction = _Fraction(printed.tex, printed.text, printed.value, printed.width, printed.precedence)
        fraction.exact = count / whole
        return fraction
