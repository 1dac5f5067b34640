"""Small ensembles on the oracles' awkward tables."""

import random

from oracles.seeded import seeded_settings, seeded_table

from treestep.engine.errors import SettingError
from treestep.engine.fit import grow_model

KINDS = ["bagging", "forest", "adaboost", "gradient"]
PRUNING = ("prune", "alpha", "confidence", "leaf_penalty")


def seeded_ensembles(kind, seeds):
    for seed in seeds:
        draw = random.Random(seed)
        regression = kind != "adaboost" and draw.random() < 0.25
        table = seeded_table(draw, regression)
        settings = seeded_settings(draw, regression or kind == "gradient")
        settings = {name: value for name, value in settings.items() if name not in PRUNING}
        try:
            yield seed, grow_model(table, {**settings, "ensemble": kind, "trees": 3, "seed": seed})
        except SettingError:
            # Too few rows or classes for these settings.
            continue
