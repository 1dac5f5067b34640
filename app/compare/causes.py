"""Why two trees decide differently on the same rows. Each cause is named with the figures that show it."""

from treestep.app.compare import c45
from treestep.app.compare.reason import Finding, foremost
from treestep.app.compare.sides import Side
from treestep.app.core.numbers import amount, apart, count, exact, figure
from treestep.app.core.text import bold, series


def diagnose(a: Side, b: Side, *, same_groups: bool) -> Finding:
    """For two nodes as they were grown."""
    if chosen := [side for side in (a, b) if side.node.by_hand]:
        what = [(side.name, f"split on {side.split}" if side.node.split else "leaf") for side in chosen]
        return Finding(
            "chosen by hand", " ".join("In {}, this {} was chosen by hand.".format(*w) for w in what)
        )
    if a.node.split and b.node.split:
        return _threshold_rule(a, b) if same_groups else c45.blame_leaf_minimum(a, b, _two_splits(a, b))
    if a.node.split or b.node.split:
        return c45.blame_leaf_minimum(a, b, _one_stops(*((b, a) if a.node.split else (a, b))))
    return _tied_leaf(a, b)


def _tied_leaf(a: Side, b: Side) -> Finding:
    rules = {
        "parent": "takes its parent's class",
        "sorted": "takes the first in sorted order",
        "declared": "takes the first that the file declares",
        None: "takes its parent's class, having no rows",
    }
    ties = [side.trace.tied_classes(side.node.id) for side in (a, b)]
    choices = [
        f"Tree {side.name} {rules[tie.rule if tie else None]}, {bold(str(side.node.prediction))}"
        for side, tie in zip((a, b), ties, strict=True)
    ]
    tied = f"{series(ties[0].labels)} tie for the majority. " if ties[0] else ""
    return Finding("tie", f"{tied}{choices[0]}. {choices[1]}.")


def _threshold_rule(a: Side, b: Side) -> Finding:
    def rule(side: Side) -> str:
        if side.algorithm.corrects_gain:
            return c45.THRESHOLD_RULE
        if side.trace.settings.thresholds == "observed":
            return "takes the largest value on the node's left side"
        return "cuts halfway between two values"

    told = "; ".join(f"{side.name} {rule(side)} ({side.split})" for side in (a, b))
    return Finding("threshold rule", f"Both send the same rows each way. {told}.")


def _one_stops(leaf: Side, other: Side) -> Finding:
    settings, node = leaf.trace.settings, leaf.node
    goes_on = f"{other.name} goes on, with {other.split}."
    most_leaves = count(settings.max_leaves or 0, "leaf", "leaves")
    limits: dict[str | None, str] = {
        "depth limit": f"has reached its depth limit of {settings.max_depth}",
        "leaf limit": f"has no room within its limit of {most_leaves}",
        "gain too small": f"asks for a gain of {exact(settings.min_gain or 0)}, which its best split misses",
        "pure": "counts the node as pure, within C4.5's tolerance",
    }
    if node.samples < leaf.algorithm.least(settings.min_samples_split):
        needed = count(settings.min_samples_split or 0, "row")
        limits["too few rows"] = f"needs {needed} to split, and has {amount(node.samples)}"
    enough = node.stop == "gain too small" and leaf.trial(other.question).gain >= (settings.min_gain or 0)
    if enough and (barred := _barred(leaf, other)):
        return barred
    if node.stop in limits:
        return Finding("stopping", f"{leaf.name} {limits[node.stop]}. {goes_on}")
    assert other.node.split
    if node.stop == "no gain" and other.node.split.gain <= other.slack:
        return Finding(
            "zero gain",
            f"No split gains anything here. {leaf.name} stops; {other.name} splits anyway, on {other.split}.",
        )
    if node.stop == "no gain" and (penalised := c45.penalty_cancels_gain(leaf, other)):
        return penalised
    if node.stop != "no gain" or leaf.trial(other.question).gain > leaf.slack:
        return _not_allowed(leaf, other)
    if leaf.algorithm.shares_missing and leaf.gaps(other.question.column):
        return c45.missing_values(leaf, other, other)
    gained = f"by {other.measure}, {other.split} scores {figure(other.trial(other.question).score)}"
    return Finding(
        "criterion", f"By {leaf.measure}, no split gains anything, so {leaf.name} stops. But {gained}."
    )


