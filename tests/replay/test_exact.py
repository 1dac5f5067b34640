"""A replayed model is the model: every node's figures, every prediction, and every random draw."""

import numpy as np
import pytest
from fitted_models import KINDS, fitted_case
from sklearn import datasets, ensemble, tree
from sklearn.base import is_classifier
from sklearn.model_selection import train_test_split

from treestep.engine import Ensemble
from treestep.engine.sklearn import replay


def assert_same_tree(trace, fitted, columns=None, unit=1.0, values=True):
    arrays = fitted.tree_
    waiting, seen = [(trace.tree.root, 0)], 0
    while waiting:
        own, theirs = waiting.pop()
        node, seen = trace.nodes[own], seen + 1
        assert node.samples * unit == pytest.approx(arrays.weighted_n_node_samples[theirs], rel=1e-9)
        assert node.impurity == pytest.approx(arrays.impurity[theirs], rel=1e-7, abs=1e-7)
        if trace.classes:
            assert np.allclose(np.array(node.counts) / node.samples, arrays.value[theirs, 0], atol=1e-12)
        elif values:
            assert node.prediction == arrays.value[theirs, 0, 0]
        assert (own in trace.tree.children) == (arrays.children_left[theirs] >= 0)
        if own in trace.tree.children:
            question, feature = node.split.question, arrays.feature[theirs]
            assert question.column == (feature if columns is None else columns[feature])
            assert (np.inf if question.kind == "missing" else question.threshold) == arrays.threshold[theirs]
            children = arrays.children_left[theirs], arrays.children_right[theirs]
            waiting += zip(trace.tree.children[own], children, strict=True)
    assert seen == arrays.node_count


def awkward_rows(trace, X, rng, missing):
    """The rows, then some that lie on a threshold or within a 32-bit rounding of it."""
    rows = X[rng.integers(len(X), size=200)].copy()
    member = trace.members[0] if isinstance(trace, Ensemble) else trace
    questions = [node.split.question for node in member.nodes if node.split and node.split.threshold]
    for row in rows if questions else ():
        for at in rng.integers(len(questions), size=3):
            row[questions[at].column] = questions[at].threshold * (1 + rng.integers(-6, 7) * 2e-8)
    if missing:
        rows[rng.random(rows.shape) < 0.1] = np.nan
    return np.vstack([X, rows])


def assert_exact(model, X, y, weights=None):
    trace = replay(model, X, y, weights)
    boosts = isinstance(trace, Ensemble) and not trace.is_bagged
    if isinstance(trace, Ensemble):
        members = model.estimators_ if trace.start is None else model.estimators_.ravel()
        subsets = getattr(model, "estimators_features_", [None] * len(members))
        sums_to_one = isinstance(model, ensemble.AdaBoostClassifier)
        unit = 1 / (len(X) if weights is None else weights.sum()) if sums_to_one else 1
        for own, theirs, columns in zip(trace.members, members, subsets, strict=True):
            assert_same_tree(
                own, theirs, columns, unit, values=not (trace.classes and trace.start is not None)
            )
    else:
        assert_same_tree(trace, model)
    rows = awkward_rows(trace, X, np.random.default_rng(0), missing=not boosts)
    if is_classifier(model):
        assert np.array_equal(trace.predict(rows), model.predict(rows))
        assert np.allclose(trace.predict_proba(rows), model.predict_proba(rows), rtol=0, atol=1e-12)
    else:
        assert np.allclose(trace.predict(rows), model.predict(rows), rtol=1e-12, atol=1e-12)
    return trace


def assert_explained(trace):
    """With a seed, every draw is found again, and so every decision has a known reason."""
    for member in trace.members if isinstance(trace, Ensemble) else [trace]:
        assert member.turns is not None
        for node in member.nodes:
            assert node.stop != "not recorded"
            if node.split and node.replaces is None:
                assert member.choice(node).reason != "not recorded"


@pytest.mark.parametrize("depth", [3, None])
@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine, datasets.load_breast_cancer])
def test_sixty_splits_replay_exactly(load, depth):
    X, y = load(return_X_y=True)
    for seed in range(20):
        rows, _, labels, _ = train_test_split(X, y, random_state=seed)
        model = tree.DecisionTreeClassifier(max_depth=depth, random_state=seed).fit(rows, labels)
        assert_explained(assert_exact(model, rows, labels))


@pytest.mark.filterwarnings("ignore:When fitting Bagging", "ignore:divide by zero encountered in log")
@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_a_sweep_of_the_parameters_replays_exactly(kind):
    for seed in range(20):
        assert_explained(assert_exact(*fitted_case(kind, seed)))
