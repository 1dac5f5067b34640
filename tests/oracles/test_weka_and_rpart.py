"""Answers that scripts/record_oracles.py recorded from Weka's J48 and R's rpart."""

import csv
import json
from pathlib import Path

import pytest
from oracles.j48_text import first_mismatch, settings_for

from treestep.app.tables import Reading, read_table
from treestep.engine import grow, grow_table


def recorded(oracle):
    tables = json.loads((Path(__file__).parent / "recorded" / f"{oracle}.json").read_text())["tables"]
    return [pytest.param(table, id=f"seed{table['seed']}") for table in tables]


@pytest.mark.parametrize("record", recorded("j48"))
def test_c45_has_j48s_tree_and_leaf_weights_pruned_and_unpruned(record):
    table = read_table(record["arff"].encode(), "table.arff", Reading()).table
    for options, printed in record["trees"].items():
        trace = grow_table(table, settings_for(options.split()))
        assert first_mismatch(trace, printed.splitlines()) is None, options


def test_the_recorded_j48_trees_exercise_every_kind_of_verdict():
    verdicts = set()
    for record in (param.values[0] for param in recorded("j48")):
        table = read_table(record["arff"].encode(), "table.arff", Reading()).table
        steps = grow_table(table, {"algorithm": "c45"}).steps
        verdicts |= {step.verdict[:2] for step in steps if step.verdict}
    assert verdicts == {
        ("collapse", "pruned"),
        *(("pessimistic", end) for end in ("kept", "pruned", "raised")),
    }


@pytest.mark.parametrize("record", recorded("rpart"))
def test_every_columns_best_subset_has_rparts_gain_at_each_of_its_nodes(record):
    header, *lines = csv.reader(record["csv"].splitlines())
    numeric = record["criterion"] == "squared_error"
    settings = {"algorithm": "cart", "criterion": record["criterion"], "max_depth": 1}
    if record["criterion"] == "entropy":
        settings["log_base"] = "e"
    for rows, gains in record["gains"].items():
        here = [lines[int(row)] for row in rows.split()]
        y = [float(line[-1]) if numeric else line[-1] for line in here]
        task = "regression" if numeric else "classification"
        root = grow([line[:-1] for line in here], y, feature_names=header[:-1], task=task, **settings).nodes[
            0
        ]
        # rpart lists only the columns that gain something.
        ours = {candidate.feature: candidate.gain for candidate in root.candidates if candidate.gain > 0}
        assert ours == pytest.approx({name: gain for name, gain in gains.items() if gain > 1e-12})
