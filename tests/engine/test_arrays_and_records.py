"""A tree is kept as arrays. What is read straight from those must agree with its nodes' records."""

import numpy as np
import pytest

from treestep.engine import grow
from treestep.engine.accuracy import impurity_decreases
from treestep.engine.splitter import splitter


def mixed_table(classes):
    random = np.random.default_rng(classes)
    X = random.normal(size=(300, 4)).round(1).astype(object)
    signal = (X[:, 0] + X[:, 1] * X[:, 2]).astype(float) + random.normal(size=300)
    X[:, 3] = [f"v{code}" for code in np.digitize(signal + random.normal(size=300), np.linspace(-3, 3, 11))]
    X[random.random(X.shape) < 0.1] = None
    return X, np.digitize(signal, [-1, 1]) if classes else signal


@pytest.fixture(
    params=[
        (3, {"ensemble": "forest"}),
        (3, {"ensemble": "bagging", "algorithm": "id3", "max_leaves": 25}),
        (3, {"ensemble": "bagging", "algorithm": "c45", "prune": "none"}),
        (3, {"ensemble": "gradient"}),
        (0, {"ensemble": "forest", "min_samples_leaf": 4}),
    ]
)
def members(request):
    classes, settings = request.param
    return grow(*mixed_table(classes), trees=3, **settings).members


def test_scoring_an_ensemble_makes_no_records():
    forest = grow(*mixed_table(3), ensemble="forest", trees=3)
    assert forest.summary.out_of_bag_score > 1 / 3
    assert not any("nodes" in vars(member) for member in forest.members)


def test_rows_land_in_the_same_places(members):
    for member in members:
        columns = member.table.features
        for direct, recorded in zip(member.apply(columns), member.apply(columns, member.tree), strict=True):
            assert sorted(direct) == pytest.approx(sorted(recorded))
        assert (member.predict_codes(columns) == member.predict_codes(columns, member.tree)).all()


def test_leaves_and_drops_are_the_same(members):
    for member in members:
        assert (len(member.arrays), member.arrays.leaves) == (len(member.nodes), member.summary.leaves)
        assert impurity_decreases(member) == pytest.approx(impurity_decreases(member, member.tree))


@pytest.mark.parametrize("most", [1, 2, 8, 10_000])
def test_the_top_nodes_are_the_first_records_with_whole_families(members, most):
    for member in members:
        top = member.top_nodes(most)
        assert 0 < len(top) <= most
        assert len(top) == len(member.nodes) or member.nodes[len(top)].branch == 0
        assert [vars_of(node) for node in top] == [vars_of(node) for node in member.nodes[: len(top)]]


def vars_of(node):
    return [getattr(node, name) for name in node.__slots__]


def test_boosting_grows_the_same_trees_without_its_kept_ladders(monkeypatch):
    random = np.random.default_rng(0)
    X, y, weights = random.normal(size=(80, 3)), random.normal(size=80), random.random(80)
    X[random.random(X.shape) < 0.1] = np.nan
    kept = grow(X, y, sample_weight=weights, ensemble="gradient", trees=30)
    monkeypatch.setattr(splitter, "_MOST_CELLS_REUSED", 0)
    afresh = grow(X, y, sample_weight=weights, ensemble="gradient", trees=30)
    for one, other in zip(kept.members, afresh.members, strict=True):
        assert list(map(vars_of, one.nodes)) == list(map(vars_of, other.nodes))
