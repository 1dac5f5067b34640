"""Why scikit-learn did what it did, by its own parameters' names. What it does not record is not claimed."""

from numbers import Integral, Real

from treestep.app.core.numbers import amount, apart, count, exact, figure
from treestep.app.core.text import bold, series
from treestep.app.explain import names, phrases
from treestep.app.explain.criteria import quantity, score_name
from treestep.engine import Candidate, Node
from treestep.engine.trace import Model, ReplayedTrace

# The parameters that shape a model, with the values at which they do nothing.
_IDLE = {
    "max_depth": None, "min_samples_split": 2, "min_samples_leaf": 1, "min_weight_fraction_leaf": 0,
    "max_features": None, "max_leaf_nodes": None, "min_impurity_decrease": 0, "ccp_alpha": 0,
    "class_weight": None, "subsample": 1, "max_samples": None, "n_iter_no_change": None,
}  # fmt: skip


def value_of(model: Model, name: str) -> object:
    assert model.context.estimator
    return model.context.estimator.params.get(name)


def parameter(model: Model, name: str) -> str:
    """Such as "max_depth=3"."""
    value = value_of(model, name)
    if isinstance(value, Real) and not isinstance(value, Integral):
        return f"{name}={float(value):.6g}{'.0' if float(value).is_integer() else ''}"
    return f"{name}={value!r}" if isinstance(value, str) else f"{name}={value}"


def parameters(model: Model, *wanted: str) -> list[str]:
    """Those that are set, of the wanted or of all."""
    return [
        parameter(model, name) for name in wanted or _IDLE if value_of(model, name) not in (None, _IDLE[name])
    ]


def conventions(model: Model) -> list[str]:
    """How a worked solution opens."""
    assert model.context.estimator
    set_ones = parameters(model)
    base = ", with logarithms to base 2" if model.criterion.uses_log else ""
    return [
        f"These are the steps of a fitted scikit-learn {model.context.estimator.name}"
        + (f", with {series(set_ones, 12)}." if set_ones else "."),
        f"Of the splits that it tries, it takes that with the largest {score_name(model.criterion)}{base}.",
        "It rounds each number to 32 bits before it compares it with a threshold, and ≤ goes left.",
    ]


def columns_drawn(trace: ReplayedTrace, drawn: list[int]) -> str:
    """What limits a node's columns, if anything does."""
    limits, features = trace.limits, trace.table.features
    if limits.draws_columns and trace.turns is None:
        return f"It draws {count(limits.max_features, 'column')} at random; the model does not record which."
    if len(drawn) == len(features):
        return ""
    listed = series([bold(features[column].name) for column in drawn])
    if limits.draws_columns:
        return f"With {parameter(trace, 'max_features')}, this node draws {listed}."
    return f"Bagging gave this tree only {listed}."


def why_split(trace: ReplayedTrace, node: Node) -> str:
    """To follow "Split on …:"."""
    assert node.split
    gain, (reason, rivals) = node.split.gain, trace.choice(node)
    if not node.impurity:
        return "its rows all have one value, but rounding left scikit-learn's impurity just above zero."

    def gains(digits: str = "") -> str:
        return f"it gains {bold(quantity(trace.criterion, gain, digits) if gain > 0 else 'nothing')}"

    named = series([rival.feature for rival in rivals], 3)
    if reason == "tie":
        return f"{gains()}, tied with {named}. {tie_rule(trace)}"
    if reason == "rounding":
        return f"{gains()}, tied with {named}. Rounding in the last digits broke the tie."
    if rivals:
        own, other = apart(gain, rivals[0].gain)
        better = f"{phrases.split_name(trace, rivals[0].question)} would gain {other}"
        return f"{gains(own)}. {better}, {why_passed_over(trace, node, rivals[0].question.column)}."
    ranking = phrases.ranked(node)
    if trace.limits.random_cuts and trace.turns is None:
        return f"{gains()}. Its cut was drawn at random, and the model does not record those that it beat."
    if len(ranking) == 1:
        others = "no other column has a valid cut here"
        if trace.limits.draws_columns and trace.turns is not None:
            others = "the node drew no other column with a valid cut"
        return f"{gains()}, and {others}."
    own, other = apart(gain, ranking[1].gain)
    among = "the best of the random cuts, " if trace.limits.random_cuts else ""
    return f"{gains(own)}, {among}ahead of {ranking[1].feature} at {other}."


