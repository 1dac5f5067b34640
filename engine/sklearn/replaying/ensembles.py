"""The rows, weights and residuals that each member of a fitted ensemble was grown on."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.utils.class_weight import compute_class_weight, compute_sample_weight

from treestep.engine.ensembles import Contribution, ReplayedEnsemble, reweigh
from treestep.engine.ensembles.additive import probabilities
from treestep.engine.errors import InputError
from treestep.engine.sklearn.replaying.fitted import EPSILON, FittedNodes, described, not_training_rows
from treestep.engine.sklearn.replaying.tree import Random, TreeReplayer, own_random, with_class_weight
from treestep.engine.table import Column, Floats, Ints, Part, Table

_LARGEST_SEED = 2**31 - 1


def replay_ensemble(model: Any, replayer: TreeReplayer) -> ReplayedEnsemble:
    context = replayer.context
    context.estimator = described(model)
    assert context.table.parts is not None
    labels = getattr(model, "classes_", None)
    ensemble = ReplayedEnsemble(context, context.table.parts, labels=labels, transform=replayer.transform)
    if ensemble.is_bagged:
        _bagged(model, ensemble, replayer)
    elif context.settings.ensemble == "gradient":
        _gradient(model, ensemble, replayer)
    else:
        (_adaboost if ensemble.classes else _adaboost_r2)(model, ensemble, replayer)
    return ensemble


def _weights(table: Table) -> Floats:
    return np.ones(len(table)) if table.weights is None else table.weights.copy()


def _with_weights(table: Table, rows: Ints, own: Floats) -> Table:
    weights = _weights(table)
    weights[rows] = own
    return replace(table, weights=weights)


def _seeded(model: Any, what: str) -> Random:
    if random := own_random(model):
        return random
    raise InputError(
        f"This {type(model).__name__} does not record {what}, since its random_state is not a whole number. "
        "Fit it again with one, such as random_state=0."
    )


def _bagged(model: Any, ensemble: ReplayedEnsemble, replayer: TreeReplayer) -> None:
    table, rows = ensemble.table, ensemble.context.training
    if (fitted_on := getattr(model, "_n_samples", len(rows))) != len(rows):
        raise not_training_rows(f"it was fitted on {fitted_on:,} rows, not {len(rows):,}")
    is_forest, codes = ensemble.settings.ensemble == "forest", table.target.values[rows].astype(np.intp)
    # Recent versions draw the rows by their weights. Earlier ones multiply the draws by them.
    draws_by_weight = hasattr(model, "_sample_weight") and (model.bootstrap or not is_forest)
    weights = 1.0 if draws_by_weight else _weights(table)[rows] * _class_weights(model, codes, table, rows)
    subsets = getattr(model, "estimators_features_", [None] * len(model.estimators_))
    for tree, drawn, columns in zip(model.estimators_, model.estimators_samples_, subsets, strict=True):
        times = np.bincount(drawn, minlength=len(rows))
        own = times.astype(np.float64) * weights
        if getattr(model, "class_weight", None) == "balanced_subsample" and model.bootstrap:
            own = own * compute_sample_weight("balanced", codes, indices=drawn)
        parts = ensemble.parts.copy()
        parts[rows[times == 0]] = Part.OUT_OF_BAG
        grown_on = with_class_weight(tree, _with_weights(table, rows, own), rows)
        member = replayer.replay(tree, grown_on, parts, own_random(tree), columns=columns)
        # Rows that did not grow this tree keep their own weight, for scoring.
        assert grown_on.weights is not None
        grown_on.weights[rows[times == 0]] = _weights(table)[rows[times == 0]]
        ensemble.contributions.append(Contribution(len(ensemble.members)))
        ensemble.members.append(member)
        ensemble.times_drawn.append(times)
        if ensemble.classes:
            ensemble.node_shares.append(FittedNodes.of(tree.tree_, member.limits.columns).values)


def _class_weights(model: Any, codes: Ints, table: Table, rows: Ints) -> Floats | float:
    """Each row's factor from a forest's own `class_weight`, unless each tree works out its own."""
    asked = getattr(model, "class_weight", None)
    if asked is None or (asked == "balanced_subsample" and model.bootstrap):
        return 1.0
    if not isinstance(asked, str):
        return np.asarray(compute_sample_weight(asked, model.classes_[codes]))
    by_weight = {"sample_weight": _weights(table)[rows]} if hasattr(model, "_sample_weight") else {}
    return np.asarray(compute_class_weight("balanced", classes=np.unique(codes), y=codes, **by_weight)[codes])


def _floored(weights: Floats, given: Floats) -> Floats:
    """AdaBoost lets no weight fall to zero, unless it was given as zero."""
    return np.where(given == 0, 0.0, weights.clip(EPSILON))


def _adaboost(model: Any, ensemble: ReplayedEnsemble, replayer: TreeReplayer) -> None:
    """scikit-learn's weights add up to 1. Here they keep their first total, and so still read as rows."""
    table, rows = ensemble.table, ensemble.context.training
    given = _weights(table)[rows]
    weights, unit = given / given.sum(), 1 / given.sum()
    for round_, tree in enumerate(model.estimators_):
        weights = _floored(weights, given)
        ensemble.row_weights.append(weights / unit)
        grown_on = with_class_weight(tree, _with_weights(table, rows, weights / unit), rows)
        member = replayer.replay(tree, grown_on, ensemble.parts, own_random(tree), weight_unit=unit)
        alpha, error = float(model.estimator_weights_[round_]), float(model.estimator_errors_[round_])
        ensemble.members.append(member)
        ensemble.contributions.append(Contribution(round_, alpha, error))
        wrong = member.predict_codes(table.features, None, rows) != table.target.values[rows]
        weights = reweigh(weights, wrong, alpha)
        weights /= weights.sum()
    ensemble.row_weights.append(weights / unit)
    _note_stop(model, ensemble)


