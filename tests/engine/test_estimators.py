import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.datasets import load_diabetes, load_iris
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from treestep.engine import InputError, SettingError, grow
from treestep.engine.sklearn import TreeClassifier, TreeRegressor

X, Y = load_iris(return_X_y=True)
SHOP = pd.DataFrame(
    {
        "colour": ["red", "red", "green", "green", "blue", "blue", None, "blue"] * 3,
        "zone": pd.Categorical([1, 2, 3, 1, 2, 3, 1, 2] * 3),
        "price": [1.0, 2, 3, np.nan, 5, 6, 7, 8] * 3,
        "new": [True, False] * 12,
    }
)
SOLD = pd.Series(["a", "a", "b", "b", "c", "c", "c", "c"] * 3, name="sold")


@pytest.mark.parametrize(
    "estimator",
    [TreeClassifier(), TreeClassifier(algorithm="cart"), TreeClassifier(algorithm="c45"), TreeRegressor()],
    ids=repr,
)
def test_every_check_of_scikit_learn_passes(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 50


@pytest.mark.parametrize("algorithm", ["id3", "cart", "c45"])
def test_it_grows_what_grow_does(algorithm):
    fitted, trace = TreeClassifier(algorithm=algorithm).fit(X, Y), grow(X, Y, algorithm=algorithm)
    assert fitted.trace_.settings == trace.settings
    assert [node.split for node in fitted.trace_.nodes] == [node.split for node in trace.nodes]
    assert fitted.feature_importances_.sum() == pytest.approx(1)
    assert (pickle.loads(pickle.dumps(fitted)).predict(X) == trace.predict(X)).all()


def test_cross_validation_scores_each_fold_as_grow_would():
    folds = KFold(3, shuffle=True, random_state=0)
    own = [np.mean(grow(X[a], Y[a], algorithm="c45").predict(X[b]) == Y[b]) for a, b in folds.split(X)]
    assert cross_val_score(TreeClassifier(algorithm="c45"), X, Y, cv=folds).tolist() == own


def test_a_search_tries_every_pruning_in_a_pipeline():
    methods = ["none", "reduced_error", "cost_complexity", "pessimistic", "penalty"]
    grid = {"treeclassifier__prune": methods, "treeclassifier__max_depth": [1, None]}
    search = GridSearchCV(make_pipeline(SimpleImputer(), TreeClassifier()), grid, cv=2, error_score="raise")
    assert search.fit(X, Y).best_estimator_[-1].trace_.settings.max_depth is None
    assert search.best_score_ > 0.9


def test_a_methods_parameter_chooses_it():
    rows, target = load_diabetes(return_X_y=True)
    leaves = [TreeRegressor(alpha=alpha).fit(rows, target).trace_.summary.leaves for alpha in (0, 1e6)]
    assert leaves[0] > leaves[1] == 1
    with pytest.raises(SettingError, match="alpha applies only"):
        TreeRegressor(alpha=1, prune="none").fit(rows, target)


def test_categories_need_no_encoding():
    fitted = TreeClassifier().fit(SHOP, SOLD)
    table = fitted.trace_.table
    assert [column.categories for column in table.features] == [
        ("blue", "green", "red"),
        ("1", "2", "3"),
        None,
        ("False", "True"),
    ]
    assert (table.target.name, fitted.trace_.nodes[0].split.kind) == ("sold", "categories")
    assert fitted.predict(SHOP).tolist() == SOLD.tolist()
    assert fitted.predict(SHOP[:1].assign(colour="pink")).tolist() == ["c"]
    assert cross_val_score(TreeClassifier(algorithm="c45"), SHOP, SOLD, cv=3, error_score="raise").min() > 0.7


def test_columns_of_numbers_can_be_named_as_categories():
    frame = pl.DataFrame({"zone": [1, 2, 3, 1, 2, 3], "size": [1.5, 2, 3, 4, 5, 6]})
    for rows, named in ((frame, ["zone"]), (frame, "zone"), (frame.to_numpy(), [0])):
        fitted = clone(TreeClassifier(categorical=named)).fit(rows, [0, 1, 0, 0, 1, 0])
        assert len(fitted.trace_.nodes[0].children) == 3
        assert fitted.predict(rows).tolist() == [0, 1, 0, 0, 1, 0]
    with pytest.raises(SettingError, match="no column “area”"):
        TreeClassifier(categorical=["area"]).fit(frame, [0, 1] * 3)


def test_probabilities_follow_each_sides_order_of_classes():
    fitted = TreeClassifier().fit([[0], [1]], ["2", "10"])
    assert (fitted.classes_.tolist(), fitted.predict_proba([[0]]).tolist()) == (["10", "2"], [[0, 1]])
    assert (fitted.trace_.classes, fitted.trace_.predict_proba([[0]]).tolist()) == (("2", "10"), [[1, 0]])


@pytest.mark.parametrize(
    ("keyword", "words"),
    [
        ("random_state", "use seed"),
        ("max_leaf_nodes", "use max_leaves"),
        ("ccp_alpha", "use alpha"),
        ("splitter", "no counterpart"),
        ("n_estimators", "no counterpart"),
    ],
)
def test_a_keyword_of_scikit_learn_gets_its_name_here(keyword, words):
    with pytest.raises(SettingError, match=words):
        TreeClassifier(**{keyword: 1})


def test_a_traces_probabilities_are_scikit_learns():
    own = grow(X[:, :2], Y, algorithm="cart", max_depth=2).predict_proba(X[:, :2])
    theirs = DecisionTreeClassifier(max_depth=2).fit(X[:, :2], Y).predict_proba(X[:, :2])
    assert own == pytest.approx(theirs)
    own = grow(X[:, :1], Y, ensemble="gradient", trees=3, max_depth=1).predict_proba(X[:, :1])
    theirs = GradientBoostingClassifier(n_estimators=3, max_depth=1).fit(X[:, :1], Y).predict_proba(X[:, :1])
    assert own == pytest.approx(theirs)


def test_c45_shares_a_row_with_a_missing_value_among_the_branches():
    trace = grow([["u"]] * 6 + [["v"]] * 2, list("aaaaaabb"), algorithm="c45", prune="none")
    assert trace.predict_proba([["u"], [None], ["v"]]).tolist() == [[1, 0], [0.75, 0.25], [0, 1]]


def test_a_forests_probabilities_are_its_shares_of_the_vote():
    forest = grow(X, Y, ensemble="forest", trees=5)
    votes = np.array([member.predict(X).astype(int) for member in forest.members])
    assert forest.predict_proba(X) == pytest.approx(
        np.stack([(votes == k).mean(axis=0) for k in range(3)], 1)
    )


def test_a_number_has_no_probabilities():
    with pytest.raises(InputError, match="needs classes"):
        grow(X[:, 1:], X[:, 0]).predict_proba(X[:, 1:])


@pytest.mark.parametrize("zone", [None, "Europe/Paris"])
def test_dates_beside_text_are_cut_like_numbers(zone):
    days = pd.date_range("1970-01-01", periods=8, tz=zone).insert(8, pd.NaT)
    frame = pd.DataFrame({"day": days, "shop": list("ababababa")})
    fitted = TreeClassifier().fit(frame, [0] * 3 + [1] * 6)
    assert fitted.trace_.nodes[0].split.threshold == 2.5
    assert fitted.predict(frame[:1].assign(day=pd.Timestamp("1960-05-05"))).tolist() == [0]
