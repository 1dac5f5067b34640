import pytest
from folders import DATA

from treestep.app.store import list_tables


def change_after(client, table, *edits, **settings):
    made = client.post("/api/edits", params={"table": table}, json=edits)
    assert made.is_success, made.text
    return client.get("/api/change", params={"table": made.json()["id"], **settings}).json()["text"]


def test_an_upload_gives_what_inspect_gives_and_an_id(client, cli):
    path = DATA / "loan_default.csv"
    found = client.post("/api/tables", params={"name": path.name}, content=path.read_bytes()).json()
    table = found.pop("id")
    assert found == cli("inspect", path, "--json").json() == client.get(f"/api/inspect?table={table}").json()
    assert (found["rows"], found["target"]) == (10, "Defaulted")
    assert [(column["type"], column["role"], column["missing"]) for column in found["columns"][::4]] == [
        ("numeric", "ignored", 0),
        ("categorical", "target", 0),
    ]
    assert all(sum(bar["count"] for bar in column["histogram"]) == 10 for column in found["columns"])


def test_inspect_prints_the_reading_with_no_control_characters(cli, tmp_path):
    path = tmp_path / "odd.csv"
    path.write_text("ID;\x1b[31mx;y\n1;1,5;a\n2;2,5;b\x07\n3;?;a\n" + ";;\n" * 100)
    out = cli("inspect", path).out
    assert not set(out) & {"\x1b", "\x07"}
    for part in ("3 rows", "separator semicolon", "decimal comma", "Predicts y: a (2)", "“ID” was set aside"):
        assert part in out


def test_a_refused_file_is_not_stored_but_can_be_outlined_and_corrected(client):
    data, stored = b"x:y\n1:a\n2:b", len(list_tables())
    refusal = client.post("/api/tables", content=data)
    assert (refusal.status_code, len(list_tables())) == (400, stored)
    assert "set the separator" in refusal.json()["detail"]
    assert client.post("/api/outline", content=data).json()["names"] == ["x:y"]
    assert client.post("/api/outline", content=b"a,b\n1,2\n1,2,3\n4,5").json()["lines"][2] == "1,2,3"
    assert client.post("/api/outline", content=b"").json()["lines"] == []
    assert client.post("/api/tables?separator=:", content=data).json()["rows"] == 2


def test_nothing_lists_the_uploads(client):
    assert client.get("/api/tables").status_code == 405
    assert client.get("/api/inspect?table=%25").status_code == 404


def test_cells_come_a_page_at_a_time(client):
    page = client.get("/api/cells?table=penguins&start=9999").json()
    assert (page["start"], len(page["rows"]), page["total"]) == (300, 42, 342)


def test_a_download_is_named_after_its_table(client, upload):
    response = client.get("/api/csv", params={"table": upload(DATA / "excel_german.csv")})
    assert "excel_german.csv" in response.headers["content-disposition"]
    assert response.content.decode("utf-8-sig") == (DATA / "clean.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("table", "edit", "sentence"),
    [
        (
            "ten_points",
            {"op": "set", "row": 0, "cells": {"y": 2}},
            "The tree makes the same decisions as before.",
        ),
        (
            "ten_points",
            {"op": "set", "row": 1, "cells": {"x": 2}},
            "The first change is at the node where x ≤ 6.5 and y > 5.5: "
            "a split on x ≤ 2.5 became a split on x ≤ 3.",
        ),
        (
            "play_tennis",
            {"op": "set", "row": 0, "cells": {"Wind": "Calm"}},
            "The first change is at the node where Outlook = Rain: "
            "a split on Wind with 2 branches became a split on Wind with 3 branches.",
        ),
    ],
)
def test_an_edit_says_which_decision_first_changed(client, table, edit, sentence):
    assert change_after(client, table, edit) == sentence


@pytest.mark.parametrize(
    "body",
    [
        '[{"op": "burn"}]',
        '[{"op": "delete", "row": -1}]',
        '[{"op": "add", "cells": {"x": NaN}}]',
        '[{"op": "add", "cells": {"class": "\\ud800"}}]',
        '[{"op": "add", "cells": {"\\ud800": "a"}}]',
        "{",
    ],
)
def test_a_bad_edit_is_refused(client, body):
    response = client.post(
        "/api/edits?table=ten_points", content=body, headers={"content-type": "application/json"}
    )
    assert response.status_code == 400
    assert response.json()["detail"]
