import numpy as np
import pytest
from sklearn.ensemble import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
)

from treestep.engine import LimitError, SettingError, grow, grow_model
from treestep.engine.table import Part


def noisy(seed, rows=600, classes=2, columns=4):
    random = np.random.default_rng(seed)
    # scikit-learn works in float32.
    X = random.normal(size=(rows, columns)).astype(np.float32).astype(float)
    signal = X[:, 0] + X[:, 1] * X[:, 2] + 0.5 * random.normal(size=rows)
    return X, np.searchsorted(
        np.quantile(signal, np.arange(1, classes) / classes), signal
    ) if classes else signal


def has_ties(ensemble):
    nodes = [node for member in ensemble.members for node in member.nodes if node.split]
    return any(
        node.split.tied_with or any(c.tied_cuts for c in node.candidates if c.gain == node.split.gain)
        for node in nodes
    )


def staged(ensemble):
    return [totals.copy() for totals in ensemble.staged_totals(ensemble.table.features)]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("rate", [1, 0.5])
def test_adaboost_equals_scikit_learn_at_every_stage(classes, rate):
    X, y = noisy(1, classes=classes)
    ours = grow(X, y, ensemble="adaboost", trees=30, learning_rate=rate)
    theirs = AdaBoostClassifier(n_estimators=30, learning_rate=rate).fit(X, y)
    assert [share.weight for share in ours.contributions] == pytest.approx(theirs.estimator_weights_)
    assert [share.error for share in ours.contributions] == pytest.approx(theirs.estimator_errors_)
    for count, (totals, expected) in enumerate(zip(staged(ours), theirs.staged_predict(X), strict=True), 1):
        assert (ours.decide(totals, count) == expected).all()


def test_gradient_boosting_of_numbers_equals_scikit_learn_at_every_stage():
    X, y = noisy(2, classes=0)
    ours = grow(X, y, ensemble="gradient", trees=20, min_samples_leaf=10)
    theirs = GradientBoostingRegressor(n_estimators=20, min_samples_leaf=10).fit(X, y)
    assert not has_ties(ours)
    for totals, expected in zip(staged(ours), theirs.staged_predict(X), strict=True):
        assert totals[:, 0] == pytest.approx(expected)


@pytest.mark.parametrize("classes", [2, 4])
def test_gradient_boosting_of_classes_equals_scikit_learn_at_every_round(classes):
    X, y = noisy(3, classes=classes)
    ours = grow(X, y, ensemble="gradient", trees=10, max_depth=2, min_samples_leaf=20)
    theirs = GradientBoostingClassifier(n_estimators=10, max_depth=2, min_samples_leaf=20).fit(X, y)
    per_round = 1 if classes == 2 else classes
    for totals, expected in zip(
        staged(ours)[per_round - 1 :: per_round], theirs.staged_predict_proba(X), strict=True
    ):
        assert ours.class_shares(totals) == pytest.approx(expected)
    assert (ours.predict(X) == theirs.predict(X)).all()


def test_a_forest_is_as_accurate_as_scikit_learns():
    gaps = []
    for seed in range(4):
        X, y = noisy(seed, rows=1500, classes=3, columns=9)
        ours = grow(X[:500], y[:500], ensemble="forest", trees=40, seed=seed)
        theirs = RandomForestClassifier(40, random_state=seed).fit(X[:500], y[:500])
        gaps.append((ours.predict(X[500:]) == y[500:]).mean() - theirs.score(X[500:], y[500:]))
    assert abs(np.mean(gaps)) < 0.02


def shape(trace):
    return [(node.samples, node.split and node.split.question) for node in trace.nodes]


def test_a_seed_fixes_each_member_however_many_there_are():
    X, y = noisy(4, rows=80)
    few, many, other = (grow(X, y, ensemble="forest", trees=n, seed=s) for n, s in ((2, 7), (6, 7), (2, 8)))
    assert [shape(member) for member in few.members] == [shape(member) for member in many.members[:2]]
    assert shape(few.members[0]) != shape(other.members[0])


