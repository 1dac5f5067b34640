"""The closing summary: the finished tree's size and scores."""

from treestep.app.explain import growth
from treestep.app.explain.arithmetic import Block, Working, equation, number, symbol, total, word
from treestep.app.explain.impurity import MOST_TERMS
from treestep.app.explain.numbers import amount, count, figure, percent
from treestep.app.explain.text import Rich, bold, rich, series
from treestep.engine.table import Part
from treestep.engine.trace import Trace

_VALIDATION_NOTE = "These rows chose the pruning, so this is not a fair test of the tree."


def _scores(trace: Trace) -> list[tuple[str, float, float]]:
    """Each part that has rows: its name, its weight and its score."""
    summary = trace.summary
    parts = (
        ("training", Part.TRAIN, summary.train_score),
        ("validation", Part.VALIDATION, summary.validation_score),
        ("test", Part.TEST, summary.test_score),
    )
    return [
        (name, growth.part_weight(trace, part), score) for name, part, score in parts if score is not None
    ]


def summary(trace: Trace) -> Rich:
    leaves = trace.summary.leaves
    size = bold(count(leaves, "leaf", "leaves")) + (f" and depth {trace.summary.depth}" if leaves > 1 else "")
    grown = sum(step.kind == "leaf" for step in trace.steps) if trace.pruning_steps else leaves
    if grown != leaves:
        size += f", pruned from {grown:,} leaves"
    elif trace.settings.prune != "none" and leaves > 1:
        size += "; pruning cut nothing"
    if trace.classes:
        scores = [
            f"{amount(rows * score if abs(rows * score - round(rows * score)) > 1e-6 else round(rows * score))} "
            f"of {count(rows, f'{name} row')}{'' if position else ' right'} ({bold(percent(score))})"
            for position, (name, rows, score) in enumerate(_scores(trace))
        ]
        result = f"It gets {series(scores)}."
    else:
        scores = [
            f"{bold(figure(score))} on {count(rows, f'{name} row')}" for name, rows, score in _scores(trace)
        ]
        result = f"Its R², the share of the variance that it explains, is {series(scores)}."
    return rich(f"Done: the tree has {size}.", result)


def working(trace: Trace) -> Working:
    blocks = []
    for name, rows, score in _scores(trace):
        title = rich(f"{'Accuracy' if trace.classes else 'R²'} on {bold(count(rows, f'{name} row'))}")
        build = _accuracy if trace.classes else _explained
        block = build(trace, title, rows, score, by_leaf=name == "training")
        if name == "validation" and trace.settings.prune == "reduced_error":
            block = block._replace(note=_VALIDATION_NOTE)
        blocks.append(block)
    return [*blocks[:-1], blocks[-1]._replace(key=True)]


def _accuracy(trace: Trace, title: Rich, rows: float, score: float, *, by_leaf: bool) -> Block:
    right = rows * score
    accuracy = equation(
        word("accuracy"), word("right") / word("rows"), number(right) / number(rows), value=score, strong=True
    )
    majorities = [max(trace.nodes[leaf].counts) for leaf in trace.tree.leaves() if trace.nodes[leaf].samples]
    # Where C4.5 shares rows out, they are predicted by a vote, and the leaves' counts add up to something else.
    if not (by_leaf and 1 < len(majorities) <= MOST_TERMS and abs(sum(majorities) - right) < 1e-9 * rows):
        return Block(title, (accuracy,))
    added = equation(word("right"), total(map(number, majorities)), value=right)
    return Block(title, (added, accuracy), "Each leaf gets the rows of its own class right.")


def _explained(trace: Trace, title: Rich, rows: float, score: float, *, by_leaf: bool) -> Block:
    name, one = symbol("R^2", "R²"), number(1)
    formula = one - word("squared error") / word("squared error of the mean")
    spread = trace.errors(0)
    if not by_leaf or not spread:
        return Block(title, (equation(name, formula, value=score, strong=True),))
    errors = [trace.errors(leaf) for leaf in trace.tree.leaves() if trace.nodes[leaf].samples]
    explained = equation(name, formula, one - number(sum(errors)) / number(spread), value=score, strong=True)
    note = "A node's squared error is its rows × its variance. The mean's is the root's."
    if not 1 < len(errors) <= MOST_TERMS:
        return Block(title, (explained,), note)
    return Block(
        title,
        (equation(word("squared error"), total(map(number, errors)), value=sum(errors)), explained),
        note,
    )
