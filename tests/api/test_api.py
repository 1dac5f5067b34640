import json
import math

import pytest

from treestep.app import study
from treestep.app.query import QUERY, Query
from treestep.app.store import delete_tables
from treestep.app.tables import MOST_BYTES


def test_the_trace_has_the_documented_fields_and_the_textbook_numbers(client):
    trace = client.get("/api/trace?table=play_tennis").json()
    assert (trace["format"], trace["task"], trace["classes"]) == (1, "classification", ["No", "Yes"])
    root = trace["nodes"][0]
    assert (root["parent"], root["depth"], root["samples"], root["counts"]) == (None, 0, 14, [5, 9])
    assert root["impurity"] == pytest.approx(-sum(p * math.log2(p) for p in (5 / 14, 9 / 14)), abs=1e-14)
    gains = {candidate["feature"]: round(candidate["gain"], 4) for candidate in root["candidates"]}
    assert gains == {"Outlook": 0.2467, "Temperature": 0.0292, "Humidity": 0.1518, "Wind": 0.0481}
    assert root["split"]["groups"] == [["Overcast"], ["Rain"], ["Sunny"]]
    assert (root["split"]["feature"], root["split"]["threshold"]) == ("Outlook", None)
    assert (root["split"]["tied_with"], root["stop"]) == ([], None)
    overcast = trace["nodes"][root["children"][0]]
    assert (overcast["split"], overcast["stop"], overcast["prediction"]) == (None, "pure", "Yes")
    assert [node["id"] for node in trace["nodes"]] == list(range(8))
    assert all(step["text"] for step in trace["steps"])
    assert trace["final_root"] == 0
    assert [trace["summary"][name] for name in ("leaves", "depth", "train_score")] == [5, 2, 1]


@pytest.mark.parametrize(
    "query",
    [
        "table=penguins&algorithm=c45",
        "table=iris&algorithm=cart&prune=cost_complexity",
        "table=moons&prune=reduced_error&holdout=0.2",
        "table=auto_mpg&max_depth=3",
    ],
)
def test_final_root_leads_to_the_tree_of_the_summary(client, query):
    trace = json.loads(client.get(f"/api/trace?{query}").text, parse_constant=pytest.fail)

    def leaves(node):
        return sum(map(leaves, trace["nodes"][node]["children"])) or 1

    assert leaves(trace["final_root"]) == trace["summary"]["leaves"]


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("", 400, "table"),
        ("table=nowhere", 404, "nowhere"),
        ("table=iris&test_table=nowhere", 404, "nowhere"),
        ("table=iris&maxdepth=2", 400, "“maxdepth”. Did you mean max_depth?"),
        ("table=iris&step=2", 400, "“step”"),
        ("table=iris&max_depth=deep", 400, "max_depth"),
        ("table=iris&max_depth=1&max_depth=2", 400, "max_depth takes one value"),
        ("table=iris&table=xor", 400, "table takes one value"),
        ("table=iris&member=2", 400, "ensemble is none"),
        ("table=iris&ensemble=forest&trees=3&member=4", 400, "member=4"),
        ("table=iris&min_gain=nan", 400, "min_gain"),
        ("table=iris&target=%00%ff", 400, "column"),
        ("table=iris&algorithm=c45&criterion=gini", 400, "criterion"),
    ],
)
def test_a_bad_request_is_refused_by_name(client, query, status, cause):
    response = client.get(f"/api/trace?{query}")
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_two_ways_to_write_a_query_are_one_query():
    first = Query.parse({"table": "iris", "max_depth": ["3"], "criterion": ["Gini"]})
    assert first == Query.parse({"criterion": "gini", "max_depth": 3.0, "table": ["iris"]})


def test_a_tree_past_the_node_limit_is_refused(client, monkeypatch):
    monkeypatch.setattr(study, "MOST_NODES", 6)
    response = client.get("/api/trace?table=moons&max_depth=77")
    assert response.status_code == 413
    assert "6 nodes" in response.json()["detail"]


def test_a_wide_table_is_allowed_fewer_nodes():
    assert study.node_limit(2) == study.MOST_NODES
    assert study.node_limit(500) * 500 <= study.MOST_CANDIDATES


@pytest.mark.parametrize("declared", [True, False])
def test_an_upload_past_the_size_limit_is_refused(client, declared):
    if declared:
        response = client.post("/api/tables", headers={"Content-Length": str(MOST_BYTES + 1)})
    else:
        response = client.post("/api/tables", content=iter([bytes(MOST_BYTES + 1)]))
    assert response.status_code == 413
    assert "50 MB" in response.json()["detail"]


def test_a_second_table_scores_the_tree(client, upload):
    train = upload(b"x,class\n1.5,a\n2.5,a\n6.5,b\n8.5,b\n")
    test = upload(b"class,x\na,0.5\na,9.5\nb,7.5\nb,9.25\n")
    trace = client.get("/api/trace", params={"table": train, "test_table": test}).json()
    assert (trace["nodes"][0]["samples"], trace["summary"]["test_score"]) == (4, 0.75)


def test_a_deleted_table_is_not_served_from_memory(client, upload):
    data = b"x,class\n1.5,kept\n7.5,private\n"
    table = upload(data)
    assert client.get(f"/api/trace?table={table}").is_success
    delete_tables([table])
    assert client.get(f"/api/trace?table={table}").status_code == 404
    assert client.get(f"/api/trace?table={upload(data)}").is_success


def test_no_route_lists_changes_or_deletes_a_table(client, upload):
    table = upload(b"x,class\n1.5,mine\n7.5,alone\n")
    for path, operations in client.get("/openapi.json").json()["paths"].items():
        assert set(operations) <= {"get", "post"}
        assert table not in client.get(path).text
    assert table not in client.get("/").text


def test_a_reply_is_the_same_with_and_without_compression(client):
    packed = client.get("/api/trace?table=iris")
    plain = client.get("/api/trace?table=iris", headers={"Accept-Encoding": "identity"})
    assert (packed.headers["content-encoding"], plain.headers.get("content-encoding")) == ("gzip", None)
    assert packed.content == plain.content


def test_the_spec_describes_every_setting(client):
    client.get("/openapi.json")
    parameters = client.get("/openapi.json").json()["paths"]["/api/trace"]["get"]["parameters"]
    assert sorted(parameter["name"] for parameter in parameters) == sorted(QUERY)
    assert client.get("/docs").status_code == 404
