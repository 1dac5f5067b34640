"""Why a scikit-learn tree decides differently from another tree on the same rows."""

from treestep.app.compare.compared_node import ComparedNode
from treestep.app.compare.reason import Reason
from treestep.app.core.numbers import apart, figure
from treestep.app.explain import replayed
from treestep.engine.trace import ReplayedTrace


def own_cause(side: ComparedNode, other: ComparedNode, *, same_groups: bool) -> Reason | None:
    """A rule of scikit-learn's that kept `side` from the other's split. None if it just prefers its own."""
    trace, node = side.trace, side.node
    if not isinstance(trace, ReplayedTrace) or not other.node.split:
        return None
    if not node.split:
        stops = f"{side.name} stops here: {replayed.why_leaf(trace, node)}."
        return Reason("stopping", f"{stops} {other.name} goes on, with {other.split_name}.")
    if same_groups and not trace.limits.random_cuts:
        return None
    split, column = side.evaluate(other.question), other.question.column
    own, theirs = node.split.gain, split.gain
    if theirs < own - side.tolerance:
        return None
    is_tie = theirs <= own + side.tolerance
    scores = "By {}, {} is ahead of {}, {} to {}".format(
        side.score_name, other.split_name, side.split_name, *apart(theirs, own)
    )
    if is_tie:
        scores = f"By {side.score_name}, {side.split_name} and {other.split_name} tie at {figure(own)}"
    candidate, status = trace.candidate(node.id, column), trace.unusable(node.id).get(column)
    if status == "not drawn":
        return Reason("random draw", f"{scores}. In {side.name}, this node did not draw {other.column_name}.")
    if trace.limits.random_cuts and status != "constant":
        return Reason(
            "random draw", f"{scores}. {side.name} tries just one cut of a column, drawn at random."
        )
    if not candidate or candidate.gain < theirs - side.tolerance:
        limits = " and ".join(replayed.parameters(trace, "min_samples_leaf", "min_weight_fraction_leaf"))
        if other.question.groups or not limits:
            return Reason("threshold rule", f"{scores}. {side.name} does not cut between values so close.")
        return Reason(
            "stopping", f"{scores}. But {side.name} has {limits}, and that split leaves too little."
        )
    if not is_tie:
        return Reason("random draw", f"{scores}, {replayed.why_passed_over(trace, node, column)}.")
    if column == side.question.column:
        return Reason("tie", f"{scores}. They are cuts of one column, and each tree takes another.")
    reason, rivals = trace.choice(node)
    by_rounding = reason == "rounding" and candidate in rivals
    if trace.turns is not None and trace.turns[node.id, column] < trace.turns[node.id, side.question.column]:
        by_rounding = True
    rule = "Rounding in the last digits broke the tie." if by_rounding else replayed.tie_rule(trace)
    return Reason("tie", f"{scores}. {side.name} takes {side.column_name}. {rule}")
