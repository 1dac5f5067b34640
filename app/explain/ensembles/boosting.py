"""The arithmetic of a round of boosting."""

import math

import numpy as np

from treestep.app.core.numbers import count, percent
from treestep.app.core.text import bold, rich
from treestep.app.explain import arithmetic, phrases
from treestep.app.explain.arithmetic import Block, Term, Working, equation, log, number, share, symbol, word
from treestep.app.explain.ensembles.sentences import fitted_class
from treestep.engine import Ensemble, Node
from treestep.engine.ensembles import ReplayedEnsemble
from treestep.engine.trace import node_rows

# The leaves of one tree that are worked out.
MOST_LEAVES = 8
# Past this α (a tree's weight, which the page calls its say), e^α is too large to be worth printing.
_LARGEST_ALPHA = 100

_ERROR, _ALPHA = symbol(r"\varepsilon", "ε"), symbol(r"\alpha", "α")


def _exp(power: Term) -> Term:
    return Term(f"e^{{{power.tex}}}", f"e^{power.text}", math.exp(power.value), 1 + 0.8 * power.width)


def _setting(setting: float) -> Term:
    """A setting, with all its digits."""
    return number(setting, 12)


def adaboost(ensemble: Ensemble, member: int) -> Working:
    alpha, error = ensemble.contributions[member].weight, ensemble.contributions[member].error or 0.0
    weight, mistakes = ensemble.members[member].nodes[0].samples, ensemble.history[member].mistakes
    if isinstance(ensemble, ReplayedEnsemble):
        # The tree's own class_weight is no part of the error.
        weight = float(ensemble.row_weights[member].sum())
    classes = len(ensemble.context.seen_classes)
    stages = (word("Weight wrong") / word("All weight"), number(error * weight) / number(weight))
    title = rich(f"Weighted error, from {bold(count(mistakes, 'wrong row'))}")
    wrong = Block(title, (equation(_ERROR, *stages, value=error),))
    if not error:
        note = "With ε = 0 the formula gives an infinite say, so this tree decides alone. " + (
            "Here it gets 1 more than all the earlier says together, which gives the same answers."
            if member
            else "Here it gets a say of 1."
        )
        if ensemble.context.estimator:
            note = "With ε = 0 the formula gives an infinite say. scikit-learn gives the tree a say of 1."
        return [wrong, Block(rich("Its say"), (equation(_ALPHA, value=alpha, strong=True),), note)]
    if not alpha:
        note = f"No better than a guess among {classes} classes, which is {percent(1 - 1 / classes)} wrong."
        return [wrong, Block(rich("Its say"), (equation(_ALPHA, value=0, strong=True),), note)]
    reweighting = [_reweighting(error, alpha)] if alpha < _LARGEST_ALPHA else []
    return [wrong, _alpha(ensemble, error, alpha, classes), *reweighting]


def _alpha(ensemble: Ensemble, error: float, alpha: float, classes: int) -> Block:
    rate = ensemble.settings.learning_rate

    def formula(error: Term, others: Term, scale: Term) -> Term:
        odds = log("e", (1 - error) / error)
        odds = odds + log("e", others) if classes > 2 else odds
        return odds if rate == 1 else scale * odds

    letters = formula(_ERROR, symbol("K") - 1, word("rate"))
    figures = formula(number(error), number(classes - 1), _setting(rate))
    line = equation(_ALPHA, letters, figures, value=alpha, strong=True)
    gloss = "Some books halve it. Their weights and their vote come out the same."
    return Block(rich("Its say in the vote"), (line,), gloss=gloss)


def _reweighting(error: float, alpha: float) -> Block:
    factor = math.exp(alpha)
    name, total = symbol("Z"), 1 - error + error * factor
    letters = (1 - _ERROR).bracketed(arithmetic.PRODUCT) + _ERROR * _exp(_ALPHA)
    lines = (
        equation(name, letters, number(1 - error) + number(error) * _exp(number(alpha)), value=total),
        equation(word("Wrong"), _exp(_ALPHA) / name, number(factor) / number(total), value=factor / total),
        equation(word("Right"), 1 / name, 1 / number(total), value=1 / total),
    )
    gloss = "Z keeps the total at the number of rows. Divide by that number for weights that add up to 1."
    return Block(rich("What each row's weight is multiplied by"), lines, gloss=gloss)


