import re
from itertools import pairwise
from pkgutil import iter_modules
from typing import get_args

import pytest
from folders import DOCS, ROOT, doc
from markdown_it import MarkdownIt

from treestep.app import study
from treestep.app.cli import commands
from treestep.app.query import QUERY
from treestep.app.tables import Reading
from treestep.engine.nodes import Stop
from treestep.engine.settings import Settings

SETTINGS = doc("reference/settings.md")
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


def test_the_settings_table_agrees_with_the_declarations():
    rows = [line.split("|")[1:-1] for line in SETTINGS.splitlines() if line.startswith("| `")]
    documented = {name.strip(" `"): [cell.strip() for cell in cells] for name, *cells in rows}
    assert len(documented) == len(rows)
    assert list(documented) == list(QUERY)
    for name, (values, default, _) in documented.items():
        option = QUERY[name]
        assert tuple(re.findall("`(.*?)`", values)) == option.choices, name
        if option.kind in ("whole", "number"):
            assert values.replace("`", "").lower() == option.expected, name
        declared = getattr(Settings, name, getattr(Reading, name, None))
        assert (option.parse(name, default.strip("`")) if default else None) == (
            None if declared == () else declared
        ), name


def test_the_node_limits_are_stated():
    assert f"{study.MOST_NODES:,} nodes" in SETTINGS
    assert f"at most {study.MOST_CANDIDATES:,}" in SETTINGS


def test_every_command_is_documented():
    names = [module.name for module in iter_modules(commands.__path__)]
    assert [name for name in names if f"`treestep {name}" not in doc("reference/command-line.md")] == []


def test_every_field_of_the_trace_is_documented(client):
    trace = client.get("/api/trace?table=penguins&algorithm=c45").json()
    root, pruning = trace["nodes"][0], next(step for step in trace["steps"] if step["kind"] == "prune")
    records = [
        trace,
        trace["summary"],
        root,
        root["split"],
        root["candidates"][0],
        pruning,
        pruning["verdict"],
    ]
    words = {field for record in records for field in record} | set(get_args(Stop))
    assert {word for word in words if f"`{word}`" not in doc("reference/trace.md")} == set()


def test_every_documented_route_exists(client):
    paths = client.get("/openapi.json").json()["paths"]
    served = {(method.upper(), path) for path, methods in paths.items() for method in methods}
    documented = set(re.findall(r"`(GET|POST) (/api/[\w/]+)", doc("reference/http.md")))
    assert documented
    assert documented - served == set()


def test_the_tutorial_quotes_the_explorers_sentences(client):
    sentences = [step["text"] for step in client.get("/api/trace?table=ten_points").json()["steps"]]
    quotes = re.findall(r"^> (.+)$", doc("tutorial.md"), re.MULTILINE)
    assert quotes
    assert [quote for quote in quotes if not any(text.startswith(quote) for text in sentences)] == []


def test_the_contents_list_every_page():
    names = {page.relative_to(DOCS).as_posix() for page in DOCS.rglob("*.md")} - {"README.md"}
    assert {name for name in names if f"]({name})" not in doc("README.md")} == set()


def headings(page):
    """The anchors that GitHub gives a page's headings."""
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    titles = (title.content for opening, title in pairwise(tokens) if opening.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_and_path_in_a_page_leads_somewhere(page):
    text, broken = page.read_text(encoding="utf-8"), []
    for link in re.findall(r"\]\((?!https?:)(.+?)\)", text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in headings(target)):
            broken.append(link)
    paths = re.findall(r"[` ]((?:app|benchmarks|engine|scripts|tests)/[a-z\d_./-]*)[` \n]", text)
    assert [*broken, *(path for path in paths if not (ROOT / path).exists())] == []


def test_the_python_examples_run_and_give_what_their_comments_say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program, names = "\n".join(re.findall(r"```python\n(.*?)```", doc("guides/python.md"), re.DOTALL)), {}
    exec(program, names)
    claims = re.findall(r"^(.+)  # (.+)$", program, re.MULTILINE)
    assert claims
    assert [(code, repr(eval(code, names))) for code, _ in claims] == claims
