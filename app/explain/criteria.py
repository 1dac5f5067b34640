"""Words and symbols that are built from those that a criterion declares."""

from treestep.app.core import numbers
from treestep.app.explain.arithmetic import Term, symbol
from treestep.engine.criteria import Criterion

_UNITS = {"2": "bit", "e": "nat", "10": "hartley"}


def score_name(criterion: Criterion) -> str:
    """What the columns are ranked by."""
    return "gain ratio" if criterion.by_ratio else criterion.gain_name


def unit(criterion: Criterion, value: float = 0) -> str:
    if not criterion.uses_log:
        return ""
    return _UNITS[criterion.log_base] + ("" if abs(value - 1) < 1e-12 else "s")


def quantity(criterion: Criterion, value: float, digits: str = "") -> str:
    """Such as "0.971 bits"."""
    return f"{digits or numbers.figure(value)} {unit(criterion, value)}".rstrip()


def impurity_of(criterion: Criterion, rows: Term) -> Term:
    """Such as H(S). A symbol of several letters is set upright."""
    name = criterion.symbol
    tex = name if len(name) == 1 else rf"\mathrm{{{name}}}"
    return symbol(f"{tex}({rows.tex})", f"{name}({rows.text})")
