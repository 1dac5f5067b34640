"""Every other feature, through each interface that offers it, on a small and a large table."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from serving import SCREEN, TREESTEP, chromium, fetch, make_table, treestep, upload

from treestep.app.api.formats import ExportOptions, export
from treestep.app.study import grow_study
from treestep.app.tables import read_table

SHAPES = ((200, 5), (20_000, 10))
GROWING = {
    "Grow": {},
    "Prune, C4.5": {"algorithm": "c45", "max_depth": 8},
    "Prune, cross-validated α": {"prune": "cost_complexity", "alpha": "cv"},
    "Forest of 20": {"ensemble": "forest", "trees": 20, "max_depth": 6},
    "Gradient boosting, 20 rounds": {"ensemble": "gradient", "trees": 20},
}
EXPORTS = {"one file": ("explorer", "html"), "solution": ("markdown", "md"), "SVG": ("svg", "svg")}
ASKING = {
    "Rules": "rules?",
    "Compare with Gini": "compare?versus=criterion=gini&",
    "Mark a worksheet": "practice/check?node=0&column=0&answers=%7B%22gain%22:%220.1%22%7D&",
    "Explain a wrong number": "practice/number?got=0.123&",
}

Timed = Callable[[], object] | None


class Feature(NamedTuple):
    name: str
    python: Timed = None
    command: Timed = None
    api: Timed = None
    page: Timed = None

    def __str__(self):
        return f"| {self.name} | {' | '.join(map(once, self[1:]))} |"


def once(work):
    """A second run would be answered from memory."""
    if work is None:
        return ""
    start = time.perf_counter()
    work()
    return f"{1000 * (time.perf_counter() - start):,.0f} ms"


def command(*arguments):
    return lambda: subprocess.run([*TREESTEP, *arguments], check=True, capture_output=True)


def api(url, path):
    return lambda: fetch(f"{url}api/{path}")


def visit(page, address, ready="body[data-step]"):
    return lambda: (page.goto(address), page.wait_for_selector(ready, timeout=120_000))


def on_table(url, page, file):
    data = file.read_bytes()
    yield Feature("Read", lambda: read_table(data, ""), command("inspect", file), lambda: upload(url, data))
    source, table = read_table(data, ""), upload(url, data)
    for name, settings in GROWING.items():
        query = urlencode({"table": table, **settings})
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in settings.items()]
        yield Feature(
            name,
            lambda settings=settings: grow_study("", source, settings).model.steps,
            command("trace", file, *flags),
            api(url, f"trace?{query}"),
            # Another seed, so that the page waits for growing too.
            visit(page, f"{url}?{query}&seed=1&step=2"),
        )
    study = grow_study("", source, {})
    for name, (kind, extension) in EXPORTS.items():
        yield Feature(
            f"Export, {name}",
            lambda kind=kind: export(study, kind, ExportOptions()),
            command("export", file, "--format", kind, "--out", file.with_suffix(f".{extension}")),
            api(url, f"export?table={table}&format={kind}"),
        )
    yield Feature(
        "Predict every row",
        lambda: study.trace.predict(source.table.features),
        command("predict", file, file),
    )
    yield from (Feature(name, api=api(url, f"{path}table={table}")) for name, path in ASKING.items())


def start_server():
    with treestep() as (url, _):
        fetch(url)


def without_table(url, page, folder):
    yield Feature("Start", command=command("--help"), api=start_server, page=visit(page, url))
    yield Feature("Open a lesson", page=visit(page, f"{url}learn/gain", ".explorer[data-shown], .katex"))
    yield Feature("Open Practice", page=visit(page, f"{url}practice", ".explorer[data-shown]"))
    yield Feature(
        "30 exercise sheets",
        command=command("exercise", "--seed=1", "--variants=30", f"--out={folder}/sheets"),
        api=api(url, "exercise/files?seed=1&variants=30"),
    )


def lines():
    yield "| Feature | Python | Command | API | Page |\n| --- | --: | --: | --: | --: |"
    with treestep() as (url, _), chromium() as browser, tempfile.TemporaryDirectory() as folder:
        page = browser.new_page(viewport=SCREEN)
        yield from without_table(url, page, folder)
        for rows, columns in SHAPES:
            file = Path(folder, f"{rows}.csv")
            file.write_bytes(make_table(rows, columns))
            yield f"| **{rows:,} × {columns}** | | | | |"
            yield from on_table(url, page, file)
