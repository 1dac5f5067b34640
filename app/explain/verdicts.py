"""The working of a pruning step: what each option costs."""

from treestep.app.explain import phrases, pruning
from treestep.app.explain.arithmetic import (
    Block,
    Equation,
    Term,
    Working,
    equation,
    number,
    root,
    share,
    symbol,
    total,
    word,
)
from treestep.app.explain.impurity import MOST_TERMS, indexed
from treestep.app.explain.measure import Measure
from treestep.app.explain.numbers import amount, count, exact, figure
from treestep.app.explain.text import bold, capital, plain, rich, series
from treestep.engine import c45
from treestep.engine.nodes import Side, Step, Verdict
from treestep.engine.trace import Trace

# The estimates of up to this many leaves are worked out one by one.
_MOST_ESTIMATES = 6
_ONE = number(1)


def working(trace: Trace, step: Step) -> Working:
    verdict = step.verdict
    assert verdict
    if verdict.method == "cost_complexity":
        return [
            *(_cross_validation(trace) if pruning.is_first_link(trace, step) else ()),
            *_link(trace, verdict),
        ]
    if verdict.method == "pessimistic":
        return _pessimistic(trace, verdict)
    sides = (verdict.as_subtree, verdict.as_leaf)
    if verdict.method == "penalty":
        title, note = "Training errors, plus a penalty for each leaf", ""
        lines = [
            _penalised(name, side, trace.settings.leaf_penalty)
            for name, side in zip(_SIDES, sides, strict=True)
        ]
    else:
        rows = count(
            verdict.as_leaf.samples[0], "training row" if verdict.method == "collapse" else "validation row"
        )
        title, note = (
            f"{'Errors' if trace.classes else 'Squared errors'} on {rows}",
            "The subtree's are added leaf by leaf.",
        )
        lines = [_added(name, side) for name, side in zip(_SIDES, sides, strict=True)]
    return [Block(rich(title), tuple(lines), f"{note} {_conclusion(verdict)}".lstrip(), key=True)]


_SIDES = (word("Subtree"), word("Leaf"))


def _conclusion(verdict: Verdict) -> str:
    if verdict.outcome == "kept":
        return "The subtree costs less, so it stays."
    return "The leaf costs no more, so it takes the subtree's place."


def _sum(terms: list[Term], values: tuple[float, ...]) -> Term:
    """A long sum ends with its remaining terms added up."""
    if len(terms) <= MOST_TERMS:
        return total(terms)
    return total([*terms[: MOST_TERMS - 1], number(sum(values[MOST_TERMS - 1 :]))])


def _added(name: Term, side: Side) -> Equation:
    return equation(name, _sum(list(map(number, side.costs)), side.costs), value=side.cost, strong=True)


def _penalised(name: Term, side: Side, penalty: float) -> Equation:
    errors = _sum(list(map(number, side.losses)), side.losses)
    return equation(name, errors + number(len(side.costs)) * number(penalty), value=side.cost, strong=True)


def _link(trace: Trace, verdict: Verdict) -> Working:
    assert trace.pruning
    rows, leaves = number(trace.nodes[0].samples), len(verdict.as_subtree.costs)
    names = symbol("R(t)"), symbol("R(T_t)", "R(Tₜ)")

    def risk(name: Term, side: Side) -> Equation:
        terms = [
            share(number(n), rows) * number(loss) for n, loss in zip(side.samples, side.losses, strict=True)
        ]
        return equation(name, _sum(terms, side.costs), value=side.cost)

    alpha = equation(
        symbol(r"\alpha_t", "αₜ"),
        (names[0] - names[1]) / (word("leaves") - _ONE),
        (number(verdict.as_leaf.cost) - number(verdict.as_subtree.cost)) / (number(leaves) - _ONE),
        value=verdict.alpha or 0.0,
        strong=True,
    )
    impurity = Measure.of(trace.settings).impurity
    return [
        Block(
            rich(f"Cost as a leaf, t, and as a subtree of {leaves:,} leaves, Tₜ"),
            (risk(names[0], verdict.as_leaf), risk(names[1], verdict.as_subtree)),
            f"Each leaf costs its share of all the rows × its {impurity}." + _lumped(leaves),
        ),
        Block(
            rich("What each extra leaf saves"),
            (alpha,),
            capital(plain(rich(pruning.reason(trace, verdict)))),
            key=True,
        ),
    ]


def _lumped(leaves: int) -> str:
    return (
        f" The last term adds up the other {leaves - MOST_TERMS + 1:,} leaves." if leaves > MOST_TERMS else ""
    )


def _cross_validation(trace: Trace) -> Working:
    validation = trace.pruning and trace.pruning.validation
    if not (trace.pruning and validation):
        return []
    chosen = validation.alphas.index(trace.pruning.alpha)
    first = max(min(chosen - 3, len(validation.alphas) - 7), 0)
    pairs = list(zip(validation.alphas, validation.errors, strict=True))[first : first + 7]
    errors = series([f"{figure(error, 4)} at α = {figure(alpha, 4)}" for alpha, error in pairs], 7)
    note = (
        f"Each α is scored on rows that its tree was not grown on. The {'error rate' if trace.classes else 'mean squared error'} "
        f"is {errors}. The lowest wins, and of equals the largest α."
    )
    return [
        Block(
            rich(
                f"{validation.folds}-fold cross-validation chose {bold(f'α = {figure(trace.pruning.alpha, 4)}')}"
            ),
            (),
            note,
        )
    ]