def test_a_bagged_member_is_the_tree_of_its_draws():
    X, y = noisy(5, rows=60)
    X[::7, 1] = np.nan
    for member in grow(X, y, ensemble="bagging", trees=3).members:
        drawn = np.where(member.parts == Part.TRAIN, member.table.weights, 0)
        assert drawn.sum() == 60
        assert (member.parts == Part.OUT_OF_BAG).sum() == (drawn == 0).sum() > 0
        assert shape(member) == shape(grow(X, y, sample_weight=drawn, algorithm="cart", max_depth=None))


def test_a_forest_draws_columns_at_every_node():
    member = grow(*noisy(6, rows=200, columns=9), ensemble="forest", trees=1).members[0]
    draws = [frozenset(c.feature for c in node.candidates) for node in member.nodes if node.split]
    assert {len(draw) for draw in draws} == {3}
    assert len(set(draws)) > 5
    assert set(member.unusable(0).values()) == {"not drawn"}


def test_a_forest_draws_on_when_no_drawn_column_can_split():
    X = np.column_stack([np.zeros((20, 5)), np.arange(20)])
    forest = grow(X, np.arange(20) >= 10, ensemble="forest", trees=8, max_features=1)
    assert [member.nodes[0].split.feature for member in forest.members] == ["x5"] * 8


def test_out_of_bag_score_uses_only_the_members_that_never_saw_the_row():
    X, y = noisy(7, rows=50, classes=0)
    forest = grow(X, y, ensemble="bagging", trees=4)
    answers = np.array([np.where(m.parts == Part.OUT_OF_BAG, m.predict(X), np.nan) for m in forest.members])
    voted = ~np.isnan(answers).all(axis=0)
    error = np.mean((np.nanmean(answers[:, voted], axis=0) - y[voted]) ** 2)
    assert forest.summary.out_of_bag_score == pytest.approx(1 - error / y[voted].var())


@pytest.mark.parametrize(
    ("kind", "y", "stop"),
    [("adaboost", "AABB", "perfect"), ("adaboost", "ABAB", "useless"), ("gradient", "ABAB", "useless")],
)
def test_boosting_ends_with_its_reason(kind, y, stop):
    ensemble = grow([[0], [0], [1], [1]], list(y), ensemble=kind, zero_gain="stop")
    assert (ensemble.stop, len(ensemble.members)) == (stop, 1)
    assert ensemble.summary.train_score == (1 if stop == "perfect" else 0.5)


@pytest.mark.parametrize("kind", ["bagging", "forest", "adaboost", "gradient"])
@pytest.mark.parametrize("algorithm", ["id3", "cart", "c45"])
def test_an_ensemble_takes_categories_and_gaps(kind, algorithm):
    random = np.random.default_rng(8)
    colour, size = random.choice(list("rgb"), 120).astype(object), random.normal(size=120)
    y = np.where(colour == "r", "red", np.where(size > 0, "big", "small"))
    colour[::17], size[::13] = None, np.nan
    X = np.column_stack([colour, size])
    if (kind, algorithm) == ("gradient", "c45"):
        with pytest.raises(SettingError, match="algorithm=c45"):
            grow(X, y, ensemble=kind, algorithm=algorithm)
        return
    ensemble = grow(X, y, ensemble=kind, algorithm=algorithm, trees=12, holdout=0.25)
    assert ensemble.summary.test_score > 0.75
    assert ensemble.predict([["r", 0.0], ["g", 2.0], ["unseen", None]])[:2].tolist() == ["red", "big"]


def test_the_node_limit_counts_every_member():
    table = grow(*noisy(9, rows=50)).table
    with pytest.raises(LimitError, match="trees would pass the limit of 100 nodes"):
        grow_model(table, {"ensemble": "adaboost", "trees": 50}, node_limit=100)
