"""A member of an ensemble is a tree like any other, and its listing grows that very tree."""

import re

import pytest
from explain.seeded_ensembles import KINDS, seeded_ensembles
from oracles.listing_run import engine_nodes, listing_nodes, run
from studies import study_of

from treestep.app import study
from treestep.app.explain.solution import solution
from treestep.app.scene.code_steps import position
from treestep.engine.textbook.listing import listing_of, switches_of


@pytest.mark.parametrize("kind", KINDS)
def test_a_members_listing_grows_that_member(kind):
    checked = 0
    for seed, ensemble in seeded_ensembles(kind, range(40)):
        member = ensemble.members[-1]
        listing, rules = listing_of(member), switches_of(member)
        assert list(listing_nodes(run(listing.text, member))) == list(engine_nodes(member)), f"seed {seed}"
        assert {position(member, step, rules).mark for step in member.steps} <= set(listing.marks)
        assert len(list(solution(member, "table"))) > 3
        checked += 1
    assert checked > 30


def test_a_forest_member_names_the_columns_that_each_node_drew(client):
    query = "table=play_tennis&ensemble=forest&member=1"
    scene = client.get(f"/api/scene?{query}").json()
    root = client.get(f"/api/node?{query}&node=0").json()
    names = [feature["name"] for feature in scene["features"]]
    drawn = [names[candidate["column"]] for candidate in root["candidates"]]
    barred = [names[each["column"]] for each in root["unusable"] if "not drawn" in each["reason"]]
    assert (len(drawn), len(barred)) == (2, 2)
    sentence = "".join(scene["steps"][0]["text"])
    assert all(name in sentence for name in drawn)
    assert not any(name in sentence for name in barred)
    lines = ["".join(text for _, text in line) for line in client.get(f"/api/code?{query}").json()["lines"]]
    listed = next(line for line in lines if '"root":' in line)
    assert {name for name in names if name in listed} == set(drawn)


def test_a_bagged_member_is_scored_on_its_out_of_bag_rows(client):
    query = "table=moons&ensemble=bagging&member=2"
    scene = client.get(f"/api/scene?{query}").json()
    assert f"of {scene['points']['parts'].count(3)} out-of-bag rows" in "".join(scene["steps"][-1]["text"])
    assert client.get(f"/api/accuracy?{query}").json()["stages"][-1]["scores"][3] < 1


def test_a_forests_tree_has_the_same_top_under_a_lower_depth_limit():
    def splits(**limit):
        tree = study_of("auto_mpg", ensemble="forest", trees=3, **limit).whole.members[2]
        return [(node.samples, node.split.question) for node in tree.nodes if node.split and node.depth < 5]

    assert splits(max_depth=5) == splits()


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"ensemble": "forest"}, "max_depth"),
        ({"ensemble": "forest", "max_leaves": 60}, "max_leaves"),
        ({"ensemble": "gradient", "max_depth": 9}, "max_leaves"),
        ({"ensemble": "adaboost", "max_depth": 5, "target": "origin", "branches": "multiway"}, "max_leaves"),
    ],
)
def test_a_member_past_the_node_limit_is_refused_with_a_setting_that_fits(
    client, monkeypatch, settings, remedy
):
    monkeypatch.setattr(study, "MOST_NODES", 20)
    query = {"table": "auto_mpg", "trees": 2, "member": 2, **settings}
    refusal = client.get("/api/trace", params=query)
    assert refusal.status_code == 413
    value = re.search(rf"Set {remedy} to (\d+)", refusal.json()["detail"])[1]
    assert len(client.get("/api/trace", params={**query, remedy: value}).json()["nodes"]) <= 20
