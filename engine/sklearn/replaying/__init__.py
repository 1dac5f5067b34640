"""Steps through the trees that a fitted scikit-learn model really has.

inputs     opens searches and pipelines, and makes the table that the trees saw
ensembles  finds the rows, weights and residuals of each member
tree       replays one tree, and checks each node against the model's
  fitted     reads scikit-learn's arrays and parameters
  draws      repeats its random draws of columns and cuts
  splitter   scores the columns by its rules
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from treestep.engine.context import FitContext
from treestep.engine.ensembles import Ensemble
from treestep.engine.gc_pause import gc_paused
from treestep.engine.sklearn.estimators import TreeClassifier, TreeRegressor
from treestep.engine.sklearn.replaying.ensembles import replay_ensemble
from treestep.engine.sklearn.replaying.fitted import is_tree, settings_of
from treestep.engine.sklearn.replaying.inputs import column_names, opened, training_table
from treestep.engine.sklearn.replaying.tree import TreeReplayer, own_random, with_class_weight
from treestep.engine.table import Part
from treestep.engine.trace import Trace


@gc_paused()
def replay(
    model: Any,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    feature_names: Sequence[str] | None = None,
    class_names: Sequence[str] | None = None,
    X_test: Any = None,
    y_test: Any = None,
) -> Trace | Ensemble:
    """The trace of a fitted scikit-learn model's own trees.

    `X`, `y` and `sample_weight` are what was passed to its `fit`. `class_names` follow its `classes_`.
    Raises `InputError` for an unfitted model, a kind that is not supported, or other rows.
    """
    estimator, transform = opened(model)
    if isinstance(estimator, TreeClassifier | TreeRegressor):
        names, _ = column_names(transform, X, feature_names)
        return estimator.named_trace(
            names, class_names, None if X_test is None else transform.apply(X_test), y_test
        )
    settings = settings_of(estimator)
    table = training_table(
        estimator, transform, (X, y, sample_weight), (X_test, y_test), feature_names, class_names
    )
    assert table.parts is not None
    context = FitContext(table, settings, np.flatnonzero(table.parts == Part.TRAIN.value))
    replayer = TreeReplayer(context, transform)
    if not is_tree(estimator):
        return replay_ensemble(estimator, replayer)
    weighted = with_class_weight(estimator, table, context.training)
    trace = replayer.replay(estimator, weighted, table.parts, own_random(estimator), shows_pruning=True)
    trace.labels = getattr(estimator, "classes_", None)
    return trace
