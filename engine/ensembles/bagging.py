"""Bagging and random forests. Their trees do not depend on each other, so many grow side by side."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from treestep.engine.crowd import Crowd
from treestep.engine.draws import derive
from treestep.engine.ensembles.ensemble import Ensemble, Share
from treestep.engine.errors import SettingError
from treestep.engine.grove import Grown
from treestep.engine.grower import Grower
from treestep.engine.parts import are_counts
from treestep.engine.rules import Rules
from treestep.engine.table import Floats, Part
from treestep.engine.trace import Trace

_ENTRIES_AT_ONCE = 2**19


def columns_drawn(rules: Rules) -> int | None:
    """How many columns a forest's node draws: by default √d for classes, and a third for numbers."""
    if rules.settings.ensemble != "forest":
        return None
    columns, asked = len(rules.names), rules.settings.max_features
    if asked and asked > columns:
        raise SettingError(f"max_features={asked} is more than the {columns} columns that there are.")
    return asked or max(math.isqrt(columns) if rules.table.classes else columns // 3, 1)


def columns_at(trace: Trace, node: int) -> list[int]:
    """The columns that a node was allowed to use."""
    unusable = trace.unusable(node) if trace.settings.ensemble == "forest" else {}
    return [column for column in range(len(trace.table.features)) if unusable.get(column) != "not drawn"]


def _bootstrap(rules: Rules, member: int) -> Floats:
    """Each row's weight in one draw. A line that counts several rows is drawn as those rows would be."""
    random, rows = np.random.RandomState([rules.settings.seed, 3, member]), rules.training
    drawn = np.zeros(len(rules.table))
    if rules.table.weights is None:
        drawn[rows] = np.bincount(
            random.randint(len(rows), size=len(rows), dtype=np.int64), minlength=len(rows)
        )
        return drawn
    weights = rules.table.weights[rows]
    total = float(weights.sum())
    draws = int(total) if are_counts(rules.table, rows) else len(rows)
    drawn[rows] = random.multinomial(draws, weights / total) * (total / draws)
    return drawn


def bag(ensemble: Ensemble, grower: Grower) -> None:
    rules, settings = ensemble.rules, ensemble.settings
    grower.max_features = columns_drawn(rules)
    keys = derive(np.full(settings.trees, settings.seed, dtype=np.uint64), np.arange(settings.trees))
    at_once = max(_ENTRIES_AT_ONCE // len(rules.training), 1)
    for first in range(0, settings.trees, at_once):
        members = [_member(ensemble, member) for member in range(first, min(first + at_once, settings.trees))]
        roots = [own.root_crowd for own, _ in members]
        if rules.table.weights is None:
            roots = [_written_out(root) for root in roots]
        grower.stage = (first / settings.trees, len(members) / settings.trees)
        grove = grower.grow(Crowd.join(roots), keys[first:][: len(members)])
        for tree, (own, parts) in enumerate(members):
            ensemble.shares.append(Share(len(ensemble.members)))
            ensemble.members.append(Trace(own, parts, Grown(grove, tree)))


def _member(ensemble: Ensemble, member: int) -> tuple[Rules, NDArray[np.int8]]:
    """One member's rules, with its draw as weights, and each row's part in it."""
    rules, weights = ensemble.rules, _bootstrap(ensemble.rules, member)
    parts, left_out = ensemble.parts.copy(), rules.training[weights[rules.training] == 0]
    parts[left_out] = Part.OUT_OF_BAG
    # Rows that do not grow this tree keep their own weight, for scoring.
    idle = parts != Part.TRAIN.value
    weights[idle] = 1 if rules.table.weights is None else rules.table.weights[idle]
    training = rules.training[parts[rules.training] == Part.TRAIN.value]
    return rules.for_member(replace(rules.table, weights=weights), training), parts


def _written_out(root: Crowd) -> Crowd:
    """Whole weights as repeated rows: the same tree, by the quicker whole-number arithmetic."""
    assert root.weights is not None
    entries = np.arange(len(root.rows)).repeat(root.weights.astype(np.intp))
    return Crowd(root.rows[entries], None, np.array([len(entries)]), root.target[entries])