def tie_rule(trace: ReplayedTrace) -> str:
    if trace.turns is None:
        return (
            "A tie goes to the column that is tried first, in a random order that the model does not record."
        )
    seed = parameter(trace, "random_state") if isinstance(value_of(trace, "random_state"), Integral) else ""
    return f"{bold(seed or 'random_state')} broke the tie: this column came first in its random order."


def why_passed_over(trace: ReplayedTrace, node: Node, column: int) -> str:
    """To follow a better split on that column."""
    if column not in trace.limits.columns:
        return "but bagging did not give this tree that column"
    if trace.unusable(node.id).get(column) == "not drawn":
        return f"but this node did not draw that column ({parameter(trace, 'max_features')})"
    if trace.limits.draws_columns and trace.turns is None:
        return f"so this node cannot have drawn that column ({parameter(trace, 'max_features')})"
    return "and the model does not record why it lost"


def cut_subject(trace: ReplayedTrace, candidate: Candidate) -> str:
    """How a column would be split, as a subject. Empty where the usual words hold."""
    column = phrases.column_of(trace, candidate.question)
    if column.indicates:
        return "Asking that"
    return (
        f"Its random cut, {bold(names.label(column, candidate.question))},"
        if trace.limits.random_cuts
        else ""
    )


def why_leaf(trace: ReplayedTrace, node: Node) -> str:
    """To follow "becomes a leaf:"."""
    match node.stop:
        case "pure":
            tiny = f"its {trace.criterion.impurity_name} is so small that scikit-learn takes it for zero"
            return tiny if node.impurity else "it is pure"
        case "depth limit":
            return f"it has reached {bold(parameter(trace, 'max_depth'))}"
        case "too few rows":
            return _too_few(trace, node)
        case "gain too small":
            return _too_little_gain(trace, node)
        case "no column left":
            own = "" if len(set(trace.limits.columns)) == len(trace.table.features) else " that this tree has"
            return f"scikit-learn finds its rows alike in every column{own}, so no question can part them"
        case "leaf limit":
            return f"better splits elsewhere used up {bold(parameter(trace, 'max_leaf_nodes'))}"
        case "pruned":
            return f"{bold(parameter(trace, 'ccp_alpha'))} pruned the splits below it"
    limits = (
        "min_samples_leaf",
        "min_weight_fraction_leaf",
        "min_impurity_decrease",
        "max_leaf_nodes",
        "ccp_alpha",
    )
    possible = parameters(trace, *limits)
    if not possible and trace.limits.random_cuts:
        return "the model does not record its random cuts here, so it does not show why none was made"
    return "the model does not record why" + (f". It may be {series(possible, 5, 'or')}" if possible else "")


def _too_few(trace: ReplayedTrace, node: Node) -> str:
    limits, rows = trace.limits, trace.branch_size(node.id)
    has = f"it has {count(rows, 'row' if rows == node.samples else 'distinct row')}"
    if rows < limits.min_samples_split:
        return (
            f"{has}, and {bold(parameter(trace, 'min_samples_split'))} asks for {limits.min_samples_split:,}"
        )
    if rows < 2 * limits.min_samples_leaf:
        leaf = bold(parameter(trace, "min_samples_leaf"))
        return f"{has}, too few for two branches of {limits.min_samples_leaf:,} ({leaf})"
    if not trace.unusable(node.id):
        fraction = bold(parameter(trace, "min_weight_fraction_leaf"))
        each = amount(limits.min_weight_leaf)
        return f"it weighs {amount(node.samples)}, and two branches need {each} each ({fraction})"
    cuts = "random cut" if limits.random_cuts else "cut"
    drawn = " of the columns that it drew" if "not drawn" in trace.unusable(node.id).values() else ""
    broken = series(
        [bold(each) for each in parameters(trace, "min_samples_leaf", "min_weight_fraction_leaf")], last="or"
    )
    return f"every {cuts}{drawn} would leave a branch " + (f"too small for {broken}" if broken else "empty")


def _too_little_gain(trace: ReplayedTrace, node: Node) -> str:
    best, least = phrases.ranked(node)[0], value_of(trace, "min_impurity_decrease")
    assert isinstance(least, Real)
    if not float(least):
        return "no split gains anything, and rounding put the gain just below min_impurity_decrease=0"
    decrease = apart(node.samples / trace.nodes[0].samples * best.gain, float(least))[0]
    return (
        f"its best gain ({figure(best.gain)}, on {best.feature}) × its share of the rows is {decrease}, "
        f"below {bold(f'min_impurity_decrease={exact(float(least))}')}"
    )
