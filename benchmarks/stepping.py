"""Steps, jumps and drags in the page, timed inside it by stepping.js."""

from pathlib import Path

import numpy as np
from peers import HEADER, Row
from serving import SCREEN, chromium, make_table, treestep, upload

SCRIPT = Path(__file__).with_suffix(".js").read_text().replace("export ", "")
EXAMPLES = ("ten_points", "play_tennis", "penguins", "auto_mpg")
FRAME, SLOW_STEP = 1 / 60, 0.025
# Milliseconds between two presses of a quick finger, two repeats of a held key, and two moves of a drag.
PRESS, REPEAT, MOVE = 120, 33, 16


def times(page, call):
    return np.array(page.evaluate(f"async () => {{ {SCRIPT}; return {call}; }}")) / 1000


def tail(page, call):
    return np.percentile(times(page, call), 95)


def drag(page):
    page.locator(".curve-slider").hover()
    page.mouse.down()
    seconds = tail(page, f"drags(40, {MOVE})")
    page.mouse.up()
    return seconds


def rows(url, page):
    def visit(query):
        page.goto(f"{url}?{query}")
        page.wait_for_selector("body[data-step]", timeout=120_000)
        # The page is still fetching fonts and coming steps.
        page.wait_for_timeout(400)

    # The key is held first, while the server has worked out none of the steps.
    for name, call in {", key held": f"heldSteps(100, {REPEAT})", "": f"steps(40, {PRESS})"}.items():
        visit(f"table={upload(url, make_table(2_000, 6))}")
        median, step = np.percentile(times(page, call), [50, 95])
        yield Row(f"A step, 2,000 points{name}: median", median, "One frame", FRAME, 1)
        yield Row(f"A step, 2,000 points{name}: 95th percentile", step, "The limit", SLOW_STEP, 1)
    yield Row("A step, 2,000 points", step, "`Plotly.newPlot`", np.median(times(page, "newPlots(7, 50)")), 3)
    for example in (*EXAMPLES, "iris"):
        visit(f"table={example}")
        step = tail(page, f"steps(20, {PRESS})")
        yield Row(f"A step, `{example}`", step, "One frame", FRAME, 1)
    for name, query in {
        "100,000 × 20": f"table={upload(url, make_table(100_000, 20))}",
        # This table's full tree has just over 2,000 nodes.
        "2,000 nodes": f"table={upload(url, make_table(6_500, 6))}&max_depth=none",
    }.items():
        visit(f"{query}&step=2")
        yield Row(f"A drag, {name}", drag(page), "A step, `iris`", step, 0.33)
        yield Row(f"A jump, {name}", tail(page, f"jumps(20, {PRESS})"), "A step, `iris`", step, 0.33)


def lines():
    yield HEADER
    with treestep() as (url, _), chromium() as browser:
        yield from rows(url, browser.new_page(viewport=SCREEN))
