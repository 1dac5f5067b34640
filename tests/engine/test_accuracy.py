import numpy as np
import pytest
from random_tables import random_trace
from sklearn.metrics import confusion_matrix
from sklearn.tree import DecisionTreeClassifier

from treestep.engine import grow
from treestep.engine.accuracy import confusion, importance, stages
from treestep.engine.table import Part


@pytest.mark.parametrize("seed", range(36))
def test_each_stage_equals_scoring_that_tree_from_scratch(seed):
    trace = random_trace(seed)
    predicted = np.full(len(trace.table), np.nan)
    for stage in stages(trace):
        tree = trace.tree_at(stage.step)
        predicted[stage.rows] = stage.after
        assert predicted.tolist() == trace.predict_codes(trace.table.features, tree).tolist()
        assert stage.leaves == len(tree.leaves())
        assert [stage.scores.get(part) for part in Part] == pytest.approx(
            [trace.score(p, tree) for p in Part]
        )
        assert stage.drops / (stage.drops.sum() or 1) == pytest.approx(importance(trace, tree))
    assert stage.leaves == trace.summary.leaves


def test_the_random_trees_include_raised_branches():
    steps = [step for seed in range(36) for step in random_trace(seed).pruning_steps]
    assert any(step.verdict.outcome == "raised" for step in steps)


def test_importance_and_confusion_equal_scikit_learns():
    random = np.random.default_rng(0)
    X = random.normal(size=(600, 4)).astype(np.float32).astype(float)
    y = np.digitize(X[:, 0] + X[:, 1] * X[:, 2] + random.normal(size=600) / 2, [-0.5, 0.5])
    trace, theirs = grow(X, y, algorithm="cart", max_depth=3), DecisionTreeClassifier(max_depth=3).fit(X, y)
    assert importance(trace) == pytest.approx(theirs.feature_importances_)
    assert confusion(trace).tolist() == confusion_matrix(y, theirs.predict(X)).tolist()


def test_a_tree_with_no_split_gives_no_column_any_importance():
    assert importance(grow([[1], [1]], ["A", "B"])).tolist() == [0]


def test_the_reply_replays_to_the_figures_in_the_trace(client):
    query = "table=penguins&algorithm=c45&holdout=0.3"
    reply, final = client.get(f"/api/accuracy?{query}").json(), client.get(f"/api/trace?{query}").json()
    cells = np.zeros(27)
    for stage in reply["stages"]:
        cells[stage["cells"][0]] = stage["cells"][1]
    train, _, test = cells.reshape(3, 3, 3).tolist()
    assert final["accuracy"]["confusion"] == {"train": train, "test": test}
    assert np.trace(test) / np.sum(test) == pytest.approx(final["summary"]["test_score"])
    assert final["accuracy"]["curve"][-1]["test_score"] == pytest.approx(final["summary"]["test_score"])


@pytest.mark.parametrize("table", ["moons", "sine"])
def test_each_alpha_on_the_slider_gives_the_tree_that_it_promises(client, table):
    query = f"table={table}&algorithm=cart&prune=cost_complexity&max_depth=4"
    trees = client.get(f"/api/accuracy?{query}").json()["path"]["trees"]
    assert trees[-1]["leaves"] == 1
    for tree in trees:
        summary = client.get(f"/api/trace?{query}&alpha={tree['alpha']}").json()["summary"]
        assert summary["leaves"] == tree["leaves"]
