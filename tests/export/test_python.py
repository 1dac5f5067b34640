import ast
import random
import subprocess
import sys
from datetime import date, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest
from export.exporting import AWKWARD, LABELS_FILE, awkward_table, staircase
from oracles.seeded import seeded_case
from random_tables import random_trace
from studies import study_of
from table_text import read, values

from treestep.app.api.formats import ExportOptions, export
from treestep.app.export.python_code import tree_python
from treestep.app.tables import read_like, read_row
from treestep.engine import grow_table
from treestep.engine.table import Column


def function_of(trace):
    names = {}
    exec(compile(tree_python(trace), "tree.py", "exec"), names)
    return names["predict"]


def strange_columns(trace, draw, rows=60):
    """The table's own values shuffled, with gaps, new categories, and the very thresholds."""
    cuts = [node.split.threshold for node in trace.nodes if node.split and node.split.threshold is not None]
    columns = []
    for column in trace.table.features:
        known = column.categories
        odd = [np.nan, np.nan, *([len(known)] if known else draw.choices(cuts or [0.0], k=2))]
        cells = [draw.choice(odd if draw.random() < 0.3 else column.values) for _ in range(rows)]
        columns.append(Column(column.name, np.array(cells, float), known and (*known, "never seen")))
    return columns


def assert_agrees(trace, columns):
    predict = function_of(trace)
    names = [column.name for column in columns]
    rows = [dict(zip(names, row, strict=True)) for row in zip(*map(values, columns), strict=True)]
    assert [predict(row) for row in rows] == list(trace.predict(columns))


def test_the_function_predicts_as_the_tree_does_under_every_algorithm_and_pruning():
    traces = [*(grow_table(*seeded_case(seed)) for seed in range(250)), *map(random_trace, range(48))]
    for seed, trace in enumerate(traces):
        assert_agrees(trace, trace.table.features)
        assert_agrees(trace, strange_columns(trace, random.Random(seed)))
    splits = [node.split.question for trace in traces for node in trace.nodes if node.split]
    assert {question.kind for question in splits} == {"threshold", "missing", "categories", "subset"}
    assert any(question.groups and not question.groups[-1] for question in splits)
    assert len({(trace.settings.algorithm, trace.task) for trace in traces}) >= 5
    assert len({trace.settings.prune for trace in traces}) == 5


@pytest.mark.parametrize("settings", [{}, {"algorithm": "cart"}, {"algorithm": "c45"}])
def test_the_flat_form_predicts_the_same(settings, monkeypatch):
    monkeypatch.setattr("treestep.app.export.python_code._MOST_NESTED", 0)
    for trace in (study_of("penguins", **settings).trace, *map(random_trace, range(12))):
        assert_agrees(trace, strange_columns(trace, random.Random(1), 200))


def test_a_tree_deeper_than_pythons_indentation_and_recursion_limits_runs():
    trace = study_of(staircase(1100), max_depth="none").trace
    assert trace.summary.depth > 1000
    assert_agrees(trace, strange_columns(trace, random.Random(0), 300))


def test_a_split_with_thousands_of_branches_runs():
    table = "kind,class / " + " / ".join(f"k{at},{'abc'[at % 3]}" for at in range(3000))
    trace = study_of(table, categorical="kind").trace
    assert trace.summary.leaves == 3000
    assert_agrees(trace, strange_columns(trace, random.Random(0)))


def test_a_value_on_the_threshold_goes_left():
    predict = function_of(study_of("x,y / " + " / ".join(f"{x},{'NY'[x > 4]}" for x in range(10))).trace)
    assert [predict({"x": x}) for x in (4.5, 4.500001, "4.5")] == ["N", "Y", "N"]


def test_dates_are_taken_as_dates_or_as_text():
    study = study_of("when,class / 2024-01-01,a / 2024-01-02,a / 2024-01-05,b / 2024-02-01,b / ,a")
    predict = function_of(study.trace)
    for text in ("2024-01-03", "2024-01-03 12:00", "2024-01-03T12:00:01", "2024-01-03T13:00+02:00", ""):
        assert (
            predict({"when": text}) == study.trace.predict(read_row(study.source, {"when": text}).features)[0]
        )
    late = datetime(2024, 1, 3, 11, tzinfo=timezone(timedelta(hours=-2)))
    given = [date(2024, 1, 3), late, pd.Timestamp("2024-01-04"), pd.NaT, None]
    assert [predict({"when": value}) for value in given] == ["a", "b", "b", "a", "a"]


