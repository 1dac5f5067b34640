"""Small random tables, and a student's arithmetic written independently of the marking."""

import math

import numpy as np
from studies import study_of

from treestep.app.explain.node_explainer import NodeExplainer
from treestep.app.practice.marking import mark_sheet
from treestep.app.practice.worksheet import worksheet


def random_study(seed, **settings):
    random = np.random.RandomState(seed)
    rows, classes = random.randint(12, 40), random.randint(2, 4)
    lines = ["Colour,Shape,Size,Class"]
    for _ in range(rows):
        label = random.randint(classes)
        colour = (label + random.choice([0, 0, 1, 2])) % 3
        shape = (label + random.choice([0, 0, 1])) % 2
        lines.append(f"{'rgb'[colour]},{'uv'[shape]},{random.randint(9) + label}.5,{'ABC'[label]}")
    return study_of("\n".join(lines), **settings)


def split_of(study, column=0, node=0):
    explainer = NodeExplainer(study.trace, node)
    return explainer, explainer.evaluate(explainer.candidates[column].question)


def marks_for(explainer, trial, answers):
    marks = mark_sheet(worksheet(explainer, trial), explainer.trace.criterion, answers)
    return {cell.id: mark for cell, mark in marks.items()}


def entropy(counts, log=math.log2, keep=float):
    return -sum(keep(count / sum(counts) * log(count / sum(counts))) for count in counts if count)


def gini(counts):
    return 1 - sum((count / sum(counts)) ** 2 for count in counts)


def work(trial, impurity=entropy, average=np.average, subtract=lambda a, b: a - b, keep=float):
    """Every figure of a worksheet. `keep` shortens each before the next step uses it."""
    branches = {at: branch.counts for at, branch in enumerate(trial.branches) if branch.samples}
    own = {at: keep(impurity(counts)) for at, counts in branches.items()}
    sizes = [sum(counts) for counts in branches.values()]
    before = keep(impurity(trial.known.counts))
    after = keep(average(list(own.values()), weights=sizes))
    return {
        "node.impurity": before,
        **{f"{at}.impurity": value for at, value in own.items()},
        "weighted": after,
        "gain": keep(subtract(before, after)),
    }


def written(figures, places=4):
    return {name: f"{value:.{places}f}" for name, value in figures.items()}
