"""Live comparisons with scikit-learn. It breaks ties at random, so gains are compared, not whole trees."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from treestep.engine import grow
from treestep.engine.trace import node_rows

CRITERIA = ("gini", "entropy", "squared_error")


def seeded(seed, criterion, distinct=12, missing=0.0):
    """Values that float32 holds exactly, since scikit-learn casts to it."""
    random = np.random.default_rng(seed)
    X = random.integers(distinct, size=(70, 3)) / 4
    y = (X[:, 0] - X[:, 1]) * 4 / distinct + random.normal(0, 0.3, len(X))
    if criterion != "squared_error":
        y = np.digitize(y, np.linspace(-1, 1, 3 + seed % 3)[1:-1])
    X[random.random(X.shape) < missing] = np.nan
    return X, y, random.uniform(0.5, 2, len(X))


def theirs(criterion, **settings):
    kind = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    return kind(criterion=criterion, random_state=0, **settings)


def root_gain(tree):
    """None for a single leaf."""
    if tree.node_count == 1:
        return None
    weights = tree.weighted_n_node_samples
    return tree.impurity[0] - weights[1:3] @ tree.impurity[1:3] / weights[0]


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("seed", range(6))
def test_every_nodes_gain_is_scikit_learns_on_the_same_rows(seed, missing, criterion):
    X, y, weights = seeded(seed, criterion, missing=missing)
    # Our minimum counts weight and theirs counts lines, so it is tried without weights.
    weights, least = (weights, 1) if seed % 2 else (np.ones(len(y)), 1 + seed)
    limits = {} if seed % 2 else {"min_samples_leaf": least}
    trace = grow(X, y, sample_weight=weights, algorithm="cart", criterion=criterion, max_depth=None, **limits)
    assert len(trace.nodes) > 5
    for node in trace.nodes:
        rows = node_rows(trace, node.id).index
        stump = theirs(criterion, max_depth=1, **limits).fit(X[rows], y[rows], weights[rows]).tree_
        assert node.impurity == pytest.approx(stump.impurity[0], abs=1e-9)
        if node.stop != "pure":
            assert (node.split and node.split.gain) == pytest.approx(root_gain(stump), abs=1e-9)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(6))
def test_best_first_growth_gives_scikit_learns_leaves(seed, criterion):
    # Uneven weights leave no ties between different ways to part the rows.
    X, y, weights = seeded(seed, criterion, distinct=1000)
    trace = grow(
        X,
        y,
        sample_weight=weights,
        algorithm="cart",
        criterion=criterion,
        max_depth=None,
        max_leaves=2 + seed,
    )
    model = theirs(criterion, max_leaf_nodes=2 + seed).fit(X, y, weights)
    leaf_of = model.apply(X)
    assert {frozenset(node_rows(trace, leaf).index.tolist()) for leaf in trace.tree.leaves()} == {
        frozenset(np.flatnonzero(leaf_of == leaf).tolist()) for leaf in set(leaf_of)
    }
    assert trace.predict(X) == pytest.approx(model.predict(X))


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(6))
def test_the_cost_complexity_path_and_the_pruned_tree_are_scikit_learns(seed, criterion):
    X, y, weights = seeded(seed, criterion, distinct=1000)
    # Without this, rounding in sums of weights makes it split nodes that are pure.
    limits = {"max_depth": 4, "min_impurity_decrease": 1e-12}
    path = theirs(criterion, **limits).cost_complexity_pruning_path(X, y, weights)
    alpha = path.ccp_alphas[len(path.ccp_alphas) // 2] * 1.001
    settings = {"algorithm": "cart", "criterion": criterion, "max_depth": 4, "prune": "cost_complexity"}
    trace = grow(X, y, sample_weight=weights, alpha=alpha, **settings)
    assert [0, *(link.alpha for link in trace.pruning.path)] == pytest.approx(path.ccp_alphas)
    assert [trace.pruning.impurity, *(link.impurity for link in trace.pruning.path)] == pytest.approx(
        path.impurities
    )
    model = theirs(criterion, ccp_alpha=alpha, **limits).fit(X, y, weights)
    assert trace.summary.leaves == model.get_n_leaves()
    assert trace.predict(X) == pytest.approx(model.predict(X))