def _adaboost_r2(model: Any, ensemble: ReplayedEnsemble, replayer: TreeReplayer) -> None:
    """Drucker's AdaBoost.R2: each tree grows on rows that are drawn by their weights."""
    table, rows = ensemble.table, ensemble.context.training
    random, given = _seeded(model, "the rows that each tree drew"), _weights(table)[rows]
    weights = given / given.sum()
    for round_, tree in enumerate(model.estimators_):
        weights = _floored(weights, given)
        ensemble.row_weights.append(weights * given.sum())
        # The tree's own seed was drawn first.
        random.randint(_LARGEST_SEED)
        drawn = random.choice(len(rows), size=len(rows), p=weights)
        times = np.bincount(drawn, minlength=len(rows))
        grown_on = _with_weights(table, rows, times.astype(np.float64))
        member = replayer.replay(tree, grown_on, ensemble.parts, own_random(tree), repeats=rows[drawn])
        losses = np.abs(member.predict_codes(table.features, None, rows) - table.target.values[rows])
        losses = np.where(given > 0, losses, 0.0)
        losses /= losses.max() or 1
        losses = {"linear": losses, "square": losses**2, "exponential": 1 - np.exp(-losses)}[model.loss]
        error = float((weights * losses)[given > 0].sum())
        ensemble.members.append(member)
        ensemble.times_drawn.append(times)
        ensemble.contributions.append(Contribution(round_, float(model.estimator_weights_[round_]), error))
        if 0 < error < 0.5:
            weights = weights * (error / (1 - error)) ** ((1 - losses) * model.learning_rate)
            weights /= weights.sum()
    ensemble.row_weights.append(weights * given.sum())
    _note_stop(model, ensemble)


def _note_stop(model: Any, ensemble: ReplayedEnsemble) -> None:
    last = ensemble.contributions[-1]
    if not last.error:
        ensemble.stop = "perfect"
    elif not last.weight:
        ensemble.stop = "useless"
    elif len(ensemble.members) < model.n_estimators:
        # An α this large makes the weights overflow, which also ends the fit.
        ensemble.stop = "discarded" if last.weight < np.log(np.finfo(np.float64).max) else "overflow"


def _gradient(model: Any, ensemble: ReplayedEnsemble, replayer: TreeReplayer) -> None:
    table, context, n_classes = ensemble.table, ensemble.context, len(ensemble.classes)
    if model.n_iter_no_change is not None:
        _set_validation_aside(model, ensemble)
    rows = context.training
    random = own_random(model) if model.subsample == 1 else _seeded(model, "the rows of each subsample")
    truth = table.target.values[:, np.newaxis]
    if n_classes:
        truth = (truth == np.arange(int(n_classes == 2), n_classes)).astype(np.float64)
    ensemble.start = model._raw_predict_init(np.zeros((1, len(table.features)), dtype=np.float32))[0]
    totals = ensemble.starting_totals(len(table))
    for round_, trees in enumerate(model.estimators_):
        grown_on = table
        if model.subsample < 1 and random:
            grown_on = _with_weights(
                table, rows, _weights(table)[rows] * _subsample(model, len(rows), random)
            )
        fitted = probabilities(totals)[:, -len(trees) :] if n_classes else totals.copy()
        for column, tree in enumerate(trees):
            own = replace(grown_on, target=Column("residual", truth[:, column] - fitted[:, column]))
            member = replayer.replay(tree, own, ensemble.parts, random, own_leaf_values=bool(n_classes))
            values, curvature = FittedNodes.of(tree.tree_, member.limits.columns).values[:, 0], None
            ends = member.apply(table.features)
            if n_classes:
                hessian = (fitted[:, column] * (1 - fitted[:, column]) * _weights(own))[ends.rows]
                hessian[ensemble.parts[ends.rows] != Part.TRAIN.value] = 0
                curvature = np.bincount(ends.nodes, hessian, len(values)).astype(np.float64)
            ensemble.members.append(member)
            ensemble.contributions.append(
                Contribution(round_, float(model.learning_rate), None, column, values, curvature)
            )
            totals[ends.rows, column] += model.learning_rate * values[ends.nodes]
    if len(model.estimators_) < model.n_estimators and model.n_iter_no_change is not None:
        ensemble.stop = "no change"


def _set_validation_aside(model: Any, ensemble: ReplayedEnsemble) -> None:
    context = ensemble.context
    classes = ensemble.table.target.values[context.training] if ensemble.classes else None
    context.training, validation = train_test_split(
        context.training,
        random_state=_seeded(model, "its validation rows"),
        test_size=model.validation_fraction,
        stratify=classes,
    )
    ensemble.parts[validation] = Part.VALIDATION


def _subsample(model: Any, n_rows: int, random: Random) -> Floats:
    """1 for each row that a round uses: selection sampling, as in scikit-learn's `_random_sample_mask`."""
    wanted, chosen = max(1, int(model.subsample * n_rows)), np.zeros(n_rows)
    for row, chance in enumerate(random.uniform(size=n_rows).tolist()):
        if chance * (n_rows - row) < wanted:
            chosen[row] = 1
            wanted -= 1
    return chosen
