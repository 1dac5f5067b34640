"""Small tables whose right answers are known from textbooks or by hand."""

import math

import numpy as np
import pytest
from folders import DATA

from treestep.app.explain.node_explainer import NodeExplainer
from treestep.app.store import open_table
from treestep.app.tables import Reading, read_table
from treestep.engine import grow, grow_table
from treestep.engine.data import align
from treestep.engine.trace import decision_path, sweep


def textbook(name, reading=None, **settings):
    source = read_table((DATA / f"{name}.csv").read_bytes(), f"{name}.csv", Reading.parse(reading or {}))
    return grow_table(source.table, settings)


def iris(**settings):
    return grow_table(open_table("iris").table, settings)


def near(expected):
    return pytest.approx(expected, abs=5e-5)


def figures(node, name="gain"):
    return {candidate.feature: getattr(candidate, name) for candidate in node.candidates}


def child(trace, node, label):
    question = node.split.question
    code = trace.table.features[question.column].categories.index(label)
    return trace.nodes[node.children[next(i for i, group in enumerate(question.groups) if code in group)]]


def column(*values):
    return [[value] for value in values]


def test_ten_students():
    trace = textbook("ten_students")
    root = trace.nodes[0]
    assert root.impurity == near(0.9710)
    assert figures(root) == near({"Tutoring": 0.4200, "Study hours": 0.1245})
    untutored = child(trace, root, "No")
    assert (untutored.impurity, untutored.split.gain) == near((0.9183, 0.0441))
    assert [trace.nodes[leaf].prediction for leaf in untutored.children] == ["Fail", "Fail"]
    assert trace.tied_classes(child(trace, untutored, "High").id) == (("Fail", "Pass"), "parent")


@pytest.mark.parametrize("settings", [{"min_gain": 0.05}, {"algorithm": "c45"}])
def test_ten_students_need_one_question(settings):
    assert textbook("ten_students", **settings).summary[:3] == (2, 1, 0.8)


def test_ten_students_by_gini():
    root = textbook("ten_students", criterion="gini").nodes[0]
    assert root.impurity == near(0.48)
    assert figures(root, "weighted") == near({"Tutoring": 0.2667, "Study hours": 0.40})


def test_an_identifier_wins_on_gain_and_loses_on_the_ratio():
    reading = {"categorical": "Student"}
    split = textbook("ten_students", reading).nodes[0].split
    assert (split.feature, split.gain) == ("Student", near(0.9710))
    root = textbook("ten_students", reading, criterion="gain_ratio").nodes[0]
    assert (figures(root, "ratio")["Student"], root.split.ratio) == near((0.2923, 0.4325))


def test_play_tennis():
    trace = textbook("play_tennis")
    assert trace.nodes[0].impurity == near(0.9403)
    gains = {"Outlook": 0.2467, "Humidity": 0.1518, "Wind": 0.0481, "Temperature": 0.0292}
    assert figures(trace.nodes[0]) == near(gains)
    assert trace.summary.leaves == 5
    ratios = {"Outlook": 0.1564, "Humidity": 0.1518, "Wind": 0.0488, "Temperature": 0.0188}
    assert figures(textbook("play_tennis", criterion="gain_ratio").nodes[0], "ratio") == near(ratios)
    split = textbook("play_tennis", {"categorical": "Day"}, criterion="gain_ratio").nodes[0].split
    assert (split.feature, split.ratio) == ("Day", near(0.2470))


def test_cart_parts_overcast_from_the_rest():
    trace = textbook("play_tennis", algorithm="cart")
    assert child(trace, trace.nodes[0], "Overcast").samples == 4
    assert figures(trace.nodes[0], "weighted")["Outlook"] == near(0.3571)


@pytest.mark.parametrize(("algorithm", "threshold"), [("id3", 77.5), ("c45", 75)])
def test_numeric_weather(algorithm, threshold):
    trace = textbook("weather_numeric", algorithm=algorithm)
    split = child(trace, trace.nodes[0], "sunny").split
    assert (split.feature, split.threshold, trace.summary.leaves) == ("humidity", threshold, 5)


