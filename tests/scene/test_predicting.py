import csv
import io
import json
import re

import numpy as np
import pytest
from explain.telling import random_table
from folders import DATA
from studies import study_of

from treestep.app.core.text import plain
from treestep.app.explain import names
from treestep.app.explain.rules import RuleWriter
from treestep.app.scene.predicting import predict
from treestep.engine.table import Column

STEP = "x,y\n" + "".join(f"{x},{'NY'[x > 4]}\n" for x in range(10))
PQ = "a,y\np,A\np,A\np,A\nq,B\nq,B\n"


def told(grown, row, step=None):
    reply = predict(grown, json.dumps(row), step)
    return reply["prediction"], " ".join(plain(each["text"]) for each in (reply, *reply["turns"]))


def rule_texts(grown):
    trace = grown.trace
    return [plain(rule.text(trace.table.target.name)) for rule in RuleWriter(trace).rules(trace.tree)]


def holds(condition, cells):
    """Reads a condition as a person would, from its words alone."""
    condition = condition.replace("−", "-")
    if match := re.fullmatch(r"(\w) (=|is not) (.+)", condition):
        return (cells[match[1]] in re.split(", | or ", match[3])) == (match[2] == "=")
    cell = cells[re.search(r"\b[a-d]\b", condition)[0]]
    if cell == "missing" or " is " in condition:
        return (cell == "missing") == condition.endswith("missing")
    comparison = condition.removesuffix(" or missing").replace("≤", "<=")
    return eval(re.sub(r"\b[a-d]\b", cell.replace("−", "-"), comparison))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"algorithm": "cart", "max_depth": 7},
        {"algorithm": "c45"},
        {"prune": "pessimistic"},
        {"prune": "reduced_error", "branches": "binary"},
    ],
)
def test_at_every_step_one_rule_fits_each_row_and_agrees_with_predict(seed, settings):
    classes = 0 if seed == 3 and not {"c45", "pessimistic"} & set(settings.values()) else 3
    trace = study_of(
        random_table(seed, classes=classes, values=(4, 14)[seed % 2]), {"categorical": ["c"]}, **settings
    ).trace
    random, book = np.random.default_rng(seed), RuleWriter(trace)
    # New mixtures of the table's values. C4.5 shares a row with a gap among several rules.
    pools = [
        c.values[~np.isnan(c.values)] if trace.algorithm.shares_missing else c.values
        for c in trace.table.features
    ]
    columns = [
        Column(c.name, random.choice(pool, 25), c.categories)
        for c, pool in zip(trace.table.features, pools, strict=True)
    ]
    rows = [{c.name: names.value(c, float(c.values[row])) for c in columns} for row in range(25)]
    shapes = [at for at, step in enumerate(trace.steps) if step.kind == "split" or step.made]
    for index in [0, *shapes[::3], len(trace.steps) - 1]:
        tree = trace.tree_at(index)
        rules = list(book.rules(tree))
        for cells, value in zip(rows, trace.predict_codes(columns, tree), strict=True):
            [rule] = [rule for rule in rules if all(holds(test, cells) for test in rule.conditions)]
            if classes:
                assert rule.prediction == trace.classes[int(value)]
            else:
                assert float(rule.prediction.replace("−", "-")) == pytest.approx(value, abs=1e-3)


def test_a_category_with_no_branch_gets_a_rule_after_those_that_have_one():
    rows = "1,p,A\n1,p,A\n1,q,B\n" + "".join(f"5,{value},C\n" for value in "ppqqrr")
    assert rule_texts(study_of(f"x,a,y\n{rows}", algorithm="cart"))[:3] == [
        "If x ≤ 3 and a = p then y = A: 2 rows (22.2%), 100% right",
        "If x ≤ 3 and a = q then y = B: 1 row (11.1%), 100% right",
        "If x ≤ 3 and a = r then y = A: no rows",
    ]


def test_rules_merge_the_conditions_on_a_column():
    assert rule_texts(study_of("x,y\n1,A\n2,A\n2,A\n3,B\n4,B\n6,A\n")) == [
        "If x ≤ 2.5 then y = A: 3 rows (50%), 100% right",
        "If 2.5 < x ≤ 5 then y = B: 2 rows (33.3%), 100% right",
        "If x > 5 then y = A: 1 row (16.7%), 100% right",
    ]
    assert rule_texts(study_of("x,y\n1,Yes\n1,No\n")) == ["Always y = No: 2 rows (100%), 50% right"]


