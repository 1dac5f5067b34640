"""Seeded tables with numbers, categories, gaps and weights, and trees of every kind on them."""

import numpy as np

from treestep.engine import grow_table
from treestep.engine.table import Column, Table

SETTINGS = [
    {"algorithm": "id3", "max_depth": 4},
    {"algorithm": "cart", "holdout": 0.3, "prune": "cost_complexity"},
    {"algorithm": "c45", "holdout": 0.25},
    {"algorithm": "c45", "confidence": 0.1, "min_samples_leaf": 1},
    {"algorithm": "id3", "holdout": 0.2, "prune": "reduced_error", "order": "breadth"},
    {"algorithm": "cart", "max_leaves": 9, "holdout": 0.4},
]


def random_trace(seed):
    random, rows = np.random.default_rng(seed), 120
    settings = SETTINGS[seed % len(SETTINGS)]
    values = [random.integers(0, size, rows).astype(float) for size in (12, 30, 3, 11)]
    signal = values[0] / 4 + (values[2] == 1) + values[3] % 2 + random.normal(0, 0.8, rows)
    for column in values:
        column[random.random(rows) < random.choice([0, 0.15])] = np.nan
    labels = [None, None, tuple("abc"), tuple("ABCDEFGHIJK")]
    features = tuple(Column(f"c{at}", column, labels[at]) for at, column in enumerate(values))
    if settings["algorithm"] != "c45" and random.random() < 0.35:
        target = Column("y", signal)
    else:
        target = Column("y", np.digitize(signal, [1.5, 3]).astype(float), ("low", "mid", "top"))
    weights = random.choice([0, 0.5, 1, 2.25], rows) if random.random() < 0.4 else None
    return grow_table(Table(features, target, weights), settings)