def test_a_frames_rows_are_read_as_the_table_was():
    study = study_of("size,class / 1,a / 1,a / 2,b / 2,b / None,c / None,c / ,d / ,d", categorical="size")
    predict = function_of(study.trace)
    given = [1, 2.0, "None", None, float("nan"), pd.NA, " ", "?"]
    assert [predict(pd.Series({"size": value}, dtype=object)) for value in given] == list("abcddddd")
    with pytest.raises(KeyError, match="size"):
        predict({"Size": 1})


def test_capitals_count_only_where_they_do_for_the_reader():
    study = study_of("kind,class / AA,a / Aa,b / No,c / Rain,d / Snow,e / Snow,e", target="class")
    given = ["AA", "aa", "NO", "rain", "Hail"]
    wanted = [study.trace.predict(read_row(study.source, {"kind": text}).features)[0] for text in given]
    assert [function_of(study.trace)({"kind": text}) for text in given] == wanted == list("aecde")


@pytest.mark.parametrize("algorithm", ["id3", "c45"])
@pytest.mark.parametrize("table", [LABELS_FILE, awkward_table()])
def test_names_and_labels_stay_text(table, algorithm):
    trace = study_of(table, algorithm=algorithm, prune="none", min_samples_leaf=1).trace
    assert trace.summary.leaves > 1
    assert_agrees(trace, trace.table.features)
    called = {ast.unparse(n.func) for n in ast.walk(ast.parse(tree_python(trace))) if isinstance(n, ast.Call)}
    assert "exit" not in called


def test_any_column_name_makes_a_variable_of_its_own():
    names = ["class", "row", "number", "1", "a b", "a-b", "ﬁ", "fi", "__debug__", "None", "?!", AWKWARD[0]]
    rows = [
        [*("1" if at == one else "0" for at in range(len(names))), f"c{one}"] for one in range(len(names) + 1)
    ]
    table = "\n".join(",".join(row) for row in [[*names, "goal"], *rows]).encode()
    trace = study_of(table, target="goal", max_depth="none", header=1).trace
    assert trace.summary.leaves == len(rows)
    assert_agrees(trace, trace.table.features)


def test_the_function_takes_initials_and_empty_tick_boxes_as_the_reader_does():
    predict = function_of(study_of("Wind,Done,y\nYes,x,A\nY,,B\nNo,x,C\nN,,C\nYes,X,A").trace)
    rows = [("Y", "X"), ("yes", ""), ("n", "x")]
    assert [predict({"Wind": wind, "Done": done}) for wind, done in rows] == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("known", "later", "meant"),
    [
        ("Yes|No", "Y|n|TRUE|0|Yes.|Ｎｏ|None|Nope", "Yes|No|Yes|No|Yes|No|None|Nope"),
        ("Absent|B|Aa", "A|b|ABSENT|aa", "A|b|Absent|aa"),
        ("Part-time|<=50K|-", "part time|≤ 50K|<=50K.|−", "Part-time|<=50K|<=50K|-"),
        ("M|F", "m|Female|Mixed", "M|F|Mixed"),
        ("Null|grün|1|1.1", "NULL|gru\u0308n|1.0|1.10", "|grün|1|1.10"),
        ("x|", "X||?", "x|(blank)|"),
    ],
)
def test_the_function_and_a_second_file_take_each_spelling_for_the_same_label(known, later, meant):
    lines = [f"{label},c{at}" for at, label in enumerate(known.split("|"))]
    source, names = read(" / ".join(["v,y", *lines * 2]), categorical="v"), {}
    exec(tree_python(grow_table(source.table, {})), names)
    cells, expected = later.split("|"), [label or None for label in meant.split("|")]
    second = "\n".join(["v,other", *(f"{cell},1" for cell in cells)]).encode()
    assert values(read_like(source, second, "more.csv").features[0]) == expected
    assert [names["category"]({"v": cell}, "v") for cell in cells] == expected


@pytest.mark.parametrize("cell", ["#DIV/0!", "#n/a", "N.A.", "??", "\\N", "Err:502", "NULL"])
def test_the_function_takes_as_missing_what_the_reader_does(cell):
    source, names = read("v,x,y / a,1,p / b,1,q / a,2,r / b,2,r"), {}
    exec(tree_python(grow_table(source.table, {})), names)
    assert values(read(f"v,y / a,p / b,q / {cell},p").table.features[0])[2] is None
    assert (names["category"]({"v": cell}, "v"), names["number"]({"x": cell}, "x")) == (None, None)