@pytest.mark.parametrize(
    ("table", "settings", "row", "prediction", "words"),
    [
        (STEP, {}, {"x": 4.5}, "N", "Is x ≤ 4.5? It is 4.5: yes, go left."),
        ("x,y\n42.3,A\n42.4,B\n", {}, {"x": "42.35"}, "A", "Is x ≤ 42.35?"),
        (PQ, {}, {"a": "r"}, "A", "a is r, which is unseen at this node"),
        (STEP, {}, {}, "Y", "Go right: the branches are equal, and a tie goes right."),
        ("x,y\n1,A\n2,A\n5,B\n7,B\n?,A\n", {}, {"x": None}, "A", "as the training rows with no value did"),
        (PQ, {"algorithm": "c45"}, {"a": "?"}, "A", "the 2 leaves vote 60% A and 40% B"),
        (
            "restaurant",
            {},
            {"Pat": "Full", "Hun": "Yes", "Type": "French"},
            "No",
            "No training row came this way",
        ),
        (
            "day,y\n2024-01-01,A\n2024-01-02,A\n2024-01-06,B\n",
            {},
            {"day": "2024-01-05"},
            "B",
            "It is 2024-01-05: no",
        ),
        ("x,y\n0.1234561234,A\n0.3234561234,B\n", {}, {"x": 0.223458}, "B", "Is x ≤ 0.2234561234?"),
        ("x,y\n1,1.5\n2,2.5\n3,5\n", {"max_depth": 1}, {"x": 0}, 2.0, "2 rows with a mean of 2"),
    ],
    ids=lambda value: value[:16] if isinstance(value, str) else "",
)
def test_a_rows_way_is_explained(table, settings, row, prediction, words):
    answer, text = told(study_of(table, **settings), row)
    assert answer == prediction
    assert words in text


def test_a_row_goes_only_as_far_as_the_tree_has_grown():
    grown, row = study_of("play_tennis"), {"Outlook": "Sunny", "Humidity": "High"}
    assert told(grown, row, 1) == (
        "Yes",
        "Predicts Yes This node is not decided yet, and has 5 No and 9 Yes, so it says Yes.",
    )
    assert told(grown, row)[0] == "No"
    # Step 6 makes the Overcast branch, and step 7 finds it pure.
    assert "not decided yet" in told(grown, {"Outlook": "Overcast"}, 6)[1]
    assert "The leaf has 4 Yes" in told(grown, {"Outlook": "Overcast"}, 7)[1]


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"row": "["}, "JSON object"),
        ({"row": '{"x": [1]}'}, "JSON object"),
        ({"row": '{"z": 1}'}, "z"),
        ({"row": '{"x": "tall"}'}, "takes a number"),
        ({"row": "{}", "step": 0}, "no step 0"),
    ],
)
def test_a_bad_row_is_refused_with_the_cause(client, params, cause):
    response = client.get("/api/predict", params={"table": "ten_points", **params})
    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_predict_matches_columns_by_name_and_keeps_the_rows_as_typed(cli, tmp_path):
    (tmp_path / "rows.csv").write_text(
        "Wind;id;Humidity;Outlook;Temperature\nstrong;007;High;Rain;Mild\nWeak;=2+2;;Fog;Hot\n"
    )
    run = cli("predict", DATA / "play_tennis.csv", tmp_path / "rows.csv")
    assert list(csv.reader(io.StringIO(run.out))) == [
        ["Wind", "id", "Humidity", "Outlook", "Temperature", "prediction"],
        ["strong", "007", "High", "Rain", "Mild", "No"],
        ["Weak", "'=2+2", "", "Fog", "Hot", "Yes"],
    ]
    assert "Fog" in run.err


def test_predict_names_a_column_that_the_rows_lack(cli, tmp_path):
    (tmp_path / "rows.csv").write_text("x,z\n1,2\n")
    run = cli("predict", "ten_points", tmp_path / "rows.csv")
    assert run.code != 0
    assert "“y”" in run.err
    assert run.out == ""
