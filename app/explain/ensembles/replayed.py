"""Where scikit-learn's ensembles differ from treestep's own: their draws, and AdaBoost for numbers."""

import math

from treestep.app.core.numbers import count, figure
from treestep.app.core.text import bold, rich
from treestep.app.explain.arithmetic import Block, Working, equation, log, number, symbol, word
from treestep.app.explain.replayed import parameter, value_of
from treestep.engine.ensembles import ReplayedEnsemble

_LOSSES = {
    "linear": "its error divided by the largest error",
    "square": "the square of its error divided by the largest error",
    "exponential": "1 − exp(−e), where e is its error divided by the largest error",
}


def method(ensemble: ReplayedEnsemble) -> str:
    """Empty where the usual description holds."""
    if ensemble.takes_median:
        return (
            "AdaBoost.R2 draws each tree's rows by their weights, and gives more weight to those with the "
            "larger errors. Its answer is the trees' median, weighted by their says."
        )
    if not ensemble.is_bagged:
        return ""
    answer = "the class with the largest mean share in the leaves" if ensemble.classes else "their mean"
    return f"The trees grow apart from each other, and the answer is {answer}."


def draws_rows(ensemble: ReplayedEnsemble, member: int) -> bool:
    """False where a tree takes every row once."""
    return bool(value_of(ensemble, "bootstrap")) or not ensemble.times_drawn[member].all()


def draw_gloss(ensemble: ReplayedEnsemble, member: int) -> str:
    if not draws_rows(ensemble, member):
        return f"With {parameter(ensemble, 'bootstrap')}, the tree takes every row once."
    way = "with" if value_of(ensemble, "bootstrap") else "without"
    return f"This is the model's own draw, made {way} replacement."


def subsample(ensemble: ReplayedEnsemble, member: int) -> str:
    if value_of(ensemble, "subsample") == 1:
        return ""
    rows = count(len(ensemble.members[member].context.training), "row")
    return f"It sees {rows} ({parameter(ensemble, 'subsample')})."


def median_round(ensemble: ReplayedEnsemble, member: int) -> str:
    contribution = ensemble.contributions[member]
    opening = f"Tree {member + 1:,} grows on rows drawn by weight, and its average loss is"
    opening = f"{opening} {bold(figure(contribution.error or 0))}."
    if not (contribution.error and contribution.weight):
        return opening
    say = bold(figure(contribution.weight))
    return f"{opening} That earns it a say of {say}, and the worst rows gain weight."


def median_working(ensemble: ReplayedEnsemble, member: int) -> Working:
    alpha, error = ensemble.contributions[member].weight, ensemble.contributions[member].error or 0.0
    average, say, beta = symbol(r"\bar L", "L̄"), symbol(r"\alpha", "α"), symbol(r"\beta", "β")
    summed = symbol(r"\sum w L", "Σ w L", 4) / symbol(r"\sum w", "Σ w", 3)
    gloss = (
        f"With {parameter(ensemble, 'loss')}, a row's loss L is {_LOSSES[str(value_of(ensemble, 'loss'))]}."
    )
    loss = Block(
        rich("The average loss, by the rows' weights"), (equation(average, summed, value=error),), gloss=gloss
    )
    if not (error and alpha):
        note = (
            "An average loss of 0.5 or more earns no say."
            if error
            else "scikit-learn gives a perfect tree a say of 1."
        )
        return [loss, Block(rich("Its say"), (equation(say, value=alpha, strong=True),), note)]
    rate, odds = ensemble.settings.learning_rate, error / (1 - error)
    lines = (
        equation(beta, average / (1 - average), number(error) / number(1 - error), value=odds),
        equation(
            say,
            word("rate") * log("e", 1 / beta),
            number(rate, 12) * log("e", 1 / number(odds)),
            value=rate * math.log(1 / odds),
            strong=True,
        ),
    )
    gloss = "Each weight is then multiplied by β to the power rate × (1 − L), and all are scaled back."
    return [loss, Block(rich("Its say in the median"), lines, gloss=gloss)]