def test_plain_gain_ratio_scores_every_cut_by_its_ratio():
    split = textbook("weather_numeric", criterion="gain_ratio").nodes[0].split
    assert (split.feature, split.threshold, split.ratio) == ("temperature", 84, near(0.3055))


def test_restaurant():
    trace = textbook("restaurant")
    gains = figures(trace.nodes[0])
    assert (gains["Pat"], gains["Type"]) == (near(0.5409), 0)
    full = child(trace, trace.nodes[0], "Full")
    assert (full.split.feature, full.split.gain, len(full.split.tied_with)) == ("Hun", near(0.2516), 4)
    hungry = child(trace, full, "Yes")
    french = child(trace, hungry, "French")
    assert (french.stop, french.prediction) == ("empty branch", hungry.prediction)
    assert child(trace, hungry, "Thai").split.feature == "Fri"
    assert trace.summary.leaves == 8


def test_loan_default():
    root = textbook("loan_default", algorithm="cart").nodes[0]
    assert root.impurity == near(0.42)
    assert (root.split.feature, root.split.tied_with) == ("Marital Status", ("Annual Income",))
    assert figures(root, "threshold")["Annual Income"] == 97.5
    assert figures(root, "weighted")["Annual Income"] == near(0.3)
    assert textbook("loan_default", algorithm="c45").summary.leaves == 1


def test_iris():
    root = iris().nodes[0]
    assert (root.split.threshold, root.split.tied_with) == (2.45, ("petal width",))
    assert figures(root, "threshold")["petal width"] == 0.8
    assert iris(thresholds="observed").nodes[0].split.threshold == 1.9
    assert iris(max_depth=1).summary.leaves == 2
    assert iris(algorithm="c45").summary.leaves == 5


@pytest.mark.parametrize(
    ("values", "threshold"),
    [
        ((4, 5), 4.5),
        ((42.3, 42.4), 42.35),
        ((20240103, 20240104), 20240103.5),
        ((0, 1e-7), 5e-8),
        ((1e308, 1.7e308), 1.35e308),
        ((1.0, math.nextafter(1, 2)), 1.0),
    ],
)
def test_a_value_at_the_threshold_goes_left(values, threshold):
    trace = grow(column(*values), ["A", "B"])
    assert trace.nodes[0].split.threshold == threshold
    assert trace.predict(column(threshold, values[1])).tolist() == ["A", "B"]


def test_known_values_split_from_missing_ones():
    trace = grow(column(1, 2, 3, 4, None, None), list("AAAABB"), algorithm="cart")
    split = trace.nodes[0].split
    assert (split.kind, split.threshold, split.gain) == ("missing", None, near(0.4444))
    assert trace.predict(column(99, None)).tolist() == ["A", "B"]


@pytest.mark.parametrize(("label", "side"), [("A", 0), ("B", 1)])
def test_missing_numbers_take_the_better_side(label, side):
    trace = grow(column(1, 2, 3, 4, None), [*"AABB", label])
    assert trace.nodes[0].split.question.missing == side
    assert trace.predict(column(None)).tolist() == [label]


@pytest.mark.parametrize(("labels", "expected"), [("AAAB", "A"), ("AABB", "B")])
def test_a_number_missing_only_at_prediction_takes_the_larger_child(labels, expected):
    assert grow(column(1, 2, 3, 4), list(labels)).predict(column(None)).tolist() == [expected]


def test_the_left_of_two_identical_columns_wins():
    split = grow([[1, 1], [2, 2]], ["A", "B"]).nodes[0].split
    assert (split.feature, split.tied_with) == ("x0", ("x1",))


def test_identical_rows_of_different_classes_are_one_leaf():
    trace = grow(column(1, 1), ["Yes", "No"])
    [root] = trace.nodes
    assert (root.impurity, root.stop, root.prediction) == (1, "no column left", "No")
    assert trace.tied_classes(0).rule == "sorted"


def test_xor_needs_a_split_with_no_gain():
    X, y = [[0, 0, 7], [0, 1, 7], [1, 0, 7], [1, 1, 7]], [0, 1, 1, 0]
    stopped = grow(X, y)
    assert ([node.stop for node in stopped.nodes], stopped.unusable(0)) == (["no gain"], {2: "constant"})
    assert grow(X, y, zero_gain="split").summary[:3] == (4, 2, 1)


