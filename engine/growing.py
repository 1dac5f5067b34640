"""From a table and settings to a trace."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from treestep.engine.arrays import LARGEST_TARGET, LARGEST_WEIGHT, table_from_arrays, typed_labels
from treestep.engine.collector import collector_paused
from treestep.engine.ensembles import Ensemble
from treestep.engine.ensembles.bagging import bag
from treestep.engine.ensembles.boosting import adaboost, gradient
from treestep.engine.errors import InputError, SettingError
from treestep.engine.forced import HandMade
from treestep.engine.grower import Grower
from treestep.engine.parts import are_counts, assign_parts, training_rows
from treestep.engine.prune import prune
from treestep.engine.rules import Rules
from treestep.engine.settings import TASK, Settings
from treestep.engine.table import Table
from treestep.engine.trace import Trace

_ENSEMBLES = {"bagging": bag, "forest": bag, "adaboost": adaboost, "gradient": gradient}


def grow(
    X: Any,
    y: Any,
    *,
    feature_names: Sequence[str] | None = None,
    sample_weight: Any = None,
    task: str = "auto",
    **settings: object,
) -> Trace | Ensemble:
    """Grow a tree, or an ensemble, on arrays and record every step.

    Columns of `X` that hold numbers are numeric, and others hold categories. None and NaN are missing.
    `settings` are those of `Settings`, such as `criterion="gini"` or `max_depth=None`.
    """
    table, notes = table_from_arrays(X, y, feature_names, sample_weight, TASK.parse("task", task))
    trace = grow_model(table, settings)
    trace.notes[:0] = notes
    trace.labels = typed_labels(table.classes, y) if table.classes else None
    return trace


@collector_paused()
def grow_model(
    table: Table,
    settings: Mapping[str, object] | None = None,
    node_limit: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Trace | Ensemble:
    """Grow what the settings ask for. Their values may be text, as a link gives them."""
    resolved = Settings.resolve(settings or {}, table.task)
    _check(table)
    table, parts, notes = assign_parts(table, resolved)
    rules = Rules(table, resolved, training_rows(table, parts))
    _check_row_limits(rules)
    grower = Grower(rules, node_limit=node_limit, progress=progress)
    if resolved.ensemble != "none":
        ensemble = Ensemble(rules, parts, notes=notes)
        _ENSEMBLES[resolved.ensemble](ensemble, grower)
        return ensemble
    grower.hand_made = HandMade(resolved.forced, rules.names) if resolved.forced else None
    trace = Trace(rules, parts, grower.grow_one(rules.root_crowd), notes=notes)
    if grower.hand_made:
        grower.hand_made.check_all_used()
    prune(trace)
    return trace


def grow_table(
    table: Table,
    settings: Mapping[str, object] | None = None,
    node_limit: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Trace:
    """`grow_model`, where only a single tree will do."""
    if (kind := Settings.resolve(settings or {}, table.task).ensemble) != "none":
        raise SettingError(f"This works on a single tree, so ensemble={kind} cannot apply.")
    trace = grow_model(table, settings, node_limit, progress)
    assert isinstance(trace, Trace)
    return trace


def _check_row_limits(rules: Rules) -> None:
    """scikit-learn reads a limit below 1 as a share of the rows. Among whole rows, it would do nothing."""
    if rules.settings.ensemble == "adaboost" or (rules.is_c45 and rules.has_missing):
        return
    for name in ("min_samples_leaf", "min_samples_split"):
        if 0 < (least := getattr(rules.settings, name) or 0) < 1 and are_counts(rules.table, rules.training):
            weights = rules.root_crowd.weights
            total = len(rules.training) if weights is None else int(weights.sum())
            raise SettingError(
                f"{name} counts rows, so {least:g} would change nothing. For {100 * least:g}% of "
                f"the {total:,} training rows, use {math.ceil(round(least * total, 9)) or 1}."
            )


def _check(table: Table) -> None:
    if not table.features:
        raise InputError("The table needs at least one column to split on, besides the target.")
    if np.abs(table.target.values).max(initial=0) > LARGEST_TARGET:
        raise InputError(f"{table.target.name}: numbers beyond {LARGEST_TARGET:g} are too large to square.")
    if table.weights is not None:
        weights = table.weights[table.weights > 0]
        if ((weights > LARGEST_WEIGHT) | (weights < 1 / LARGEST_WEIGHT)).any():
            raise InputError(f"Each weight must be 0, or from {1 / LARGEST_WEIGHT:g} to {LARGEST_WEIGHT:g}.")
    if len(table) and 0 < np.ptp(table.target.values) < 1 / LARGEST_TARGET:
        raise InputError(f"{table.target.name}: its numbers differ too little to square. Scale them up.")