def gradient(ensemble: Ensemble, member: int) -> Working:
    trace = ensemble.members[member]
    leaves = sorted((node for node in trace.nodes if not node.children), key=lambda node: -node.samples)
    blocks = [_start(ensemble, member)] if not ensemble.contributions[member].round else []
    blocks.append(_residual(ensemble, member, leaves[0]))
    shown = [_leaf(ensemble, member, leaf) for leaf in leaves[:MOST_LEAVES] if leaf.samples]
    if len(leaves) > MOST_LEAVES:
        smaller = count(len(leaves) - MOST_LEAVES, "smaller leaf", "smaller leaves")
        shown[-1] = shown[-1]._replace(note=f"The tree has {smaller} too.")
    return [*blocks, *shown]


def _start(ensemble: Ensemble, member: int) -> Block:
    assert ensemble.start is not None
    table, rows, name = ensemble.table, ensemble.context.training, symbol("F_0", "F₀")
    weights = np.ones(len(rows)) if table.weights is None else table.weights[rows]
    start, whole = float(ensemble.start[ensemble.contributions[member].column]), float(weights.sum())
    if not table.classes:
        stages = (symbol(r"\bar y", "ȳ"), number(start * whole) / number(whole))
        return Block(rich("The start: every row is given the mean"), (equation(name, *stages, value=start),))
    totals = np.bincount(table.target.values[rows].astype(np.intp), weights)
    counts = totals[ensemble.context.seen_classes].tolist()
    title = rich(f"The start: the log odds of {bold(str(fitted_class(ensemble, member)))}")
    if len(counts) == 2:
        return Block(title, (equation(name, log("e", number(counts[1]) / number(counts[0])), value=start),))
    own = counts[ensemble.contributions[member].column]
    mean = number(math.log(own / whole) - start).bracketed(arithmetic.PRODUCT)
    centred = log("e", share(number(own), number(whole))) - mean
    gloss = (
        "It is the logarithm of the class's share, less the mean of those logarithms over all the classes."
    )
    return Block(title, (equation(name, centred, value=start),), gloss=gloss)


def _residual(ensemble: Ensemble, member: int, leaf: Node) -> Block:
    """One row of the largest leaf, as an example."""
    trace, label = ensemble.members[member], fitted_class(ensemble, member)
    row = int(node_rows(trace, leaf.id).index[0])
    residual, truth = float(trace.table.target.values[row]), float(ensemble.table.target.values[row])
    gloss = "F is the running prediction."
    if label is not None:
        truth = float(ensemble.classes[int(truth)] == label)
        is_binary = len(ensemble.context.seen_classes) == 2
        odds = "1 / (1 + exp(−F))" if is_binary else "exp(F) over the sum of every class's exp(F)"
        gloss = f"y is 1 in the tree's class, else 0. Its probability p is {odds}, from the log odds F."
    stages = (symbol("y") - symbol("F" if label is None else "p"), number(truth) - number(truth - residual))
    line = equation(symbol("r"), *stages, value=residual)
    return Block(rich(f"The residual of {bold(f'row {row + 1:,}')}"), (line,), gloss=gloss)


def _leaf(ensemble: Ensemble, member: int, leaf: Node) -> Block:
    trace, rate = ensemble.members[member], ensemble.settings.learning_rate
    answer = float(ensemble.node_answers(member)[leaf.id])
    way = phrases.way_to(trace, leaf.id)
    where = ", ".join(way if len(way) <= 3 else ["…", *way[-3:]])
    worked = equation(word("Answer"), *_answer_stages(ensemble, member, leaf, answer), value=answer)
    added = equation(word("Added"), _setting(rate) * number(answer), value=rate * answer, strong=True)
    title = rich(f"Leaf {bold(where or 'at the root')}: {count(leaf.samples, 'row')}")
    return Block(title, (worked, added))


def _answer_stages(ensemble: Ensemble, member: int, leaf: Node, answer: float) -> list[Term]:
    curvature, classes = ensemble.contributions[member].curvature, len(ensemble.context.seen_classes)
    summed, total = symbol(r"\sum r", "Σ r", 3), number(float(leaf.prediction) * leaf.samples)
    if curvature is None:
        return [summed / symbol("n"), total / number(leaf.samples)]
    stages = [summed / symbol(r"\sum p(1-p)", "(Σ p(1 − p))", 10), total / number(float(curvature[leaf.id]))]
    if classes > 2:
        stages = [share(number(classes - 1), number(classes)) * stage for stage in stages]
    # Where every probability has reached 0 or 1, there is nothing to divide by.
    return stages if answer or not total.value else []
