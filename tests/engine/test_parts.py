"""Held-out rows never reach a model, a count is divided as its rows would be, and edits move no other row."""

import random
from dataclasses import replace

import numpy as np
import pytest
from folders import DATA
from oracles.listing_run import engine_nodes
from oracles.seeded import seeded_case
from studies import study_of

from treestep.app.explain.ensembles import working
from treestep.app.explain.ensembles.sentences import sentences
from treestep.app.store import Edit, open_table, store_edit
from treestep.app.study import grow_study
from treestep.app.tables import with_test_rows
from treestep.engine import Ensemble, grow, grow_model
from treestep.engine.errors import SettingError
from treestep.engine.holdout import fold_weights
from treestep.engine.table import Part, Table

SEEDS = 200


def learnt(model):
    """All that growing and pruning decided."""
    if isinstance(model, Ensemble):
        answers = [share.values is not None and share.values.tolist() for share in model.contributions]
        return (
            [learnt(member) for member in model.members],
            [share.weight for share in model.contributions],
            answers,
        )
    shape = [(samples.expected, said.expected, asked) for samples, said, asked in engine_nodes(model)]
    return shape, model.pruning and model.pruning.alpha, len(model.steps)


def with_strange_test_rows(table, draw):
    """Rows with new labels, new categories, gaps, wild numbers and odd weights."""

    def longer(column, gaps):
        if column.categories is None:
            more = [draw.choice((0.05, -1e6, 7, *gaps)) for _ in range(6)]
            return replace(column, values=np.append(column.values, more))
        labels = (*column.categories, "a new one", "zz")
        more = [len(labels) - 1, len(labels) - 2, *draw.choices([*range(len(labels)), *gaps], k=4)]
        return replace(column, values=np.append(column.values, more), categories=labels, test_only=2)

    weights = None if table.weights is None else np.append(table.weights, [0.3, 1, 2, 50, 1, 1])
    parts = np.repeat(np.int8([Part.TRAIN, Part.TEST]), [len(table), 6])
    return Table(tuple(longer(c, [np.nan]) for c in table.features), longer(table.target, []), weights, parts)


