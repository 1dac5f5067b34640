"""What an ensemble is compared with, grown on the same rows."""

from dataclasses import replace

from treestep.engine.ensembles.boosting import adaboost, gradient
from treestep.engine.ensembles.ensemble import Ensemble
from treestep.engine.grower import Grower
from treestep.engine.rules import Rules
from treestep.engine.trace import Trace


def single_tree(ensemble: Ensemble) -> Trace:
    """One tree with the members' limits, on all the training rows and columns."""
    settings = replace(ensemble.settings, ensemble="none")
    if ensemble.classes and settings.criterion == "squared_error":
        settings = replace(settings, criterion="gini")
    rules = Rules(ensemble.table, settings, ensemble.rules.training)
    return Trace(rules, ensemble.parts, Grower(rules).grow_one(rules.root_crowd))


def at_rate(ensemble: Ensemble, learning_rate: float, node_limit: int) -> Ensemble:
    """The same boosting with another learning rate."""
    settings = replace(ensemble.settings, learning_rate=learning_rate)
    rival = Ensemble(Rules(ensemble.table, settings, ensemble.rules.training), ensemble.parts)
    boost = adaboost if settings.ensemble == "adaboost" else gradient
    boost(rival, Grower(rival.rules, node_limit=node_limit))
    return rival