def _two_splits(a: Side, b: Side) -> Finding:
    """Each tree scores both splits: one that prefers the other's was kept from making it."""
    column = a.question.column
    if column == b.question.column and c45.treat_missing_differently(a, b, column):
        return c45.missing_values(a, b, a)
    if column == b.question.column and {a.question.kind, b.question.kind} == {"categories", "subset"}:
        return _branches(*((a, b) if a.question.kind == "subset" else (b, a)))
    scores = [
        (side, other, side.trial(side.question).score, side.trial(other.question).score)
        for side, other in ((a, b), (b, a))
    ]
    barred = foremost(
        _not_allowed(side, other) if theirs > own + side.slack else _barred(side, other)
        for side, other, own, theirs in scores
        if theirs >= own - side.slack
    )
    ties = (_tie(side, other, own) for side, other, own, theirs in scores if theirs >= own - side.slack)
    corrected = (c45.corrections_decide(side, other) for side, other, *_ in scores)
    if found := barred or foremost(ties) or foremost(corrected):
        return found
    told = [
        "By {}, {} leads {}, {} to {}.".format(side.measure, side.split, other.split, *apart(own, theirs))
        for side, other, own, theirs in scores
    ]
    return Finding("criterion", " ".join(told))


def _tie(side: Side, other: Side, score: float) -> Finding:
    if side.question.column > other.question.column:
        # The tie would have gone the other way, had that split been in the running.
        return _not_allowed(side, other)
    if side.question.column != other.question.column:
        rule = "the leftmost column"
    else:
        rule = "the lowest threshold" if side.question.kind == "threshold" else "the first that it tries"
    own, theirs = (other.trial(question).score for question in (other.question, side.question))
    verdict = "By {}, {} is ahead, {} to {}.".format(other.measure, other.split, *apart(own, theirs))
    tie = f"By {side.measure}, {side.split} and {other.split} tie at {figure(score)}"
    tie += f", and {side.name} takes {rule}."
    return Finding("tie", f"{tie} {verdict}" if own > theirs + other.slack else tie)


def _barred(side: Side, other: Side) -> Finding | None:
    """A limit or a branching rule that keeps `side` from the other's split."""
    return _other_branches(side, other) or _too_few_rows(side, other)


def _not_allowed(side: Side, other: Side) -> Finding:
    """Which of `side`'s rules keeps it from the other's split."""
    if found := _barred(side, other) or c45.why_excluded(side, other):
        return found
    if not side.trace.candidate(side.node.id, other.question.column):
        return Finding(
            "stopping",
            f"{side.name} stops here ({side.node.stop}). {other.name} goes on, with {other.split}.",
        )
    return Finding(
        "criterion",
        f"{side.name} tries only the subsets that come from putting the categories in order, "
        f"and {other.split} is not among them.",
    )


def _other_branches(side: Side, other: Side) -> Finding | None:
    """Where the other's split has a shape that `side` cannot make of these categories."""
    if side.trace.settings.branches == "binary":
        values = sum(other.trace.nodes[child].samples > 0 for child in other.node.children)
        shape, made, limit = "categories", f"has a branch for each value of {other.column}", "makes only two"
    else:
        values = sum(map(len, other.question.groups))
        shape, made, limit = "subset", f"parts {other.split} from the rest", "never groups categories"
    score = side.trial(other.question).score
    if other.question.kind != shape or values <= 2 or (score <= side.slack and not side.node.split):
        return None
    instead = f"takes {side.split}" if side.node.split else "stops"
    return Finding(
        "binary or multiway",
        f"{other.name} {made}, which {side.name} would score at {figure(score)}. "
        f"But {side.name} {limit}, so it {instead}.",
    )


def _branches(binary: Side, multiway: Side) -> Finding:
    return Finding(
        "binary or multiway",
        f"Both choose {binary.column}. {multiway.name} makes a branch for each value; "
        f"{binary.name} makes two, {binary.split} and the rest.",
    )


def _too_few_rows(side: Side, other: Side) -> Finding | None:
    trial = side.trial(other.question)
    sizes = sorted(branch.samples for branch in trial.branches if branch.samples)
    if len(sizes) < 2:
        return None
    smallest, least = sizes[0], side.trace.settings.min_samples_leaf or 0
    if side.algorithm.corrects_gain:
        # C4.5 needs only the two largest branches to be large enough.
        smallest, least = sizes[-2], c45.min_branch_rows(side, trial)
    if smallest >= side.algorithm.least(least):
        return None
    return Finding(
        "stopping",
        f"{other.name}'s split on {other.split} leaves a branch with {count(smallest, 'row')}, "
        f"and {side.name} needs {amount(least)} there.",
    )
