import numpy as np
import pytest

from treestep.engine import InputError, SettingError, grow

X, Y = [[1, "a"], [2, "b"], [3, "a"]], ["no", "yes", "yes"]


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"maxdepth": 2}, "“maxdepth”. Did you mean max_depth"),
        ({"max_depth": -1}, "max_depth must be a whole number from 0 up, or none"),
        ({"max_depth": "1e30"}, "max_depth must"),
        ({"max_depth": 1.5}, "max_depth must"),
        ({"max_depth": [1, 2]}, "max_depth takes one value"),
        ({"min_gain": "nan"}, "min_gain must"),
        ({"criterion": "gain"}, "criterion must be one of entropy"),
        ({"criterion": "squared_error"}, "needs a numeric target"),
        ({"algorithm": "c45", "criterion": "gini"}, "keeps its own criterion"),
        ({"max_leaves": 3, "order": "depth"}, "order=depth cannot apply"),
        ({"alpha": 0.1}, "alpha applies only with prune=cost_complexity"),
        ({"criterion": "gini", "log_base": "e"}, "log_base applies only"),
        ({"ensemble": "forest", "prune": "penalty"}, "prune applies only with ensemble=none"),
        ({"ensemble": "forest", "max_features": 3}, "more than the 2 columns"),
        ({"task": "regression"}, "needs numbers in y"),
    ],
)
def test_a_bad_setting_is_named(settings, named):
    with pytest.raises(InputError, match=named):
        grow(X, Y, **settings)


def test_c45_refuses_a_numeric_target_by_name():
    with pytest.raises(SettingError, match="algorithm=c45 needs classes"):
        grow(X, [0.5, 1.5, 2.5], algorithm="c45")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"X": [[1, 2], [3]], "y": [0, 1]}, "same number of values"),
        ({"X": X, "y": [0, 1]}, "one value for each of the 3 rows"),
        ({"X": [[1], [np.inf]], "y": [0, 1]}, "infinite value, in row 2"),
        ({"X": np.zeros((0, 2)), "y": []}, "no rows"),
        ({"X": X, "y": Y, "sample_weight": [1, -1, 1]}, "0 or more"),
        ({"X": X, "y": Y, "sample_weight": [0, 0, 0]}, "weight of 0"),
        ({"X": X, "y": Y, "feature_names": ["a", "a"]}, "2 different names"),
        ({"X": X, "y": [1e-200, 2e-200, 0]}, "differ too little"),
        ({"X": X, "y": [1e200, 0.5, 1]}, "too large"),
    ],
)
def test_bad_arrays_are_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        grow(**arguments)


def test_a_list_may_mix_numbers_text_and_missing_values():
    number, text = grow([[1, "a"], [None, float("nan")], [2.5, "b"]], Y).table.features
    assert (number.categories, text.categories) == (None, ("a", "b"))
    assert np.isnan([number.values[1], text.values[1]]).all()


def test_a_missing_target_drops_its_row_and_is_noted():
    trace = grow(X, [0, np.nan, 1])
    assert (trace.nodes[0].samples, trace.notes) == (2, ["Rows with no target were left out: 1 of 3."])


@pytest.mark.parametrize(
    "y", [np.array([3, 10, 10]), np.array([True, False, False]), np.array(Y), Y, [1.0, 2.0, 2.0]]
)
def test_predictions_have_the_type_of_y(y):
    assert grow(X, y).predict(X).tolist() == list(y)


def test_changing_the_arrays_afterwards_changes_nothing():
    numbers, y = np.array([[1.0], [2.0]]), np.array([0.5, 1.5])
    trace = grow(numbers, y)
    numbers[:], y[:] = 0, 0
    assert (trace.table.features[0].values.tolist(), trace.table.target.values.tolist()) == (
        [1, 2],
        [0.5, 1.5],
    )


def test_new_rows_must_match_the_table():
    trace = grow(X, Y)
    assert trace.predict(np.empty((0, 2))).tolist() == []
    with pytest.raises(InputError, match="2 columns, but it has 1"):
        trace.predict([[1]])
    with pytest.raises(InputError, match="x0 must hold numbers"):
        trace.predict([["one", "a"]])
