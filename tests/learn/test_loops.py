"""The loops that the last lesson shows make the engine's ensembles."""

import pytest
from oracles.listing_run import engine_nodes, listing_nodes
from studies import study_of

from treestep.app.learn.excerpts import LOOPS
from treestep.engine.table import Part
from treestep.engine.textbook.listing import lines_of, listing_of


def loops_after(trace):
    """The loops' names, after a tree's listing, and that tree's rows."""
    program = {"__name__": "__main__", "print": lambda _: None}
    exec(listing_of(trace).text + LOOPS, program)
    return program, program["read"](lines_of(trace, Part.TRAIN))


def predictions(ensemble):
    codes = ensemble.predict_codes(ensemble.table.features)
    return [ensemble.classes[int(code)] for code in codes] if ensemble.classes else codes


def test_bagging_grows_the_engines_trees_from_the_same_draws():
    ensemble = study_of("moons", ensemble="bagging", trees=4).whole
    program, rows = loops_after(study_of("moons", algorithm="cart", max_depth="none").trace)
    draws = (member.table.weights * (member.parts == Part.TRAIN) for member in ensemble.members)
    program["choices"] = lambda rows, k: [
        row for row, times in zip(rows, next(draws), strict=True) for _ in range(int(times))
    ][:k]
    team = program["bagging"](rows, 4)
    for (tree, _), member in zip(team, ensemble.members, strict=True):
        assert list(listing_nodes(tree)) == list(engine_nodes(member))
    assert [program["vote"](team, row) for row in rows] == predictions(ensemble)


@pytest.mark.parametrize("table", ["ten_points", "moons", "x,y\n1,A\n2,A\n5,B\n9,B\n"])
def test_adaboost_gives_the_engines_says_and_votes(table):
    ensemble = study_of(table, ensemble="adaboost", trees=6).whole
    program, rows = loops_after(ensemble.members[0])
    team = program["adaboost"](rows, 6)
    assert [say for _, say in team] == pytest.approx([share.weight for share in ensemble.contributions])
    assert [program["vote"](team, row) for row in rows] == predictions(ensemble)


def test_gradient_boosting_gives_the_engines_predictions():
    ensemble = study_of("sine", ensemble="gradient", trees=6, max_depth=2, learning_rate=0.3).whole
    program, rows = loops_after(study_of("sine", algorithm="cart", max_depth=2).trace)
    assert list(map(program["gradient_boosting"](rows, 6, 0.3), rows)) == pytest.approx(predictions(ensemble))
