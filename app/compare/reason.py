"""Why two nodes differ: a cause, and the figures that show it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

# Where each tree offers a cause, the earlier one here is named: a rule that bars a split before a preference.
Cause = Literal[
    "chosen by hand",
    "stopping",
    "binary or multiway",
    "missing values",
    "zero gain",
    "criterion",
    "threshold rule",
    "tie",
    "pruning",
    "different rows",
]


class Finding(NamedTuple):
    cause: Cause
    # Marked with `bold`.
    evidence: str


def foremost(findings: Iterable[Finding | None]) -> Finding | None:
    """The cause to name, which must not depend on which tree is A."""
    return min(filter(None, findings), key=lambda found: get_args(Cause).index(found.cause), default=None)
