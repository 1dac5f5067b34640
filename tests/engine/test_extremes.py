"""Scales and shapes far from the usual."""

import decimal
import tracemalloc

import numpy as np
import pytest

from treestep.engine import InputError, SettingError, grow, grow_model
from treestep.engine.table import Column, Table

X = np.arange(6.0)
Y = np.array([0.5] * 4 + [1.5] * 2)


@pytest.mark.parametrize("weight", [1e-40, 1e40])
@pytest.mark.parametrize("scale", [1e-99, 1e99])
def test_the_most_extreme_weights_and_targets_allowed_give_the_same_cut(weight, scale):
    for weights in ([weight] * 6, [1e-40, *[weight] * 5]):
        assert grow(X, Y * scale, sample_weight=weights, task="regression").nodes[0].split.threshold == 3.5
        assert grow(X, Y > 1, sample_weight=weights, algorithm="cart").nodes[0].split.threshold == 3.5


@pytest.mark.parametrize("weight", [1e-310, 1e-41, 1e41])
def test_weights_whose_squares_could_be_lost_are_refused(weight):
    with pytest.raises(InputError, match="Each weight must be 0, or from 1e-40 to 1e"):
        grow(X, Y, sample_weight=[weight, 1, 1, 1, 1, 1])


def test_boosting_that_runs_away_says_so_whatever_the_weights():
    with pytest.raises(SettingError, match="run away"):
        grow(X, Y, sample_weight=[1e40] * 6, ensemble="gradient", learning_rate=9, trees=200)


def test_a_node_of_huge_targets_does_not_drown_its_neighbour():
    y = np.r_[1e40 * (3 + np.random.default_rng(0).random(20)), [0.5] * 13, [1.5] * 7]
    split = grow(np.arange(40.0), y, max_depth=2).nodes[2].split
    assert (split.threshold, split.gain) == (32.5, pytest.approx(13 * 7 / 400, rel=1e-12))


def test_a_heavy_node_does_not_drown_its_neighbour():
    weights = np.r_[1e30 * (1 + np.random.default_rng(0).random(20)), [1e-9] * 20]
    y = [0, 1] * 10 + [0] * 13 + [1] * 7
    trace = grow(np.arange(40.0), y, sample_weight=weights, max_depth=2, forced=["root:19.5:x0"])
    assert trace.nodes[2].split.threshold == 32.5


def test_no_gain_exceeds_its_impurity_under_very_uneven_weights():
    random = np.random.default_rng(0)
    X = random.normal(size=(200, 3))
    y = X[:, 0] + random.normal(size=200) > 0
    boosted = grow(X, y, ensemble="adaboost", algorithm="id3", trees=60, max_depth=3, learning_rate=2)
    splits = [node for member in boosted.members for node in member.nodes if node.split]
    assert all(node.split.gain <= node.impurity for node in splits)


@pytest.mark.parametrize("limit", [{}, {"max_leaves": 5}])
def test_a_split_by_hand_stands_where_no_column_offers_one(limit):
    row = np.arange(4000)
    X = np.column_stack([row >= 2000, row // 500]).astype(float)
    trace = grow(X, row % 2, min_samples_leaf=1500, forced=["root:0.5:x0", "root.1:5.5:x1"], **limit)
    assert [trace.nodes[child].samples for child in trace.nodes[2].children] == [1000, 1000]
    assert trace.predict(X).shape == (4000,)


def test_midpoints_ignore_the_callers_decimal_precision():
    with decimal.localcontext(prec=3):
        assert grow([1000.125, 1030.5], [0, 1]).nodes[0].split.threshold == 1015.3125


def categories(name, count, rows, random):
    return Column(name, random.integers(count, size=rows).astype(float), tuple(map(str, range(count))))


def peak_bytes(table, **settings):
    tracemalloc.start()
    grow_model(table, settings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_memory_does_not_multiply_categories_by_nodes_by_classes():
    random = np.random.default_rng(0)
    columns = tuple(categories(f"c{at}", 200, 5000, random) for at in range(6))
    assert peak_bytes(Table(columns, categories("y", 100, 5000, random)), max_depth=2) < 100e6


def test_progress_never_goes_back_when_leaves_are_limited():
    random, reports = np.random.default_rng(0), []
    table = Table((Column("x", random.normal(size=300)),), categories("y", 2, 300, random))
    grow_model(table, {"max_leaves": 12, "max_depth": "none"}, progress=reports.append)
    assert reports == sorted(reports)
    assert reports[0] < 0.2 < 0.9 < reports[-1]


def test_boosting_never_splits_on_the_rounding_in_its_residuals():
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 2)).round(1)
    boosted = grow(X, random.integers(3, size=300), ensemble="gradient", trees=4, max_depth=None)
    assert min(node.impurity for member in boosted.members for node in member.nodes if node.split) > 1e-25
