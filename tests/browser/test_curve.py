import re

from browser.plot_reading import cuts
from browser.stepping import at_step
from playwright.sync_api import expect


def test_keys_and_dragging_try_other_thresholds_in_every_panel(visit):
    page = visit("step=2")
    slider = page.get_by_role("slider", name="Threshold on x")
    expect(slider).to_have_attribute("aria-valuetext", "≤ 6.5, scoring 0.610")
    slider.press("Home")
    expect(slider).to_have_attribute("aria-valuetext", "≤ 2.5, scoring 0.236")
    at_step(page, 2)
    assert [cut[:2] for cut in cuts(page, "split")] == [(2.5, 2.5)]
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 80, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 40, box["y"] + 50, steps=4)
    page.mouse.up()
    expect(slider).to_have_attribute("aria-valuetext", re.compile("≤ 8.5"))
    expect(page.locator(".told")).to_contain_text("8.5")


def test_a_small_tables_thresholds_can_be_listed_and_chosen(visit):
    page = visit("step=2")
    page.get_by_role("button", name="List", exact=True).click()
    expect(page.locator(".curve-trials button")).to_have_text(
        [f"≤ {t}" for t in (2.5, 4.5, 5.5, 6.5, 7.5, 8.5)]
    )
    page.locator(".curve-trials button").nth(1).click()
    expect(page.locator(".curve-trials .chosen")).to_contain_text("≤ 4.5")


def test_a_category_shows_its_branches_and_under_cart_its_other_subsets(visit):
    page = visit("table=play_tennis&step=2")
    expect(page.locator(".curve-groups tbody th")).to_have_text(["Overcast", "Rain", "Sunny"])
    expect(page.locator(".curve-groups tbody tr").last).to_contain_text(re.compile(r"No3\s*Yes2\s*0\.971"))
    page = visit("table=play_tennis&algorithm=cart&step=2")
    page.get_by_role("button", name="Other subsets").click()
    assert page.locator(".curve-trials button").count() >= 2


def test_a_thinned_curve_says_so(visit, upload):
    rows = "".join(f"{n * 37 % 1000 / 8},{'AB'[n % 3 == 0]}\n" for n in range(1000))
    table = upload(f"x,class\n{rows}".encode())
    page = visit(f"table={table}&max_depth=1&step=2")
    expect(page.locator('[data-card="curve"] .card-controls')).to_contain_text("of 999 shown")


def test_no_step_leaves_the_card_empty(visit):
    for query in (
        "table=restaurant&pace=decision",
        "table=sine&max_depth=2&prune=cost_complexity&alpha=0.01",
    ):
        page = visit(f"{query}&step=99999")
        while True:
            step = page.get_attribute("body", "data-step")
            assert len(page.locator(".curve").text_content().strip()) > 10, (query, step)
            if step == "1":
                break
            page.keyboard.press("ArrowLeft")
            page.wait_for_selector(f'body[data-step]:not([data-step="{step}"])', state="attached")
