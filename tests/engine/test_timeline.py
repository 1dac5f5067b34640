import numpy as np
import pytest

from treestep.app.store import open_table
from treestep.engine import SettingError, grow, grow_table
from treestep.engine.table import Part
from treestep.engine.trace import node_rows, sweep, write_choice

PRUNING = ["reduced_error", "cost_complexity", "pessimistic", "penalty"]


def example(name, **settings):
    return grow_table(open_table(name).table, settings)


def splits(trace):
    return [trace.nodes[step.node] for step in trace.steps if step.kind == "split"]


def test_a_node_is_looked_at_scored_and_decided():
    kinds = [step.kind for step in grow([[1, 5], [2, 6]], ["A", "B"]).steps]
    assert kinds == ["node", "candidate", "candidate", "split", "leaf", "leaf", "summary"]


def test_the_order_changes_the_steps_and_not_the_tree():
    depth, breadth, best = (example("auto_mpg", max_depth=3, order=o) for o in ("depth", "breadth", "best"))
    assert [node.depth for node in splits(depth)] == [0, 1, 2, 2, 1, 2, 2]
    assert [node.depth for node in splits(breadth)] == [0, 1, 1, 2, 2, 2, 2]
    assert depth.tree == breadth.tree == best.tree == best.tree_at(len(best.steps) - 1)


def test_a_leaf_limit_keeps_the_first_splits_of_best_first_order():
    whole, limited = example("auto_mpg", order="best"), example("auto_mpg", max_leaves=7)
    assert [node.split.question for node in splits(limited)] == [
        node.split.question for node in splits(whole)[:6]
    ]
    assert limited.summary.leaves == 7


def test_a_multiway_split_never_passes_the_leaf_limit():
    assert [node.stop for node in example("play_tennis", max_leaves=2).nodes] == ["leaf limit"]


@pytest.mark.parametrize("prune", PRUNING)
@pytest.mark.parametrize("algorithm", ["id3", "cart", "c45"])
def test_pruning_appends_and_final_root_leads_to_the_finished_tree(algorithm, prune):
    trace = example("penguins", algorithm=algorithm, prune=prune, holdout=0.2, max_depth=None)
    finished, waiting = [], [trace.final_root]
    while waiting:
        node = trace.nodes[waiting.pop()]
        finished.append(node)
        waiting.extend(reversed(node.children))
        assert bool(node.children) == bool(node.split) != bool(node.stop)
        assert node_rows(trace, node.id).weights.sum() == pytest.approx(node.samples)
        assert all(trace.nodes[child].parent == node.id for child in node.children)
    assert [node.samples for node in finished] == [trace.nodes[node].samples for node in trace.tree.nodes()]
    assert sum(node.samples for node in finished if node.stop) == pytest.approx(trace.nodes[0].samples)
    assert [node.id for node in trace.nodes] == list(range(len(trace.nodes)))
    assert trace.summary.train_score == pytest.approx(trace.score(Part.TRAIN))


def test_holdout_is_stratified_and_seeded():
    first, again, other = (example("iris", holdout=0.2, seed=seed) for seed in (1, 1, 2))
    assert first.nodes[0].counts == [40, 40, 40]
    assert (first.parts == again.parts).all()
    assert (first.parts != other.parts).any()


def test_reduced_error_sets_validation_rows_aside_and_keeps_the_test_rows_apart():
    plain, pruned = (example("iris", holdout=0.2, prune=prune) for prune in ("none", "reduced_error"))
    assert (plain.part_rows(Part.TEST) == pruned.part_rows(Part.TEST)).all()
    assert len(pruned.part_rows(Part.VALIDATION)) == 40
    assert "40 of the 120 training rows" in pruned.notes[0]
    assert example("iris", prune="reduced_error").summary.test_score is None


def test_alpha_walks_the_path():
    path = example("moons", prune="cost_complexity", alpha=0).pruning
    assert example("moons", prune="cost_complexity", alpha=0).summary.leaves == path.leaves
    for alpha, leaves in {link.alpha: link.leaves for link in path.path if link.alpha}.items():
        assert example("moons", prune="cost_complexity", alpha=alpha).summary.leaves == leaves


@pytest.mark.parametrize("algorithm", ["id3", "cart", "c45"])
def test_any_cut_can_be_chosen_by_hand(algorithm):
    trace = example("penguins", algorithm=algorithm, max_depth=2, prune="none")
    node = trace.nodes[0].children[0]
    for candidate in trace.nodes[node].candidates:
        cuts = sweep(trace, node, candidate.question.column)
        for position in {0, cuts.best, len(cuts) - 1}:
            choice = write_choice(trace, node, cuts.question(position))
            split = example("penguins", algorithm=algorithm, max_depth=2, forced=choice).nodes[node].split
            assert (split.question, split.by_hand) == (cuts.question(position), True)
            assert split.gain == pytest.approx(cuts.scores[position], abs=1e-9)


def test_the_algorithm_goes_on_below_a_choice():
    trace = example("play_tennis", forced=["root:best:Wind", "root.0:leaf"])
    strong, weak = (trace.nodes[child] for child in trace.nodes[0].children)
    assert (trace.nodes[0].split.feature, strong.stop, weak.split.by_hand) == (
        "Wind",
        "chosen by hand",
        False,
    )


def test_a_choice_overrules_the_depth_limit_and_takes_any_column_name():
    trace = grow(
        [[1], [2], [3]], list("ABB"), feature_names=["a:leaf\n[]"], max_depth=0, forced="root:2.5:a:leaf\n[]"
    )
    assert [node.samples for node in trace.nodes] == [3, 2, 1]


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ("top:leaf", "is not a choice"),
        ("root:best:Rain", "“Rain” is not one of the columns to split on"),
        ("root.7:leaf", "no such node"),
        ("root:2:outlook", "holds categories"),
        ('root:["foggy"]:outlook', "no category “foggy”"),
        ("root:nan:humidity", "needs a threshold"),
        ("root:500:humidity", "the same branch"),
        ("root.0:best:outlook", "offers no split"),
    ],
)
def test_a_choice_that_cannot_apply_says_why(choice, cause):
    with pytest.raises(SettingError, match=cause):
        example("weather_numeric", forced=choice)


def test_a_very_deep_tree_needs_no_recursion():
    trace = grow(np.arange(1100), np.arange(1100) % 2, max_depth=None, prune="penalty", leaf_penalty=0)
    assert trace.summary[:3] == (1100, 1099, 1)
