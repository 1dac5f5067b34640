"""Pruning, as steps that follow the growth."""

from treestep.engine.prune import bottom_up, cost_complexity, pessimistic
from treestep.engine.prune.shears import Shears
from treestep.engine.trace import Trace

_METHODS = {
    "reduced_error": bottom_up.reduced_error,
    "penalty": bottom_up.penalty,
    "cost_complexity": cost_complexity.prune,
    "pessimistic": pessimistic.prune,
}


def prune(trace: Trace) -> None:
    """Append the steps and nodes of the pruning that the settings ask for."""
    if not trace.rules.is_c45 and trace.settings.prune == "none":
        return
    shears = Shears(trace)
    if trace.rules.is_c45:
        pessimistic.collapse(shears)
    if trace.settings.prune != "none":
        _METHODS[trace.settings.prune](shears)
    shears.finish()
