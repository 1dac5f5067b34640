"""One plain sentence for each step of a trace."""

from treestep.app.explain import closing, growth, leaves, pruning, tries
from treestep.app.explain.brevity import within_limit
from treestep.app.explain.text import Rich
from treestep.engine.nodes import Step
from treestep.engine.trace import Trace


def sentence(trace: Trace, index: int) -> Rich:
    """The sentence of one step, counted from 0. `sentences` is quicker for all of them."""
    return within_limit(_told(trace, trace.steps[index]), trace.classes)


def _told(trace: Trace, step: Step) -> Rich:
    node = trace.nodes[step.node]
    match step.kind:
        case "node":
            return growth.look(trace, node)
        case "candidate":
            assert step.column is not None
            return tries.tries(trace, node)[step.column]
        case "split":
            return growth.split(trace, node)
        case "leaf":
            return leaves.leaf(trace, node)
        case "prune":
            return pruning.prune(trace, step)
        case "summary":
            return closing.summary(trace)


def sentences(trace: Trace) -> list[Rich]:
    found: list[Rich] = []
    for index, step in enumerate(trace.steps):
        if step.kind != "candidate":
            found.append(sentence(trace, index))
        if step.kind == "node":
            # A node's columns are tried straight after the look at it.
            found.extend(tries.tries(trace, trace.nodes[step.node]).values())
    return found