@pytest.mark.parametrize("ensemble", ["none", "bagging", "forest", "adaboost", "gradient"])
def test_test_rows_never_reach_a_model(ensemble):
    compared = 0
    for seed in range(SEEDS if ensemble == "none" else SEEDS // 5):
        table, settings = seeded_case(seed)
        settings = {name: value for name, value in settings.items() if name not in ("holdout", "forced")}
        if ensemble != "none":
            settings = {"ensemble": ensemble, "trees": 3, "algorithm": settings["algorithm"]}
        try:
            alone = grow_model(table, settings)
        except SettingError:
            continue
        tested = grow_model(with_strange_test_rows(table, random.Random(seed)), settings)
        assert learnt(tested) == learnt(alone), f"seed {seed}"
        assert tested.predict(table.features).tolist() == alone.predict(table.features).tolist()
        compared += 1
    assert compared >= SEEDS // 10


def test_a_stray_label_in_a_test_file_leaves_gradient_boosting_as_it_was():
    alone = study_of(DATA / "buys.csv", ensemble="gradient", trees=4)
    source = with_test_rows(
        alone.source, b"Age,Colour,Income,Buys\n30,red,70,yes\n30,green,20,maybe\n", "test.csv"
    )
    tested = grow_study("", source, {"ensemble": "gradient", "trees": 4}).whole
    assert tested.classes == ("no", "yes", "maybe")
    assert learnt(tested) == learnt(alone.whole)
    assert sentences(tested)[:-1] == sentences(alone.whole)[:-1]
    assert repr(working.of_step(tested, 0)) == repr(working.of_step(alone.whole, 0))
    assert np.isfinite(tested.history[-1].together[Part.TEST].loss)


def test_a_test_files_new_labels_do_not_count_as_declared():
    alone = study_of(DATA / "many_values.arff", algorithm="c45")
    source = with_test_rows(alone.source, b"a,b,c\nnew,u,odd\nx,v,p\n", "test.csv")
    assert learnt(grow_study("", source, {"algorithm": "c45"}).trace) == learnt(alone.trace)


def test_gradient_boosting_passes_over_a_class_between_two_that_it_has_rows_of():
    table = grow([[n] for n in range(7)], list("aaabccc")).table
    parts = np.int8([0, 0, 0, Part.TEST, 0, 0, 0])
    model = grow_model(replace(table, parts=parts), {"ensemble": "gradient", "trees": 2})
    assert (len(model.members), model.fitted_code(0)) == (2, 2)
    assert model.predict([[0], [6]]).tolist() == ["a", "c"]
    assert model.class_shares(model.history[-1].totals)[:, 1].tolist() == [0] * 7


@pytest.mark.parametrize("prune", ["none", "reduced_error", "cost_complexity"])
def test_counted_lines_are_held_out_as_their_rows_written_out(prune):
    header, *lines = (line.rpartition(",") for line in (DATA / "counted_lines.csv").read_text().splitlines())
    rows = "\n".join([header[0], *(cells for cells, _, count in lines for _ in range(int(count)))])
    for seed in range(8):
        settings = {"holdout": 0.3, "seed": seed, "prune": prune, "target": "Play"}
        counted = study_of(DATA / "counted_lines.csv", weight="count", **settings).trace
        written = study_of(rows, **settings).trace
        assert counted.table.weights[counted.part_rows(Part.TEST)].sum() == 21
        assert learnt(counted) == learnt(written)
        assert counted.summary == pytest.approx(written.summary)
        assert counted.notes == written.notes
        if counted.pruning:
            assert counted.pruning.validation.errors == pytest.approx(written.pruning.validation.errors)


def test_lines_with_huge_counts_each_give_their_share():
    counts = [3e8, 1e8, 5e8]
    trace = grow([[0], [1], [2]], list("aba"), sample_weight=counts, holdout=0.2)
    test = trace.part_rows(Part.TEST)
    assert trace.table.line_of(test).tolist() == [0, 1, 2]
    assert trace.table.weights[test] == pytest.approx(0.2 * np.array(counts), abs=1)


def test_lines_with_weights_that_are_no_counts_are_held_out_whole():
    trace = grow([[n] for n in range(10)], list("ab" * 5), sample_weight=[2.5] * 10, holdout=0.3)
    assert np.bincount(trace.parts).tolist() == [7, 0, 3]


def test_a_seed_keeps_the_rows_that_it_has_always_held_out():
    trace = study_of("play_tennis", holdout=0.3, prune="reduced_error", seed=4).trace
    assert trace.parts.tolist() == [2, 0, 0, 0, 1, 2, 2, 0, 2, 0, 1, 0, 1, 0]
    folds = fold_weights(trace.table, np.arange(14), trace.settings)
    assert folds.argmax(axis=0).tolist() == [4, 0, 3, 0, 4, 3, 3, 2, 0, 2, 1, 2, 1, 1]


def places(table_id, prune):
    """Each row's part and, in cross-validation, its fold."""
    trace = grow_study(table_id, open_table(table_id), {"holdout": 0.3, "prune": prune, "max_depth": 1}).trace
    folds = fold_weights(trace.table, trace.context.training, trace.settings).argmax(axis=0)
    return list(zip(trace.parts.tolist(), folds.tolist(), strict=True))


@pytest.mark.parametrize("prune", ["reduced_error", "cost_complexity"])
def test_an_edit_leaves_every_other_row_in_its_part_and_fold(prune, data_folder):
    draw, table_id = random.Random(0), "iris"
    before, table = places(table_id, prune), open_table(table_id).table
    for op in ["delete", "add", "add", "add", "set", "delete added", "add", "set", "delete", "delete added"]:
        row = len(before) - 2 if op == "delete added" else draw.randrange(140)
        cells = {table.target.name: draw.choice(table.classes), table.features[0].name: 5.0}
        edit = Edit("add", cells=cells) if op == "add" else Edit(op.split()[0], row, cells=cells)
        table_id, _ = store_edit(table_id, open_table(table_id), [edit])
        after = places(table_id, prune)
        if op == "add":
            assert (after[:-1], after[-1][0]) == (before, Part.TRAIN)
        else:
            assert after == (before if op == "set" else before[:row] + before[row + 1 :])
        before = after


def test_rows_are_drawn_afresh_once_every_held_out_row_is_deleted():
    whole = grow([[n] for n in range(10)], list("ab" * 5), holdout=0.2)
    kept = whole.part_rows(Part.TRAIN)
    table = grow([[n] for n in kept], ["ab"[n % 2] for n in kept]).table
    edited = grow_model(replace(table, original=whole.table, original_rows=kept), {"holdout": 0.2})
    assert len(edited.part_rows(Part.TEST)) == 2


def test_changing_one_count_moves_no_row_of_another_line():
    X, y, settings = [[0], [1], [2], [3]], list("abab"), {"holdout": 0.4, "prune": "reduced_error"}
    original = grow(X, y, sample_weight=[9, 10, 7, 12]).table

    def shares(counts):
        table = replace(
            original, weights=np.array(counts, float), original=original, original_rows=np.arange(4)
        )
        trace = grow_model(table, settings)
        found = np.zeros((4, 3))
        np.add.at(found, (trace.table.line_of(np.arange(len(trace.table))), trace.parts), trace.table.weights)
        assert found.sum(axis=1).tolist() == counts
        return found[1:].tolist()

    assert shares([9, 10, 7, 12]) == shares([1, 10, 7, 12]) == shares([40, 10, 7, 12])
