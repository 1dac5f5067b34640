import json
import runpy
from urllib.parse import unquote

import pytest
from export.exporting import LABELS, LABELS_FILE, scene_in

from treestep.app.api.formats import FORMATS

STARTS = {
    ".html": "<!doctype html>",
    ".print.html": "<!doctype html>",
    ".md": "# Worked solution",
    ".tex": "\\documentclass",
    ".svg": "<svg",
    ".dot": "digraph",
    ".json": '{"format"',
    ".py": '"""A decision tree',
}


@pytest.mark.parametrize("name", FORMATS)
def test_the_command_and_the_route_write_the_same_file(name, cli, client, tmp_path):
    extension = FORMATS[name].extension
    out = tmp_path / f"tennis{extension.upper()}"
    run = cli("export", "play_tennis", "--criterion", "gini", "--out", out)
    assert (run.code, run.out) == (0, "")
    assert ("It contains the table" in run.err) == (name == "explorer")
    assert out.read_text(encoding="utf-8").startswith(STARTS[extension])
    response = client.get("/api/export", params={"table": "play_tennis", "criterion": "gini", "format": name})
    assert response.headers["content-disposition"].endswith(f"_tree{extension}")
    if name == "explorer":
        assert scene_in(response.text) == scene_in(out.read_text(encoding="utf-8"))
    else:
        assert response.content == out.read_bytes()


def test_the_json_is_the_trace(cli):
    exported = cli("export", LABELS_FILE, "--format", "json").json()
    assert exported == cli("trace", LABELS_FILE).json()
    assert [exported["features"][0]["name"], exported["target"], *exported["classes"]] == LABELS


def test_the_written_function_agrees_with_the_predict_command(cli, tmp_path):
    rows = tmp_path / "rows.csv"
    rows.write_text("Outlook,Temperature,Humidity,Wind\nsunny,Hot,?,Weak\n,Mild,High,Strong\nFog,Hot,High,\n")
    names, *cells = (line.split(",") for line in rows.read_text().splitlines())
    for algorithm in ("id3", "cart", "c45"):
        cli("export", "play_tennis", "--algorithm", algorithm, "--out", tmp_path / "tree.py")
        predict = runpy.run_path(tmp_path / "tree.py")["predict"]
        printed = cli("predict", "play_tennis", rows, "--algorithm", algorithm).out.splitlines()[1:]
        wanted = [line.rpartition(",")[2] for line in printed]
        assert [predict(dict(zip(names, row, strict=True))) for row in cells] == wanted


def test_brief_shortens_the_solution(cli):
    whole, brief = (
        cli("export", "play_tennis", "--format", "markdown", *more).out for more in ([], ["--brief"])
    )
    assert "### Temperature" in whole
    assert "### Temperature" not in brief


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "--out tree.html"),
        (["--out", "tree.docx"], ".html, .print.html, .md"),
        (["--out", "tree.png"], "Share menu"),
        (["--out", "tree.pdf"], "print it from a browser"),
        (["--out", "tree.svg", "--step", "999"], "no step 999"),
        (["--out", "tree.py", "--step", "2"], "only with explorer, svg, dot"),
        (["--out", "tree.svg", "--format", "word"], "one of explorer"),
        (["--out", "no/such/tree.svg"], "No such file"),
    ],
)
def test_a_refusal_says_why_and_leaves_an_old_file_alone(arguments, words, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tree.svg").write_text("old")
    run = cli("export", "play_tennis", *arguments)
    assert (run.code, words in run.err) == (1, True), run.err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("tree.svg", "old")]


def test_the_table_is_never_overwritten(cli, tmp_path):
    table = tmp_path / "table.md"
    table.write_bytes(LABELS_FILE.read_bytes())
    assert "the table itself" in cli("export", table, "--out", tmp_path / "." / "table.md").err
    assert table.read_bytes() == LABELS_FILE.read_bytes()


@pytest.mark.parametrize("query", ["format=pdf", "format=svg&step=0", "format=json&brief=true", "step=1"])
def test_the_route_refuses_a_bad_wish(query, client):
    response = client.get(f"/api/export?table=play_tennis&{query}")
    assert response.is_client_error
    assert isinstance(json.loads(response.text)["detail"], str)


def test_a_download_is_named_after_the_table(client, upload):
    table = upload(b"x,class\n1,a\n2,b\n", '年齢 "v2"; x.csv')
    header = client.get(f"/api/export?table={table}&format=python").headers["content-disposition"]
    assert unquote(header) == "attachment; filename*=UTF-8''年齢_v2_x_tree.py"


@pytest.mark.parametrize("ensemble", ["forest", "adaboost", "gradient"])
def test_an_ensemble_exports_whole_or_by_member(ensemble, client):
    query = f"/api/export?table=ten_points&ensemble={ensemble}&trees=3"
    for name in FORMATS:
        whole = client.get(f"{query}&format={name}")
        if name in ("svg", "dot", "python"):
            assert (whole.status_code, "Pick one with member" in whole.text) == (400, True)
        else:
            assert whole.text.startswith(STARTS[FORMATS[name].extension])
        assert client.get(f"{query}&format={name}&member=1").text.startswith(STARTS[FORMATS[name].extension])
