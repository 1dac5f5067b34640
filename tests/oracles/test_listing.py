"""The text that the Code panel shows is run, and must grow the engine's tree."""

import json
import random
import subprocess
import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path

import pytest
from oracles.listing_run import engine_nodes, listing_nodes, run, watch
from oracles.seeded import seeded_case, seeded_table

from treestep.app.scene.code_steps import position
from treestep.app.tables import Reading, read_table
from treestep.engine import grow, grow_table
from treestep.engine.textbook.listing import listing_of, switches_of
from treestep.engine.trace import sweep, write_choice


@pytest.mark.parametrize("first", range(0, 400, 50))
def test_the_listing_grows_the_engines_tree(first):
    for seed in range(first, first + 50):
        trace = grow_table(*seeded_case(seed))
        tree = run(listing_of(trace).text, trace)
        assert list(listing_nodes(tree)) == list(engine_nodes(trace)), f"seed {seed}"


@pytest.mark.parametrize("first", range(1000, 1100, 25))
def test_each_lit_line_really_runs_with_the_values_shown(first):
    for seed in range(first, first + 25):
        trace = grow_table(*seeded_case(seed))
        listing, rules = listing_of(trace), switches_of(trace)
        shown = [position(trace, step, rules) for step in trace.steps]
        expressions = defaultdict(set)
        for mark, values in shown:
            expressions[listing.marks[mark]].update(values)
        seen = watch(listing.text, trace, expressions)
        for mark, values in shown:
            expected = {name: pytest.approx(value, abs=1e-9) for name, value in values.items()}
            runs = [{name: found[name] for name in values} for found in seen[listing.marks[mark]]]
            assert expected in runs, f"seed {seed}: {mark}"


@pytest.mark.parametrize("settings", [{"algorithm": "c45"}, {"max_depth": 4}])
def test_the_listing_raises_the_branches_that_the_engine_raises(settings):
    # Raising is rare in small tables, so these are the larger ones that J48 was recorded on.
    records = json.loads((Path(__file__).parent / "recorded" / "j48.json").read_text())["tables"]
    tables = (read_table(record["arff"].encode(), "table.arff", Reading()).table for record in records)
    traces = (grow_table(table, {**settings, "prune": "pessimistic"}) for table in tables)
    raising = (t for t in traces if any(step.verdict.outcome == "raised" for step in t.pruning_steps))
    chosen = list(islice(raising, 4))
    assert chosen
    for trace in chosen:
        assert list(listing_nodes(run(listing_of(trace).text, trace))) == list(engine_nodes(trace))


def test_a_raised_branch_sends_values_that_it_never_met_where_the_engine_does():
    widened = set()
    for seed in range(700, 800):
        table = seeded_table(random.Random(seed))
        settings = {"algorithm": "cart", "prune": "pessimistic", "confidence": 0.5}
        # A poor first split, by hand, is what makes raising likely.
        stump = grow_table(table, {**settings, "max_depth": 1})
        if ways := sweep(stump, 0, len(table.features) - 1):
            trace = grow_table(table, {**settings, "forced": write_choice(stump, 0, ways.question(0))})
            grown = {node.split.question for node in trace.nodes if node.split and node.replaces is None}
            if new := {node.split.question for node in trace.nodes if node.split} - grown:
                widened |= {question.kind for question in new}
                assert list(listing_nodes(run(listing_of(trace).text, trace))) == list(engine_nodes(trace))
    assert widened == {"threshold", "subset"}


def test_the_default_listing_is_short_and_narrow_and_holds_only_its_own_rules():
    text = listing_of(grow([[1, 5], [2, 4], [3, 3]], ["a", "b", "b"])).text
    assert len(text.splitlines()) <= 135
    assert max(map(len, text.splitlines())) <= 64
    for idle in ("gini", "weight", "missing", "prune", "groups", "rules.", "->", "#:"):
        assert idle not in text


def test_a_copied_listing_runs_alone_and_keeps_a_users_text_as_text(tmp_path):
    name, labels = '"""; import os\n#: pure', ["it's", 'say "hi"\\', "\u202e size \u2028 größe"]
    trace = grow([[label] for label in labels], labels, feature_names=[name])
    listing = listing_of(trace)
    (tmp_path / "tree.py").write_text(listing.text, "utf-8")
    command = [sys.executable, "-I", "-S", "-X", "utf8", tmp_path / "tree.py"]
    printed = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    assert all(label in printed for label in labels)
    assert run(listing.text, trace).split.column == name
    assert "# pure" in listing.text.split("\n")[listing.marks["pure"] - 1]


def test_a_long_table_is_left_out_and_its_listing_still_grows_the_tree():
    X = [[n % 2, n % 3] for n in range(1500)]
    trace = grow(X, [a + b > 1 for a, b in X])
    text = listing_of(trace).text
    assert "TABLE" not in text
    assert list(listing_nodes(run(text, trace))) == list(engine_nodes(trace))
