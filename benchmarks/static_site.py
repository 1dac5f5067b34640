"""A static site on `python -m http.server`, which compresses nothing, beside the server and bare Pyodide."""

import re
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from serving import SCREEN, chromium, make_table, treestep
from stepping import PRESS, times

from treestep.app.runtime import downloads
from treestep.app.site.build import build_site

TURNS = 3
# Notes when the tree has first been painted.
FIRST_PICTURE = """window.firstPicture = new Promise((done) => {
  new MutationObserver((_, watcher) => document.querySelector(".tree .node") && done(watcher.disconnect()))
    .observe(document, { subtree: true, childList: true });
}).then(() => new Promise(requestAnimationFrame))
  .then(() => scheduler.postTask(() => performance.now(), { priority: "user-blocking" }))"""
BYTES_BEFORE = """(moment) => performance.getEntries()
  .filter(({ transferSize, startTime }) => transferSize && startTime <= moment)
  .reduce((sum, { transferSize }) => sum + transferSize, 0)"""
METERED = "Object.defineProperty(navigator, 'connection', { value: { saveData: true } })"
BARE_WORKER = """import { loadPyodide } from "./pyodide.mjs";
const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer());
const pyodide = await loadPyodide();
pyodide.unpackArchive(await wheel, "wheel");
pyodide.runPython("import numpy");
postMessage(null);"""
START_BARE = """() => new Promise((done, fail) => {
  const start = performance.now();
  const worker = new Worker("worker.js", { type: "module" });
  worker.onmessage = () => done(performance.now() - start);
  worker.onerror = ({ message }) => fail(new Error(message));
})"""
# From a change in the settings menu until every panel has painted the new tree.
CHANGE_DEPTH = """async (depth) => {
  const field = document.querySelector("[data-setting=max_depth] input");
  const start = performance.now();
  field.value = depth;
  field.dispatchEvent(new Event("change", { bubbles: true }));
  await new Promise((done) => {
    new MutationObserver((_, watcher) => document.body.dataset.step && done(watcher.disconnect()))
      .observe(document.body, { attributeFilter: ["data-step"] });
  });
  await new Promise(requestAnimationFrame);
  return scheduler.postTask(() => performance.now() - start, { priority: "user-blocking" });
}"""


@contextmanager
def static_host(folder):
    """Its address, and the file that it logs its requests in."""
    command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", folder]
    log = folder / "log"
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as server,
    ):
        try:
            yield re.search(r"http://[\d.:]+/", server.stdout.readline())[0], log
        finally:
            server.terminate()


def write_bare_pyodide(folder):
    folder.mkdir()
    numpy = next(wheel for wheel in downloads.wheels() if "numpy/__init__.py" in ZipFile(wheel).namelist())
    files = {name: content for name, content in downloads.pyodide_files().items() if "/" not in name}
    files |= {"numpy.whl": numpy.read_bytes(), "worker.js": BARE_WORKER.encode(), "index.html": b""}
    for name, content in files.items():
        (folder / name).write_bytes(content)


def first_visit(browser, url, script=""):
    """A page with nothing in its cache."""
    page = browser.new_page(viewport=SCREEN)
    page.set_default_timeout(120_000)
    page.add_init_script(script)
    page.goto(url, wait_until="commit")
    return closing(page)


def first_picture(browser, url):
    """Milliseconds and bytes."""
    with first_visit(browser, url, FIRST_PICTURE) as page:
        moment = page.evaluate("firstPicture")
        page.wait_for_selector("body[data-step]")
        return moment, page.evaluate(BYTES_BEFORE, moment)


def engine_ready(browser, url):
    with first_visit(browser, url) as page:
        return page.wait_for_function(
            "() => performance.getEntriesByName('engine')[0]?.duration"
        ).json_value()


def bare_ready(browser, url):
    with first_visit(browser, url) as page:
        return page.evaluate(START_BARE)


def bytes_to_grow(browser, url, log):
    """By the host's log. On a metered connection, so that nothing is fetched for later."""
    start = len(log.read_text())
    with first_visit(browser, url, METERED) as page:
        page.wait_for_selector("body[data-step]")
        table = {"name": "new.csv", "mimeType": "text/csv", "buffer": make_table(150, 4)}
        page.set_input_files("[data-tool=open] input", table)
        page.click("dialog:not([aria-busy]) .primary")
        page.wait_for_function("() => document.title.startsWith('new.csv') && document.body.dataset.step")
    paths = [log.parent / path for path in re.findall(r'"GET /(\S*) \S+ 200', log.read_text()[start:])]
    return sum((path / "index.html" if path.is_dir() else path).stat().st_size for path in paths)


def setting_and_step(browser, url, ready):
    """The medians, in milliseconds. Each depth is new to the host."""
    with first_visit(browser, f"{url}?table=penguins") as page:
        page.wait_for_selector(ready)
        step = np.median(times(page, f"steps(15, {PRESS})")) * 1000
        page.get_by_title("Settings", exact=True).click()
        changes = []
        for depth in range(2, 9):
            page.wait_for_timeout(200)
            changes.append(page.evaluate(CHANGE_DEPTH, depth))
        return np.median(changes), step


def timed_row(work, ours, peer, theirs, most):
    verdict = "" if round(ours / theirs, 2) <= most else ", missed"
    return (
        f"| {work} | {ours:,.1f} ms | {peer}: {theirs:,.1f} ms | {ours / theirs:.2f}× | {most:g}×{verdict} |"
    )


def size_row(work, size, most):
    return f"| {work} | {size / 1e6:.2f} MB | | | {most} MB{'' if size < most * 1e6 else ', missed'} |"


def rows(browser, server, host, log):
    site, bare = f"{host}site/", f"{host}bare/"
    turns = [(first_picture(browser, site), first_picture(browser, server)) for _ in range(2 * TURNS)]
    (ours, size), (theirs, _) = np.median(turns[1:], axis=0)
    yield timed_row("First picture", ours, "The server", theirs, 1)
    yield size_row("Transferred before it", size, 1)
    yield size_row("Transferred until a new CSV is grown", bytes_to_grow(browser, site, log), 12)
    ours, theirs = np.min([(engine_ready(browser, site), bare_ready(browser, bare)) for _ in range(TURNS)], 0)
    yield timed_row("Engine ready", ours, "Bare Pyodide importing NumPy", theirs, 1.25)
    ours = setting_and_step(browser, site, "html[data-offline]")
    theirs = setting_and_step(browser, server, "body[data-step]")
    yield timed_row("A changed setting on `penguins`", ours[0], "The server", theirs[0], 2.5)
    yield timed_row("A step on `penguins`", ours[1], "The server", theirs[1], 1)


def lines():
    yield "| Work | The site | Beside it | Ratio | At most |\n| --- | --- | --- | --- | --- |"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        build_site(folder / "site", [])
        write_bare_pyodide(folder / "bare")
        with static_host(folder) as (host, log), treestep() as (server, _), chromium() as browser:
            yield from rows(browser, server, host, log)
