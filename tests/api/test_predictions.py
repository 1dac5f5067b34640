"""`api/predictions`: a file of new rows."""

import json

import pytest
from folders import DATA

from treestep.app.scene.predictions import MOST_LISTED_ROWS


@pytest.mark.parametrize("settings", [{}, {"algorithm": "c45"}, {"ensemble": "gradient"}, {"target": "Age"}])
def test_the_page_and_the_command_give_the_same_file(client, upload, cli, settings):
    rows = DATA / "buys_unlabelled.csv" if "target" not in settings else DATA / "buys.csv"
    query = {"table": upload(DATA / "buys.csv"), **settings}
    reply = client.post("/api/predictions", params=query, content=rows.read_bytes()).json()
    flags = [f"--{name}={value}" for name, value in settings.items()]
    assert reply["csv"] == cli("predict", DATA / "buys.csv", rows, *flags).out
    for listed in reply["rows"]:
        alone = client.get("/api/predict", params={**query, "row": json.dumps(listed["row"])}).json()
        assert alone["prediction"] == pytest.approx(listed["prediction"])


def test_a_long_file_is_listed_in_part_and_counted_whole(client):
    rows = "x,y\n" + "1,1\n" * 150 + "9,1\n" * 50
    reply = client.post("/api/predictions?table=ten_points", content=rows).json()
    assert (reply["total"], reply["counts"], len(reply["rows"])) == (200, [150, 50], MOST_LISTED_ROWS)
    assert len(reply["csv"].splitlines()) == 201


def test_a_workbook_is_predicted(client, upload):
    book = DATA / "small.ods"
    reply = client.post("/api/predictions", params={"table": upload(book)}, content=book.read_bytes()).json()
    assert sum(reply["counts"]) == reply["total"] > 0


def test_an_empty_file_is_refused(client):
    refusal = client.post("/api/predictions?table=iris&name=none.csv", content=b"")
    assert refusal.is_client_error
    assert refusal.json()["detail"].startswith("none.csv: The file is empty")
