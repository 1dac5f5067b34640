"""AdaBoost (SAMME) and gradient boosting. Each round's tree depends on those before it."""

import math
from dataclasses import replace

import numpy as np

from treestep.engine import route
from treestep.engine.crowd import Crowd
from treestep.engine.ensembles.ensemble import Ensemble, Share, probabilities
from treestep.engine.errors import SettingError
from treestep.engine.grower import Grower
from treestep.engine.rules import TIE
from treestep.engine.table import Column, Floats, Ints
from treestep.engine.trace import Trace

# A row's weight never falls below this share of the average, so that it stays a row.
_LIGHTEST = 1e-100
# Keeps the log odds of a class with no rows finite.
_RAREST = float(np.finfo(np.float64).eps)
_FLATTEST = 1e-150


def reweigh(weights: Floats, wrong: np.ndarray, say: float) -> Floats:
    """AdaBoost's next weights: the mistakes multiplied by e^say, then all scaled back to the same total."""
    grown = weights * np.where(wrong, 1.0, math.exp(-say))
    return np.asarray(np.maximum(grown * (weights.sum() / grown.sum()), _LIGHTEST * weights.mean()))


def adaboost(ensemble: Ensemble, grower: Grower) -> None:
    """The weights add up to the number of rows, so that a node's weight still reads as rows."""
    rules, table, settings, rows = ensemble.rules, ensemble.table, ensemble.settings, ensemble.rules.training
    weights = np.ones(len(table)) if table.weights is None else table.weights
    classes = len(np.unique(table.target.values[rows]))
    for round_ in range(settings.trees):
        member_rules = rules.for_member(replace(table, weights=weights), rows)
        grower.stage = (round_ / settings.trees, 1 / settings.trees)
        member = Trace(member_rules, ensemble.parts, grower.grow(member_rules.root_crowd)[0])
        wrong = route.predict(member, table.features, None, rows) != table.target.values[rows]
        error = float(np.average(wrong, weights=weights[rows]))
        if error == 0:
            ensemble.stop, say = "perfect", 1.0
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
    classes = len(table.classes)
    if classes == 1:
        raise SettingError("ensemble=gradient needs two or more classes, but the target has one.")
    weights = None if table.weights is None else table.weights[rows]
    # A column for each total: the number itself, or whether the row is of that class.
    truth = table.target.values[:, np.newaxis]
    if classes:
        truth = (truth == np.arange(classes == 2, classes)).astype(np.float64)
    ensemble.start = _start(np.average(truth[rows], axis=0, weights=weights), classes)
    totals = ensemble.starting_totals(len(table))
    held_out = np.setdiff1d(np.arange(len(table)), rows)
    grower.leaf_of = np.zeros((truth.shape[1], len(table)), dtype=np.intp)
    for round_ in range(settings.trees):
        fitted = probabilities(totals)[:, -truth.shape[1] :] if classes else totals
        residuals = np.ascontiguousarray((truth - fitted).T)
        if not np.abs(residuals).max() < 1e150:
            raise SettingError(
                f"With learning_rate={settings.learning_rate:g} the predictions run away. Lower it."
            )
        members = [
            rules.for_member(replace(table, target=Column("residual", row)), rows) for row in residuals
        ]
        grower.stage = (round_ / settings.trees, 1 / settings.trees)
        trees = grower.grow(Crowd.join([member.root_crowd for member in members]))
        for column, (member_rules, nodes) in enumerate(zip(members, trees, strict=True)):
            member, leaf = Trace(member_rules, ensemble.parts, nodes), grower.leaf_of[column]
            values, curvature = member.node_values, None
            if classes:
                chance = fitted[rows, column]
                curvature = _node_sums(
                    member, leaf[rows], chance * (1 - chance) * (1 if weights is None else weights)
                )
                values = _newton_steps(member, values, curvature, classes)
            if len(held_out):
                landing = route.land(member, table.features, None, held_out)
                leaf[held_out[landing.rows]] = landing.nodes
            totals[:, column] += settings.learning_rate * values[leaf]
            ensemble.members.append(member)
            ensemble.shares.append(Share(round_, settings.learning_rate, None, column, values, curvature))
        if not any(nodes[0].children for nodes in trees):
            ensemble.stop = "useless" if any(nodes[0].impurity for nodes in trees) else "perfect"
            return


def _start(average: Floats, classes: int) -> Floats:
    """The mean, or the log odds of the classes' shares."""
    if not classes:
        return average
    shares = average.clip(_RAREST, 1 - _RAREST)
    return np.asarray(
        np.log(shares / (1 - shares)) if classes == 2 else np.log(shares) - np.log(shares).mean()
    )


def _node_sums(member: Trace, leaves: Ints, values: Floats) -> Floats:
    sums = np.bincount(leaves, values, len(member.nodes)).tolist()
    for node in reversed(member.nodes):
        if node.parent is not None:
            sums[node.parent] += sums[node.id]
    return np.array(sums, dtype=np.float64)


def _newton_steps(member: Trace, means: Floats, curvature: Floats, classes: int) -> Floats:
    scale = 1.0 if classes == 2 else (classes - 1) / classes
    steps: list[float] = []
    for node, mean, bend in zip(member.nodes, means.tolist(), curvature.tolist(), strict=True):
        if not node.samples and node.parent is not None:
            steps.append(steps[node.parent])
        else:
            steps.append(scale * mean * node.samples / bend if bend > _FLATTEST * node.samples else 0.0)
    return np.array(steps)
