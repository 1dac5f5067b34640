"""Rows that move down the tree: at a split, and when they are run through the finished tree."""

import re

import numpy as np
import pytest
from browser.stepping import button, press, sentence
from playwright.sync_api import expect

TREE = "panels=tree&step=9999"
ROWS_IN_BINS = """() => {
    const bins = [...document.querySelectorAll('.flow-bin')];
    return [...document.querySelectorAll('.flow .arrived')].map(dot => {
        const { x, y, width, height } = dot.getBoundingClientRect();
        const [across, down] = [x + width / 2, y + height / 2];
        const bin = bins.find(bin => {
            const box = bin.querySelector('rect').getBoundingClientRect();
            return box.left < across && across < box.right && box.top < down && down < box.bottom;
        });
        const leaf = bin?.style.getPropertyValue('--colour').trim();
        return [leaf, dot.getAttribute('fill'), dot.matches('.wrong')];
    });
}"""


def run_through(page):
    button(page, "Run the rows through").click()
    expect(button(page, "Again")).to_be_visible()
    return page.locator(".flow-board p")


def test_a_split_sends_its_rows_down_and_leaves_nothing_behind(visit, page):
    page.clock.install(time=0)
    visit("table=ten_points&pace=split&panels=tree")
    page.clock.pause_at(3600)
    page.keyboard.press("ArrowRight")
    page.clock.run_for(900)
    expect(page.locator(".flow path")).to_have_count(10)
    page.clock.run_for(900)
    expect(page.locator(".flow")).to_have_count(0)


def test_rows_end_in_their_leaves_with_the_mistakes_marked(visit, new_page, client):
    query = "table=iris&holdout=0.3&max_depth=2"
    page = visit(f"{query}&{TREE}", new_page(reduced_motion="reduce"))
    scores = client.get(f"/api/accuracy?{query}").json()["stages"][-1]["scores"]
    score = run_through(page)
    for part, rows, accuracy in (("Test", 45, scores[2]), ("Training", 105, scores[0])):
        button(page, part).click()
        right = round(rows * accuracy)
        expect(score).to_contain_text(f"{right} of {rows} {part.lower()} rows right")
        dots = page.evaluate(ROWS_IN_BINS)
        assert len(dots) == rows
        assert all(leaf and wrong == (leaf != own) for leaf, own, wrong in dots)
        assert sum(wrong for *_, wrong in dots) == rows - right
    page.set_viewport_size({"width": 1000, "height": 600})
    page.wait_for_function(f"({ROWS_IN_BINS})().every(([leaf]) => leaf)")


def test_a_run_can_be_skipped_closed_and_left(visit):
    page = visit(f"table=iris&{TREE}")
    button(page, "Run the rows through").click()
    button(page, "Skip").click()
    expect(page.locator(".flow-board")).to_contain_text("150 of 150 training rows right")
    for key in ("Escape", "ArrowLeft"):
        button(page, "Again" if key == "Escape" else "Run the rows through").click()
        expect(button(page, "Skip")).to_be_focused()
        press(page, key)
        expect(page.locator(".flow")).to_have_count(0)
        expect(sentence(page)).to_be_visible()


@pytest.mark.parametrize("query", ["auto_mpg&max_depth=3", "penguins&algorithm=c45&max_depth=2"])
def test_the_last_score_is_the_summary_s(visit, new_page, query):
    page = visit(f"table={query}&{TREE}", new_page(reduced_motion="reduce"))
    summary = sentence(page).inner_text()
    assert run_through(page).locator(".flow-score").inner_text().split()[-1] in summary


def test_a_large_table_runs_a_sample_and_says_so(visit, new_page, upload):
    x = np.random.default_rng(0).normal(size=(900, 2))
    lines = "".join(f"{a:.3f},{'yes' if a + b > 0 else 'no'}\n" for a, b in x)
    table = upload(f"x,class\n{lines}".encode())
    page = visit(f"table={table}&max_depth=2&{TREE}", new_page(reduced_motion="reduce"))
    whole = re.search(r"[\d.]+%", sentence(page).inner_text())[0]
    score = run_through(page)
    expect(score).to_contain_text("of 400 training rows")
    expect(score).to_contain_text(f"A sample. On all the training rows, accuracy is {whole}.")