def readers_of(cells, **reading):
    """The table of these cells, and the names in the file of a tree that tells them all apart."""
    lines = [f"{cell}\tc{at}" for at, cell in enumerate(cells)]
    table = "\n".join(["v\ty", *lines * 2]).encode()
    study = study_of(table, target="y", separator="tab", max_depth="none", **reading)
    names = {}
    exec(export(study, "python", ExportOptions()), names)
    return study, names


@pytest.mark.parametrize(
    "cells",
    [
        "$55,000|$1,250,000.50|$900|($3.50)|-$20|$ 7",
        "21%|5 %|0.5%|100%",
        "45%|0.07|60%|0.5",
        "85K|900|1.2K|120K",
        "1.234,5|2,5|1.500|7",
        "1 234|1'500|12,34,567|3.50-|−4|１２",
        "7:30|9:15 pm|12:00 am|1:02:03",
        "7/10|4/10|9/10",
        "5'11\"|6 ft 1|5'2",
        "7½|1 1/4|3|about 6|~8",
        "12 kg|3kg|4.5 kg|-|unknown",
        "1|2|3|4.5|5|6|7|8|oops|inf",
        "25/12/2024|01/02/2024|3 Mar 2024|45306",
        "12/25/2024|01/02/2024|March 5, 2024 1:30 PM|2024-04",
        "01/02/2024|03/04/2024|02/03/2024",
        "Yes|YES|y|No|n.|“No”|Y\u200bes",
    ],
)
@pytest.mark.filterwarnings("ignore:.*could not be read")
def test_the_function_reads_the_cells_of_its_own_table(cells):
    cells = cells.split("|")
    study, names = readers_of(cells)
    [column] = study.trace.table.features
    assert (column.categories is None) == ("Yes" not in cells)
    predicted = [names["predict"]({"v": cell}) for cell in cells * 2]
    assert predicted == list(study.trace.predict([column]))
    call = ast.parse(export(study, "python", ExportOptions())).body
    [reading] = [node.body[0].value for node in call if getattr(node, "name", "") == "predict"]
    read_as = [eval(ast.unparse(reading), names, {"row": {"v": cell}}) for cell in cells * 2]
    assert read_as == (column.values.tolist() if column.dates else values(column))


def test_numbers_are_taken_as_they_are_whatever_the_tables_decimal_mark():
    _, names = readers_of(["1,5", "2.000", "3.000,5"])
    given = [1.234, np.float32(1.25), "1.234", "1,234", 3000]
    assert [names["predict"]({"v": value}) for value in given] == ["c0", "c0", "c1", "c0", "c2"]


def test_a_cell_that_cannot_be_read_is_missing_with_a_warning_and_an_unclear_date_is_refused():
    _, names = readers_of(["1", "2", "3"])
    with pytest.warns(UserWarning, match="In 'v', 'lots' could not be read"):
        assert names["predict"]({"v": "lots"}) == names["predict"]({"v": None})
    _, names = readers_of(["2024-01-01", "2024-06-01"])
    assert [names["predict"]({"v": text}) for text in ("12/25/2024", "25/01/2024")] == ["c1", "c0"]
    with pytest.raises(ValueError, match="day or the month"):
        names["predict"]({"v": "01/06/2024"})


def test_the_file_needs_only_the_standard_library_and_defines_each_name_once():
    table = "n,when,kind,y / $1,2024-01-01,a,p / $2,2024-01-01,a,q / $1,2024-02-01,a,r / $1,2024-01-01,b,s"
    code = export(study_of(table, target="y"), "python", ExportOptions()).decode()
    top = ast.parse(code).body
    defined = [node.name for node in top if hasattr(node, "name")]
    defined += [node.targets[0].id for node in top if isinstance(node, ast.Assign)]
    assert {"number", "days", "category"} <= set(defined)
    assert len(set(defined)) == len(defined)
    call = "print(predict({'n': '$2', 'when': '1 Jan 2024', 'kind': 'a'}))"
    alone = [sys.executable, "-I", "-S", "-"]
    assert subprocess.check_output(alone, input=code + call, encoding="utf-8") == "q\n"
