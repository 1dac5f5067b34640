"""A criterion's words and symbols."""

from typing import NamedTuple

from treestep.app.core import numbers
from treestep.app.explain.arithmetic import Term, symbol
from treestep.engine import Settings

# The impurity's name, its symbol, and the name of its drop.
_ENTROPY = ("entropy", "H", "information gain")
_WORDS: dict[str, tuple[str, str, str]] = {
    "entropy": _ENTROPY,
    "gain_ratio": _ENTROPY,
    "gini": ("Gini impurity", "Gini", "Gini gain"),
    "error": ("error rate", "Error", "drop in error rate"),
    "squared_error": ("variance", "Var", "variance reduction"),
}
_UNITS = {"2": "bit", "e": "nat", "10": "hartley"}


class Measure(NamedTuple):
    criterion: str
    log_base: str = "2"

    @classmethod
    def of(cls, settings: Settings) -> "Measure":
        return cls(settings.criterion, settings.log_base)

    @property
    def impurity(self) -> str:
        return _WORDS[self.criterion][0]

    @property
    def letters(self) -> str:
        """The impurity's symbol, such as H."""
        return _WORDS[self.criterion][1]

    @property
    def gain(self) -> str:
        return _WORDS[self.criterion][2]

    @property
    def score(self) -> str:
        """What the columns are ranked by."""
        return "gain ratio" if self.criterion == "gain_ratio" else self.gain

    @property
    def is_entropy(self) -> bool:
        return _WORDS[self.criterion] is _ENTROPY

    def unit(self, value: float = 0) -> str:
        if not self.is_entropy:
            return ""
        return _UNITS[self.log_base] + ("" if abs(value - 1) < 1e-12 else "s")

    def quantity(self, value: float, digits: str = "") -> str:
        """Such as "0.971 bits"."""
        return f"{digits or numbers.figure(value)} {self.unit(value)}".rstrip()

    def of_set(self, rows: Term) -> Term:
        """Such as H(S)."""
        name = self.letters
        tex = name if self.is_entropy else rf"\mathrm{{{name}}}"
        return symbol(f"{tex}({rows.tex})", f"{name}({rows.text})")
