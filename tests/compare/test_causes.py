"""Each cause of a difference is planted, and must be the one that is named."""

import random

import numpy as np
import pytest
from oracles.seeded import seeded_case, seeded_settings, seeded_table

from treestep.app.compare import compare
from treestep.app.store import open_table
from treestep.app.tables import Reading
from treestep.engine import grow, grow_table
from treestep.engine.errors import InputError, SettingError
from treestep.engine.table import Part
from treestep.engine.trace import node_path

SEEDS = 200
CART, J48 = {"algorithm": "cart"}, {"algorithm": "c45"}
RAW_J48 = {**J48, "prune": "none", "min_samples_leaf": 1}
STEP = [[n] for n in range(10)], "NNNNNYYYYY"
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], "abba"
P_OR_Q = [[0, 1], [0, 0], [1, 0], [0, 1], [0, 0], [0, 0], [0, 0]], "++-----"
GAPS = [["p"], ["p"], ["q"], ["q"], [None]], "AABBA"
TIED_LEAF = [[0], [0], [1], [1]], "abbb"
STRAY = [[n] for n in range(8)], "aaabaaaa"


def differences(table, first, second):
    if isinstance(table, str):
        table = open_table(table, Reading()).table
        return compare(grow_table(table, first), grow_table(table, second))
    X, y = table
    return compare(grow(X, list(y), **first), grow(X, list(y), **second))


@pytest.mark.parametrize(
    ("table", "first", "second", "cause", "evidence"),
    [
        (P_OR_Q, {}, {"criterion": "gini"}, "criterion", "0.076"),
        (STRAY, {}, {"criterion": "error"}, "criterion", "no split gains anything, so B stops"),
        (STRAY, {}, J48, "criterion", "for having tried 5 thresholds"),
        ("iris", {}, J48, "tie", "tie at 0.918, and A takes the leftmost column"),
        (TIED_LEAF, {}, CART, "tie", "parent's class, b"),
        (STEP, {}, {"thresholds": "observed"}, "threshold rule", "≤ 4.5"),
        (STEP, {}, J48, "threshold rule", "not above the midpoint"),
        ("play_tennis", {}, CART, "binary or multiway", "Both choose Outlook"),
        ("loan_default", {}, {"min_samples_leaf": 3}, "stopping", "and B needs 3"),
        (XOR, {}, CART, "zero gain", "A stops; B splits anyway"),
        (GAPS, {}, RAW_J48, "missing values", "missing in 1 row"),
        ("iris", {}, {"max_depth": 1}, "stopping", "depth limit of 1"),
        ("iris", {}, {"max_leaves": 2}, "stopping", "limit of 2 leaves"),
        ("ten_students", {}, {"min_gain": 0.05}, "stopping", "gain of 0.05"),
        (STEP, {"min_samples_split": 11}, {}, "stopping", "needs 11 rows to split, and has 10"),
        (P_OR_Q, {}, {"min_samples_leaf": 2}, "stopping", "a branch with 1 row, and B needs 2"),
        (
            "ten_students",
            {},
            {"prune": "penalty"},
            "pruning",
            "In B, the penalty for each leaf made it a leaf",
        ),
        ("iris", {"holdout": 0.3}, {"holdout": 0.3, "seed": 1}, "different rows", "decide as A does here"),
        ("play_tennis", {"forced": "root:best:Wind"}, {}, "chosen by hand", "In A, this split on Wind"),
    ],
)
def test_a_planted_cause_is_named_with_its_evidence(table, first, second, cause, evidence):
    found = differences(table, first, second)[0]
    assert (found.cause, evidence in str(found)) == (cause, True), str(found)
    assert differences(table, second, first)[0].cause == cause


def test_different_rows_are_not_blamed_for_what_the_settings_would_do_anyway():
    found = differences("play_tennis", {"max_depth": 0}, {"holdout": 0.2})[0]
    assert found.cause == "stopping"
    assert "would part here on A's rows too" in str(found)


def test_the_search_goes_on_below_a_threshold_that_parts_the_rows_alike():
    found = differences("iris", {}, {"thresholds": "observed", "max_depth": 2})
    causes = [(len(one.path), one.cause) for one in found]
    assert causes == [(0, "threshold rule"), (2, "stopping"), (2, "stopping")]


