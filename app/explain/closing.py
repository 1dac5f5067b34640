"""The closing summary: the finished tree's size and scores."""

from typing import NamedTuple

import numpy as np

from treestep.app.explain import phrases
from treestep.app.explain.arithmetic import Block, Working, equation, number, symbol, word
from treestep.app.explain.impurity import long_sum, long_sum_note
from treestep.app.explain.numbers import amount, count, figure, percent
from treestep.app.explain.text import Rich, bold, joined, rich, series
from treestep.engine.route import predict
from treestep.engine.table import Part
from treestep.engine.trace import Trace


class _Score(NamedTuple):
    part: Part
    rows: float
    # Accuracy, or R².
    value: float

    @property
    def named_rows(self) -> str:
        return count(self.rows, f"{phrases.PARTS[self.part]} row")


def _scores(trace: Trace) -> list[_Score]:
    summary = trace.summary
    values = (summary.train_score, summary.validation_score, summary.test_score, trace.score(Part.OUT_OF_BAG))
    return [
        _Score(part, phrases.part_weight(trace, part), value)
        for part, value in zip(phrases.PARTS, values, strict=True)
        if value is not None
    ]


def summary(trace: Trace) -> Rich:
    leaves, scores = trace.summary.leaves, _scores(trace)
    size = bold(count(leaves, "leaf", "leaves")) + (f" and depth {trace.summary.depth}" if leaves > 1 else "")
    grown = sum(step.kind == "leaf" for step in trace.steps)
    if grown != leaves:
        size += f", pruned from {grown:,} leaves"
    elif trace.settings.prune != "none" and leaves > 1:
        size += ", and pruning cut nothing"
    if trace.classes:
        parts = [f"{amount(s.rows * s.value)} of {s.named_rows} ({bold(percent(s.value))})" for s in scores]
        result = f"It is right on {series(parts)}."
    else:
        parts = [f"{bold(figure(score.value))} on {score.named_rows}" for score in scores]
        result = f"Its R² (the share of the variance that it explains) is {series(parts)}."
    return rich(f"Done: the tree has {size}.", result)


def working(trace: Trace) -> Working:
    blocks = []
    for score in _scores(trace):
        block = _accuracy(trace, score) if trace.classes else _explained(trace, score)
        if score.part == Part.VALIDATION and trace.settings.prune == "reduced_error":
            block = block._replace(note="These rows chose the pruning, so they cannot judge the tree fairly.")
        blocks.append(block)
    return [*blocks[:-1], blocks[-1]._replace(key=True)]


def _filled_leaves(trace: Trace) -> list[int]:
    return [leaf for leaf in trace.tree.leaves() if trace.nodes[leaf].samples]


def _accuracy(trace: Trace, score: _Score) -> Block:
    right, title = score.rows * score.value, rich(f"Accuracy on {bold(score.named_rows)}")
    stages = (word("Right") / word("Rows"), number(right) / number(score.rows))
    accuracy = equation(word("Accuracy"), *stages, value=score.value, strong=True)
    majorities = [max(trace.nodes[leaf].counts) for leaf in _filled_leaves(trace)]
    # Rows that C4.5 shares out are predicted by a vote, which the leaves' counts do not show.
    if score.part != Part.TRAIN or abs(sum(majorities) - right) > 1e-9 * right:
        return Block(title, (accuracy,))
    added = equation(word("Right"), long_sum(list(map(number, majorities)), majorities), value=right)
    note = joined("Each leaf gets the rows of its own class right.", long_sum_note(len(majorities), "leaves"))
    return Block(title, (added, accuracy), note)


def _explained(trace: Trace, score: _Score) -> Block:
    table, rows = trace.table, trace.part_rows(score.part)
    truth, weights = table.target.values[rows], None if table.weights is None else table.weights[rows]
    guesses = (predict(trace, table.features, rows=rows), np.average(truth, weights=weights))
    error, variance = (float(np.average(np.square(truth - guess), weights=weights)) for guess in guesses)
    title, name, one = rich(f"R² on {bold(score.named_rows)}"), symbol("R^2", "R²"), number(1)
    if truth.min() == truth.max():
        note = "These rows all have one value, so R² is 1 if the tree meets it and 0 if not."
        return Block(title, (equation(name, value=score.value, strong=True),), note)
    stages = (one - word("MSE") / word("Var"), one - number(error) / number(variance))
    gloss = "MSE is the mean of the tree's squared errors on these rows, and Var is their variance."
    return Block(title, (equation(name, *stages, value=score.value, strong=True),), gloss=gloss)