def test_cuts_lie_only_between_distinct_values():
    x, y = np.array([1, 1, 1, 2, 2, 2]), np.array([0, 0, 0, 0, 1, 1])
    for seed in range(5):
        order = np.random.default_rng(seed).permutation(6)
        trace = grow(x[order], y[order])
        assert sweep(trace, 0, 0).scores.tolist() == pytest.approx([0.459148], abs=1e-6)


def test_a_missing_category_loses_no_row():
    X, y = column("p", "p", "q", "q", None), list("AABBA")
    assert [node.samples for node in grow(X, y).nodes] == [5, 2, 2, 1]
    trace = grow(X, y, algorithm="c45", min_samples_leaf=1)
    assert trace.nodes[0].split.gain == near(0.8)
    assert [trace.nodes[node].samples for node in trace.nodes[0].children] == [2.5, 2.5]
    assert (
        NodeExplainer(trace, 0).evaluate(trace.nodes[0].split.question).unknown
        == trace.nodes[0].candidates[0].unknown
        == 1
    )


@pytest.mark.parametrize("algorithm", ["id3", "cart", "c45"])
def test_an_unseen_category_takes_the_nodes_prediction(algorithm):
    trace = grow(column(*"pppqq"), list("AAABB"), algorithm=algorithm)
    assert trace.predict(column("r")).tolist() == ["A"]
    assert [turn.how for turn in decision_path(trace, align(trace.table.features, column("r")), 0)] == [
        "no branch"
    ]


def test_a_few_whole_numbers_are_classes():
    trace = grow(column(1, 2, 3), [1, 2, 5])
    assert (trace.classes, trace.nodes[0].impurity) == (("1", "2", "5"), near(1.584963))
    assert trace.predict(column(3)).tolist() == [5]


def test_entropy_and_gini_can_disagree():
    X, y = [[0, 1], [0, 0], [1, 0], [0, 1], [0, 0], [0, 0], [0, 0]], list("++-----")
    splits = [grow(X, y, feature_names="PQ", criterion=name).nodes[0].split for name in ("entropy", "gini")]
    assert [(split.feature, split.gain) for split in splits] == [("P", near(0.0760)), ("Q", near(0.0367))]


def test_fractional_weights():
    root = grow(column(*"aabb"), ["yes", "no"] * 2, sample_weight=[0.24, 0.01, 0.25, 0.50]).nodes[0]
    assert (root.impurity, root.candidates[0].weighted) == near((0.9997, 0.7493))


def test_counts_give_the_tree_of_the_rows_written_out():
    X, y, counts = np.array(list("aabb")), np.array(list("+-+-")), [35, 5, 15, 25]
    for root in (
        grow(X, y, sample_weight=counts).nodes[0],
        grow(X.repeat(counts), y.repeat(counts)).nodes[0],
    ):
        assert (root.samples, root.candidates[0].weighted, root.split.gain) == near((80, 0.7490, 0.2054))


@pytest.mark.parametrize(("base", "unit"), [("2", 1), ("e", math.log(2)), (10, math.log10(2))])
def test_the_logarithm_scales_entropy_and_gain(base, unit):
    root = textbook("play_tennis", log_base=base).nodes[0]
    assert (root.impurity, root.split.gain) == near((0.940286 * unit, 0.246750 * unit))


def test_empty_branches_of_a_column_with_many_values_are_one_leaf():
    X = [[side, name] for side, names in (("l", "abcdefgh"), ("r", "abcdefghij")) for name in names] + [
        ["s", "a"],
        ["s", "b"],
    ]
    trace = grow(X, ["A"] * 8 + ["B"] * 10 + ["A", "B"], forced="root:best:x0")
    small = child(trace, trace.nodes[0], "s")
    assert small.split.question.groups == ((0,), (1,), ())
    assert trace.nodes[small.children[-1]].stop == "empty branch"


def test_a_target_far_from_zero_keeps_its_small_differences():
    y = np.array([0, 1, 0, 7, 8, 6, 9]) / 1024
    near_zero, far = (grow(np.arange(7), y + offset, task="regression").nodes[0] for offset in (0, 1e12))
    assert far.split.gain == pytest.approx(near_zero.split.gain, rel=1e-12)
