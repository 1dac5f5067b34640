"""From a CSV file to its first picture, beside the peers in pictures.py."""

import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pictures
from peers import HEADER, Row, best_time
from serving import SCREEN, chromium, make_table, treestep

# Ends ahead of any work that the page has put off until after the frame.
PAINTED = """new Promise(requestAnimationFrame)
  .then(() => scheduler.postTask(() => {}, { priority: "user-blocking" }))"""

# Chooses the file, accepts how it was read at once, and waits for the tree, then all panels.
OPEN_FILE = f"""async ([name, text]) => {{
  const until = (test) => new Promise((done) => {{
    new MutationObserver((_, watcher) => test() && done(watcher.disconnect()))
      .observe(document, {{ subtree: true, childList: true, attributes: true }});
  }});
  const chooser = document.querySelector("input[type=file]");
  const chosen = new DataTransfer();
  chosen.items.add(new File([text], name));
  chooser.files = chosen.files;
  const start = performance.now();
  chooser.dispatchEvent(new Event("change"));
  await until(() => document.querySelector(".table-preview .primary"));
  document.querySelector(".table-preview .primary").click();
  await until(() => document.title.startsWith(name));
  await {PAINTED};
  const tree = performance.now() - start;
  if (!document.body.dataset.step) await until(() => document.body.dataset.step).then(() => {PAINTED});
  return [tree / 1000, (performance.now() - start) / 1000];
}}"""


def look_at(page, address, selector):
    page.goto(address, wait_until="commit")
    page.wait_for_function("(selector) => document.querySelector(selector)", arg=selector)
    page.evaluate(PAINTED)


def show(page, picture):
    if picture:
        look_at(page, Path(picture).as_uri(), "svg .node, svg .treeNode")


def peer_running(page, name, file):
    show(page, pictures.PEERS[name](file, file.parent))


def peer_starting(page, name, file):
    command = [sys.executable, pictures.__file__, name, file, file.parent]
    show(page, subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip())


def ours_running(page, url, shape):
    """Each turn has a new table, so that nothing is remembered."""

    def turn(seed):
        seconds = page.evaluate(OPEN_FILE, [f"{seed}.csv", make_table(*shape, seed).decode()])
        page.wait_for_timeout(300)
        return seconds

    look_at(page, url, "body[data-step]")
    return np.min([turn(seed) for seed in range(1, 6)], axis=0)


def ours_starting(page, file):
    """Each server has a new port, so the browser has none of its files."""
    start = time.perf_counter()
    with treestep(file) as (url, _):
        look_at(page, url, ".tree .node")
        return time.perf_counter() - start


def rows(page, folder, shape):
    file, work = Path(folder, "table.csv"), f"{shape[0]:,} × {shape[1]}"
    file.write_bytes(make_table(*shape))
    with treestep() as (url, _):
        tree, panels = ours_running(page, url, shape)
    running = {name: best_time(partial(peer_running, page, name, file), 1) for name in pictures.PEERS}
    yield from (Row(f"{work}, running", tree, name, seconds, 2) for name, seconds in running.items())
    fastest = min(running, key=running.get)
    yield Row(f"{work}, running, until Plotly has drawn too", panels, fastest, running[fastest], 2)
    ours = min(ours_starting(page, file) for _ in range(2))
    # dtreeviz's drawing alone takes longer than the others' whole run.
    for name in ("plot_tree", "supertree"):
        yield Row(
            f"{work}, from the shell", ours, name, best_time(partial(peer_starting, page, name, file)), 2
        )


def lines():
    yield HEADER
    with chromium() as browser, tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # So that the peers' imports are not counted against them while they are running.
        for library in ("dtreeviz", "supertree"):
            __import__(library)
        page = browser.new_page(viewport=SCREEN)
        for shape in ((150, 4), (10_000, 10)):
            yield from rows(page, folder, shape)
