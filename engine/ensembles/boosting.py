"""AdaBoost (SAMME) and gradient boosting. Each round's tree depends on those before it."""

import math
from dataclasses import replace

import numpy as np

from treestep.engine import route
from treestep.engine.arrays import LARGEST_TARGET
from treestep.engine.crowd import Crowd
from treestep.engine.ensembles.ensemble import Ensemble, Share, probabilities
from treestep.engine.errors import SettingError
from treestep.engine.grove import Grove, Grown
from treestep.engine.grower import Grower
from treestep.engine.rules import TIE
from treestep.engine.table import Column, Floats, Ints
from treestep.engine.trace import Trace

# A row's weight never falls below this share of the average, so that it stays a row.
_LIGHTEST = 1e-100
_EPSILON = float(np.finfo(np.float64).eps)
_FLATTEST = 1e-150
_RUNAWAY = 1000 * LARGEST_TARGET


def reweigh(weights: Floats, wrong: np.ndarray, say: float) -> Floats:
    """AdaBoost's next weights: the mistakes multiplied by e^say, then all scaled back to the same total."""
    grown = weights * np.where(wrong, 1.0, math.exp(-say))
    return np.asarray(np.maximum(grown * (weights.sum() / grown.sum()), _LIGHTEST * weights.mean()))


def adaboost(ensemble: Ensemble, grower: Grower) -> None:
    """The weights add up to the number of rows, so that a node's weight still reads as rows."""
    rules, table, settings, rows = ensemble.rules, ensemble.table, ensemble.settings, ensemble.rules.training
    weights = np.ones(len(table)) if table.weights is None else table.weights
    classes = len(rules.seen_classes)
    for round_ in range(settings.trees):
        member_rules = rules.for_member(replace(table, weights=weights), rows)
        grower.stage = (round_ / settings.trees, 1 / settings.trees)
        member = Trace(member_rules, ensemble.parts, grower.grow_one(member_rules.root_crowd))
        wrong = route.predict(member, table.features, None, rows) != table.target.values[rows]
        error = float(np.average(wrong, weights=weights[rows]))
        if error == 0:
            # The formula's say is infinite. Any that outweighs all the others gives the same answers.
            ensemble.stop, say = "perfect", 1 + sum(share.say for share in ensemble.shares)
        elif error >= (1 - 1 / classes) * (1 - TIE):
            ensemble.stop, say = "useless", 0.0
        else:
            say = settings.learning_rate * (math.log((1 - error) / error) + math.log(classes - 1))
        ensemble.members.append(member)
        ensemble.shares.append(Share(round_, say, error))
        if ensemble.stop:
            return
        weights = weights.copy()
        weights[rows] = reweigh(weights[rows], wrong, say)


def gradient(ensemble: Ensemble, grower: Grower) -> None:
    rules, table, settings, rows = ensemble.rules, ensemble.table, ensemble.settings, ensemble.rules.training
    classes = len(rules.seen_classes)
    if classes == 1:
        raise SettingError("ensemble=gradient needs two or more classes, but the training rows have one.")
    # A row for each total: the number itself, or whether the row is of that class.
    truth = table.target.values[np.newaxis]
    if classes:
        truth = (truth == rules.seen_classes[int(classes == 2) :, np.newaxis]).astype(np.float64)
    # Residuals that are equal on paper may differ in their last bits.
    rules.noise = (8 * _EPSILON * float(np.abs(truth.take(rows, 1)).max())) ** 2
    root = rules.root_crowd
    roots = Crowd.join([root] * len(truth))
    ensemble.start = _start(np.average(truth.T[rows], axis=0, weights=root.weights), classes)
    totals = np.ascontiguousarray(ensemble.starting_totals(len(table)).T)
    held_out = np.setdiff1d(np.arange(len(table)), rows)
    leaf_of = grower.leaf_of = np.zeros(truth.shape, dtype=np.intp)
    grower.ladders = {}
    for round_ in range(settings.trees):
        fitted = probabilities(totals.T).T[-len(truth) :] if classes else totals
        residuals = truth - fitted
        roots.target = residuals.take(rows, 1).ravel()
        # At a rate of 1 or less, no round adds to the squared error.
        if settings.learning_rate > 1 and not np.abs(roots.target).max() < _RUNAWAY:
            raise SettingError(
                f"With learning_rate={settings.learning_rate:g} the predictions run away. Lower it."
            )
        grower.stage = (round_ / settings.trees, 1 / settings.trees)
        grove = grower.grow(roots)
        values, curvature = grove.values, None
        if classes:
            chance = fitted.take(rows, 1).ravel()
            bend = chance * (1 - chance) * (1 if roots.weights is None else roots.weights)
            curvature = _node_sums(grove, leaf_of.take(rows, 1).ravel(), bend)
            values = _newton_steps(grove, curvature, classes)
        for column, residual in enumerate(residuals):
            own = replace(table, target=Column("residual", residual))
            member = Trace(rules.for_member(own, rows), ensemble.parts, Grown(grove, column))
            ids = member.grown.ids if len(truth) > 1 else slice(None)
            if len(held_out):
                landing = route.land(member, table.features, None, held_out)
                leaf_of[column, held_out[landing.rows]] = member.grown.ids[landing.nodes]
            bends = None if curvature is None else curvature[ids]
            ensemble.members.append(member)
            ensemble.shares.append(Share(round_, settings.learning_rate, None, column, values[ids], bends))
        totals += (settings.learning_rate * values)[leaf_of]
        if len(values) == len(truth):
            ensemble.stop = "useless" if grove.figures.impurity.any() else "perfect"
            return


def _start(average: Floats, classes: int) -> Floats:
    """The mean, or the log odds of the classes' shares."""
    if not classes:
        return average
    # Keeps the log odds of a class with next to no weight finite.
    shares = average.clip(_EPSILON, 1 - _EPSILON)
    return np.asarray(
        np.log(shares / (1 - shares)) if classes == 2 else np.log(shares) - np.log(shares).mean()
    )


def _node_sums(grove: Grove, leaves: Ints, values: Floats) -> Floats:
    parents = grove.figures.parents.tolist()
    sums = np.bincount(leaves, values, len(parents)).tolist()
    for node in reversed(range(len(parents))):
        if parents[node] >= 0:
            sums[parents[node]] += sums[node]
    return np.array(sums, dtype=np.float64)


def _newton_steps(grove: Grove, curvature: Floats, classes: int) -> Floats:
    scale, samples = 1.0 if classes == 2 else (classes - 1) / classes, grove.figures.samples
    steps = np.zeros(len(samples))
    np.divide(scale * grove.values * samples, curvature, out=steps, where=curvature > _FLATTEST * samples)
    # An empty node is a leaf, so its parent has rows.
    [empty] = (samples == 0).nonzero()
    steps[empty] = steps[grove.figures.parents[empty]]
    return steps
