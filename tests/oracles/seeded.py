"""Seeded tables full of ties, and settings to go with them."""

import random

import numpy as np

from treestep.engine import grow_table
from treestep.engine.errors import SettingError
from treestep.engine.table import Column, Table
from treestep.engine.trace import sweep, write_choice


def seeded_table(draw, regression=False):
    rows = draw.choice((6, 12, 20, 36))
    kinds = draw.choice(((0,), (0, 0, 3), (2, 3, 4), (0, 2, 3, 10, 16)))
    missing, declared = draw.choice((0, 0, 0.15, 0.4)), draw.random() < 0.2
    features = [
        _column(draw, f"x{n}", draw.choice(kinds), rows, missing, declared) for n in range(draw.randint(1, 4))
    ]
    if draw.random() < 0.15:
        features.append(Column("twin", features[0].values, features[0].categories, features[0].declared))
    signal = sum(
        np.nan_to_num(column.values, nan=1).argsort(kind="stable").argsort() for column in features[:2]
    )
    noisy = signal / signal.max() + [draw.gauss(0, 0.25) for _ in range(rows)]
    if regression:
        target = Column("y", np.round(noisy * 5, draw.choice((0, 2))))
    else:
        labels = _labels(draw, "k", draw.choice((2, 2, 3, 5)), declared)
        target = Column("y", np.floor(np.clip(noisy, 0, 0.99) * len(labels)), labels, declared)
    weights = np.array([1, *draw.choices((0, 0.1, 0.25, 1, 2, 3), k=rows - 1)], dtype=float)
    return Table(tuple(features), target, weights if draw.random() < 0.3 else None)


def _labels(draw, prefix, count, declared):
    labels = [f"{prefix}{n:02}" for n in range(count)]
    return tuple(draw.sample(labels, count) if declared else labels)


def _column(draw, name, categories, rows, missing, declared):
    distinct = categories or draw.choice((2, 5, 100))
    values = np.array(
        [np.nan if draw.random() < missing else draw.randrange(distinct) for _ in range(rows)], float
    )
    if categories:
        return Column(name, values, _labels(draw, "v", categories, declared), declared)
    return Column(name, np.round(values / 10 - 0.2, 1))


def seeded_settings(draw, regression=False):
    algorithm = draw.choice(("id3", "cart") if regression else ("id3", "cart", "c45"))
    choices = {
        "max_depth": (0, 1, 2, 3, None, None),
        "min_samples_leaf": (1, 2, 3, 1.5, None),
        "min_samples_split": (3, 6),
        "min_gain": (0.02, 0.1),
        "order": ("breadth", "best"),
        "holdout": (0.25,),
    }
    if algorithm != "c45":
        choices |= {
            "branches": ("multiway", "binary"),
            "thresholds": ("observed",),
            "zero_gain": ("stop", "split"),
        }
    settings = {name: draw.choice(values) for name, values in choices.items() if draw.random() < 0.25}
    if algorithm != "c45" and not regression:
        settings["criterion"] = draw.choice(("entropy", "gini", "gain_ratio", "error"))
        if settings["criterion"] in ("entropy", "gain_ratio"):
            settings["log_base"] = draw.choice(("2", "e", "10"))
    if draw.random() < 0.15:
        settings |= {"order": "best", "max_leaves": draw.randint(1, 6)}
    return {"algorithm": algorithm, **settings, **_pruning(draw, regression)}


def _pruning(draw, regression):
    methods = [
        {"prune": "none"},
        {"prune": "reduced_error"},
        {"prune": "cost_complexity", "alpha": draw.choice((0, 0.01, 0.05, "cv"))},
        {"prune": "pessimistic", "confidence": draw.choice((0.25, 0.5, 0.05))},
        {"prune": "penalty", "leaf_penalty": draw.choice((0, 0.5, 1))},
    ]
    return draw.choice(methods[:3] if regression else methods)


def _choice_by_hand(draw, trace):
    node = draw.choice([node for node in trace.nodes if node.replaces is None])
    ways = sweep(trace, node.id, draw.randrange(len(trace.table.features)))
    return write_choice(trace, node.id, ways.question(draw.randrange(len(ways))) if len(ways) else None)


def seeded_case(seed):
    """A table and its settings."""
    draw = random.Random(seed)
    regression = draw.random() < 0.2
    while True:
        table, settings = seeded_table(draw, regression), seeded_settings(draw, regression)
        try:
            trace = grow_table(table, settings)
        except SettingError:
            # Too few rows with any weight to hold some out.
            continue
        if draw.random() < 0.2:
            settings["forced"] = [_choice_by_hand(draw, trace)]
        return table, settings