def _pessimistic(trace: Trace, verdict: Verdict) -> Working:
    assert verdict.as_heaviest
    assert verdict.heaviest is not None
    confidence, subtree = trace.settings.confidence, verdict.as_subtree
    blocks = [_formula(confidence), _estimate("As a single leaf", "", verdict.as_leaf, 0, confidence)]
    options = [(_SIDES[0], subtree, "Leaf {}")]
    if trace.nodes[verdict.heaviest].split:
        options.append((word("Raised"), verdict.as_heaviest, "Leaf {} of the raised branch"))
    unworked = False
    for _, side, title in options:
        reached = [at for at, rows in enumerate(side.samples) if rows]
        unworked |= len(reached) > _MOST_ESTIMATES
        blocks += [
            _estimate(title.format(at + 1), str(at + 1), side, at, confidence)
            for at in reached[:_MOST_ESTIMATES]
        ]
    lines = (*(_added(name, side) for name, side, _ in options), _added(_SIDES[1], verdict.as_leaf))
    slack = c45.PRUNING_SLACK
    notes = (
        "The other leaves are worked in the same way." if unworked else "",
        _lumped(len(subtree.costs)).strip(),
        f"“Raised” is the heaviest branch, {phrases.condition(trace, trace.nodes[verdict.heaviest])}, given all the rows."
        if len(options) > 1
        else "",
        {
            "kept": f"No simpler option is within {slack} of the subtree, so it stays."
            if verdict.as_leaf.cost > subtree.cost + slack
            else "The subtree stays.",
            "pruned": f"The leaf is lowest, or within {slack} of it, so it takes the subtree's place.",
            "raised": f"That is below the subtree, or within {slack} of it, so it takes the subtree's place.",
        }[verdict.outcome],
    )
    return [
        *blocks,
        Block(rich("Estimated errors of each option"), lines, " ".join(filter(None, notes)), key=True),
    ]


def _upper(n: Term, f: Term, z: Term, spread: Term) -> Term:
    two = number(2)
    return n * ((f + share(z**two, two * n) + z * spread) / (_ONE + share(z**two, n)))


def _spread(n: Term, f: Term, z: Term) -> Term:
    two = number(2)
    return root(share(f, n) - share(f**two, n) + share(z**two, number(4) * n**two))


def _formula(confidence: float) -> Block:
    n, f, z = symbol("n"), symbol("f"), symbol("z")
    lines = (
        Equation(symbol("U"), (), _upper(n, f, z, symbol("s"))),
        Equation(symbol("s"), (), _spread(n, f, z)),
        Equation(f, (), (symbol("e") + number(0.5)) / n),
        equation(z, value=c45.normal_quantile(confidence)),
    )
    note = (
        f"U is a cautious estimate of the errors of a leaf that gets e of its n training rows wrong. "
        f"z is the normal quantile of 1 − c, with the confidence c = {exact(confidence)}."
    )
    return Block(rich("Estimated errors of a leaf"), lines, note)


def _estimate(title: str, index: str, side: Side, at: int, confidence: float) -> Block:
    rows, errors, cost = side.samples[at], side.losses[at], side.costs[at]
    name, n = indexed("U", "U", index), number(rows)
    heading = rich(f"{title}: {amount(errors)} wrong of {count(rows, 'row')}")
    flawless = n * (_ONE - number(confidence) ** share(_ONE, n))
    if errors == 0:
        formula = symbol("n") * (_ONE - symbol("c") ** share(_ONE, symbol("n")))
        return Block(
            heading, (equation(name, formula, flawless, value=cost),), "With no errors, the limit is exact."
        )
    if errors < 1:
        none, one = (c45.estimated_errors(rows, wrong, confidence) for wrong in (0, 1))
        between = number(none) + number(errors) * (number(max(one, 1)) - number(none))
        note = "Below one error, it lies on the line between the estimates for no error and for one."
        return Block(heading, (equation(name, between, value=cost),), note)
    if errors + 0.5 >= rows:
        return Block(
            heading, (equation(name, value=cost),), "With e + 0.5 ≥ n, every row counts as an error."
        )
    rate, quantile = (errors + 0.5) / rows, c45.normal_quantile(confidence)
    f, z = number(rate), number(quantile)
    spread = _spread(*(Term("x", "x", value, 1) for value in (rows, rate, quantile))).value
    lines = (
        equation(symbol("f"), (number(errors) + number(0.5)) / n, value=rate),
        equation(symbol("s"), _spread(n, f, z), value=spread),
        equation(name, _upper(n, f, z, number(spread)), value=cost),
    )
    return Block(heading, lines)
