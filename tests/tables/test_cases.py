"""Homework tables typed as small files, from the text to the tree."""

import pytest
from table_text import content, read

from treestep.app.examples import EXAMPLES
from treestep.app.store import open_table
from treestep.engine import grow_table


def typed(**columns):
    rows = zip(*([name, *map(str, cells)] for name, cells in columns.items()), strict=True)
    return "\n".join(map(",".join, rows))


@pytest.mark.parametrize(
    "columns",
    [
        {"x": list(range(10)), "y": list("NNNNNYYYYY")},
        {"x": [42.3, 42.4], "y": list("AB")},
        {"a": [1, 2, 3, 4], "b": [1, 2, 3, 4], "y": list("AABB")},
        {"x": [1, 1], "y": ["Yes", "No"]},
        {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "c": [7, 7, 7, 7], "y": list("0110")},
        {"x": [20240103, 20240104], "y": list("AB")},
        {"x": [0, 1e-7], "y": list("AB")},
        {"x": [1, 1, 1, 2, 2, 2], "y": list("000011")},
        {"a": list("pppqq"), "y": list("AAABB")},
        {"x": [1, 2, 3], "y": list("125")},
        {"P": [0, 0, 1, 0, 0, 0, 0], "Q": [1, 0, 0, 1, 0, 0, 0], "y": list("++−−−−−")},
        {"P": [0, 0, 1], "Q": [1, 0, 0], "y": list("++-")},
    ],
)
def test_a_small_table_reads_as_typed_with_no_notes(columns):
    source = read(typed(**columns))
    assert (content(source), source.notes) == (columns, ())


@pytest.mark.parametrize(
    ("text", "settings", "growing", "gain"),
    [
        (typed(x="1234??", y="AAAABB"), {}, {"algorithm": "cart"}, 0.4444),
        (typed(a=[*"ppqq", ""], y="AABBA"), {}, {"algorithm": "c45", "min_samples_leaf": 1}, 0.8),
        ("x,y,weight / a,yes,0.24 / a,no,0.01 / b,yes,0.25 / b,no,0.50", {"weight": "weight"}, {}, 0.2504),
        ("x,plus,minus / a,35,5 / b,15,25", {"class_counts": ["plus", "minus"]}, {}, 0.2054),
    ],
)
def test_gaps_and_counts_give_the_gain_worked_by_hand(text, settings, growing, gain):
    trace = grow_table(read(text, **settings).table, growing)
    assert trace.nodes[0].split.gain == pytest.approx(gain, abs=1e-4)


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_every_example_grows_a_tree_and_has_its_credit(example):
    source = open_table(example.id)
    assert (source.name, source.about, source.credit) == (example.title, example.about, example.credit)
    assert all("set aside" in note for note in source.notes)
    assert grow_table(source.table, example.settings).summary.train_score > 0.75


def test_the_first_example_has_one_bit_no_ties_and_uses_both_features():
    trace = grow_table(open_table(next(iter(EXAMPLES))).table, {})
    splits = [node.split for node in trace.nodes if node.split]
    assert (trace.nodes[0].impurity, list(trace.nodes[0].counts)) == (1, [5, 5])
    assert [(split.feature, split.threshold, split.tied_with) for split in splits] == [
        ("x", 6.5, ()),
        ("y", 5.5, ()),
        ("x", 2.5, ()),
    ]


def test_none_is_a_category_in_the_restaurant():
    assert set(content(open_table("restaurant"))["Pat"]) == {"None", "Some", "Full"}
