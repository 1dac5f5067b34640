"""Small fitted scikit-learn models of every kind, with parameters drawn from a seed."""

import random

import numpy as np
from sklearn import ensemble, tree

KINDS = [
    getattr(module, f"{name}{task}")
    for module, names in (
        (tree, ("DecisionTree", "ExtraTree")),
        (ensemble, ("RandomForest", "ExtraTrees", "Bagging", "AdaBoost", "GradientBoosting")),
    )
    for name in names
    for task in ("Classifier", "Regressor")
]


def drawn_case(kind, seed):
    """A small table with ties, near ties and a constant column, and a model with random parameters."""
    choose, rng, name = (
        random.Random(f"{kind.__name__}{seed}").choice,
        np.random.default_rng(seed),
        kind.__name__,
    )
    classifies, boosts = name.endswith("Classifier"), "Boost" in name
    X = rng.normal(size=(60, 6)).round(choose([0, 1, 12]))
    X[:, 3], X[:, 4], X[:, 5] = X[:, 0] > 0, choose([7.0, X[:, 1] * 1e-7]), X[:, 2] * 1e-7 + choose([0, 1])
    y = (X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=60) / 2).round(choose([1, 6]))
    if classifies:
        y = np.array(["no", "yes", "maybe"])[np.digitize(y, choose([[0], [-0.5, 0.5]]))]
    if not boosts and choose([False, True]):
        X[rng.random(X.shape) < 0.12] = np.nan
    weights = choose([None, None, rng.integers(0, 4, 60).astype(float), rng.random(60) + 0.1])
    growing = {
        "max_depth": choose([2, 3] if boosts else [None, None, 3]),
        "min_samples_leaf": choose([1, 1, 3, 0.08]),
        "min_samples_split": choose([2, 2, 9, 0.2]),
        "min_weight_fraction_leaf": choose([0.0, 0.0, 0.07]),
        "max_features": choose([None, None, 1, "sqrt", 0.7]),
        "max_leaf_nodes": choose([None, None, 5]),
        "min_impurity_decrease": choose([0.0, 0.0, 0.011]),
        "ccp_alpha": choose([0.0, 0.0, 0.013]),
    }
    if classifies and "Gradient" not in name:
        growing["criterion"] = choose(["gini", "entropy", "log_loss"])
        growing["class_weight"] = choose(
            [None, None, "balanced", {"no": 2.5}] if "Bagging" not in name else [None, "balanced"]
        )
    if name.startswith(("Decision", "ExtraTreeC", "ExtraTreeR")):
        return kind(**growing, random_state=seed), X, y, weights
    if name.startswith(("Random", "Extra")):
        own = {
            **growing,
            **choose([{"bootstrap": False}, {"bootstrap": True}, {"bootstrap": True, "max_samples": 0.7}]),
        }
        if classifies and choose([True, False, False]):
            own["class_weight"] = "balanced_subsample"
    elif name.startswith("Gradient"):
        own = {**growing, "subsample": choose([1.0, 0.7]), "n_iter_no_change": choose([None, None, 1])}
    else:
        own = {"estimator": choose(KINDS[int(not classifies) : 4 : 2])(**growing)}
    if name.startswith("Bagging"):
        own |= {"bootstrap": choose([True, False]), "max_samples": 35, "max_features": choose([1.0, 4])}
        own["bootstrap_features"] = choose([False, True])
    if boosts:
        own["learning_rate"] = choose([0.3, 1.0])
    if name == "AdaBoostRegressor":
        own["loss"] = choose(["linear", "square", "exponential"])
    return kind(**own, n_estimators=3, random_state=seed), X, y, weights


def fitted_case(kind, seed):
    model, X, y, weights = drawn_case(kind, seed)
    try:
        return model.fit(X, y, sample_weight=weights), X, y, weights
    except ValueError as error:
        # AdaBoost refuses a first tree that is no better than chance.
        assert "worse than random" in str(error)  # noqa: PT017
        return fitted_case(kind, seed + 1000)