@pytest.mark.parametrize("second", [{"criterion": "gini"}, {"order": "breadth"}, {"log_base": "e"}, J48])
def test_settings_that_give_the_same_tree_have_no_difference(second):
    assert differences("play_tennis", {}, second) == []


def test_trees_on_two_tables_are_refused():
    with pytest.raises(InputError, match="same table"):
        compare(grow([[1], [2]], ["a", "b"]), grow([[1], [3]], ["a", "b"]))


def test_every_difference_names_two_nodes_at_one_depth_and_a_step_that_decides_each():
    causes = set()
    for seed in range(150):
        table, settings = seeded_case(seed)
        try:
            other = grow_table(table, seeded_settings(random.Random(-seed), table.task == "regression"))
        except SettingError:
            continue
        traces = grow_table(table, settings), other
        found = compare(*traces)
        assert compare(other, other) == []
        if not found:
            rows = np.intersect1d(*(trace.part_rows(Part.TRAIN) for trace in traces))
            ours, theirs = (trace.predict(table.features)[rows].tolist() for trace in traces)
            assert ours == pytest.approx(theirs), f"seed {seed}: no difference, yet other predictions"
        for one in found:
            causes.add(one.cause)
            for trace, node, step in zip(traces, one.nodes, one.steps, strict=True):
                assert node in trace.tree.nodes()
                assert trace.nodes[node].depth == len(one.path)
                assert trace.steps[step].kind in ("split", "leaf", "prune")
    assert len(causes) >= 8


def causes_by_node(first, second, side):
    trace = (first, second)[side]
    return {node_path(trace, one.nodes[side]): one.cause for one in compare(first, second, most=1000)}


def test_swapping_the_trees_never_changes_a_cause():
    for seed in range(SEEDS):
        table, settings = seeded_case(seed)
        try:
            other = grow_table(table, seeded_settings(random.Random(seed + 0.5), table.task == "regression"))
        except SettingError:
            continue
        one = grow_table(table, settings)
        causes = causes_by_node(one, other, 0), causes_by_node(other, one, 1)
        # A threshold rule is told once, at the first node in A's order.
        moving = [
            {path: cause for path, cause in each.items() if cause != "threshold rule"} for each in causes
        ]
        assert moving[0] == moving[1], f"seed {seed}"
        assert len(causes[0]) == len(causes[1]), f"seed {seed}"


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"min_samples_leaf": 3}, "stopping"), ({"branches": "binary"}, "binary or multiway")],
)
def test_where_only_a_limit_or_the_branching_differs_that_is_the_cause(change, cause):
    for seed in range(SEEDS):
        draw = random.Random(seed)
        table = seeded_table(draw)
        settings = {
            "criterion": draw.choice(("entropy", "gini", "error")),
            "zero_gain": draw.choice(("stop", "split")),
        }
        for found in compare(grow_table(table, settings), grow_table(table, settings | change)):
            assert found.cause == cause, f"seed {seed}: {found}"


@pytest.mark.parametrize("seed", [1126, 1289])
def test_a_limit_that_changes_c45s_penalty_is_the_cause(seed):
    table, _ = seeded_case(seed)
    found = compare(*(grow_table(table, {**RAW_J48, "min_samples_leaf": least}) for least in (2, 5)))[0]
    assert (found.cause, "needs 2 rows in a branch and B needs 5" in str(found)) == ("stopping", True)


def test_both_trees_are_named_where_both_were_pruned():
    told = set()
    for seed in range(SEEDS):
        table = seeded_table(random.Random(seed))
        traces = (
            grow_table(table, {"prune": "pessimistic"}),
            grow_table(table, {"prune": "penalty", "leaf_penalty": 2}),
        )
        for found in compare(*traces):
            if all(
                trace.nodes[node].replaces is not None
                for trace, node in zip(traces, found.nodes, strict=True)
            ):
                assert all(f"In {name}, " in str(found) for name in "AB"), f"seed {seed}"
                told.add(found.cause)
    assert told == {"pruning"}


def test_counted_lines_that_are_held_out_differently_are_still_one_table():
    X, y, counts = [[0], [1], [2], [3]], list("abab"), [9, 10, 10, 9]
    stump = {"sample_weight": counts, "max_depth": 0}
    others = [grow(X, y, holdout=0.5, seed=seed, **stump) for seed in range(6)]
    causes = {one.cause for other in others for one in compare(grow(X, y, **stump), other)}
    assert causes == {"different rows"}
