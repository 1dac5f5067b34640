"""WCAG 2.2 AA as far as axe-core can tell, the screen reader's view, and touch."""

import re
from pathlib import Path

import pytest
from browser.auditing import needs_axe, violations
from browser.stepping import PLAIN, at_step, button, press, settled
from playwright.sync_api import expect

# The theme changes nothing but colours.
RULES = {
    "light": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "dark": ["color-contrast", "link-in-text-block"],
}
ANY_STEP = re.compile(r"\d+")
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}

# A tour opens one thing after another, and yields the selector of each.


def every_tab(page):
    settled(page)
    yield "html"
    closed = page.get_by_role("tab", selected=False).all_inner_texts()
    for name in closed:
        page.get_by_role("tab", name=name, exact=True).click()
        settled(page)
        yield f".card:has([data-title='{name}'])"


def every_menu(page):
    for opener in page.locator(".menu-button:visible").all():
        opener.click()
        for fold in page.locator(":popover-open summary").all():
            fold.click()
        yield ":popover-open"
        page.keyboard.press("Escape")


def tabs(page, server):
    page.goto(f"{server}?table=play_tennis&step=6&view.versus=algorithm%3Dcart")
    yield from every_tab(page)
    yield from every_menu(page)


def ensemble(page, server):
    page.goto(f"{server}?table=ten_points&ensemble=adaboost&trees=3&step=2")
    yield from every_tab(page)


def dialogs(page, server):
    page.goto(f"{server}?table=ten_students&panels=candidates")
    ways = [
        ("Open a table",),
        ("Open a table", "Type a table"),
        ("Ten students", "Preview the columns"),
        ("Ten students", "Edit the table"),
        ("Share", "Copy a link"),
        ("Share", "Embed"),
        ("Share", "Add this step", "Share", "Edit and play"),
    ]
    for way in ways:
        for name in way:
            page.get_by_role("button", name=name).first.click()
        page.wait_for_selector("dialog :is(table, textarea)")
        yield "dialog"
        button(page.get_by_role("dialog"), "Close").click()


def presenting(page, server):
    slide = "table=ten_points&step=2&guess=1&present=tree,accuracy,space,candidates,curve&tabs=accuracy"
    page.goto(f"{server}?{slide}&view.slide=1#talk={slide}")
    settled(page)
    yield "html"
    button(page, "Panels").click()
    yield ":popover-open"
    page.keyboard.press("Escape")
    press(page, "PageDown")
    yield "html"


def phone(page, server):
    page.set_viewport_size(PHONE["viewport"])
    page.goto(f"{server}?table=play_tennis&step=12")
    settled(page)
    yield "html"


def practice(page, server):
    page.goto(f"{server}practice?table=play_tennis")
    page.wait_for_selector("body[data-ready] .coach .card")
    yield "html"


def lessons(page, server):
    for name in ("", "/thresholds"):
        page.goto(f"{server}learn{name}")
        for figure in page.locator(".explorer").all():
            figure.scroll_into_view_if_needed()
            expect(figure).to_have_attribute("data-shown", ANY_STEP)
        yield "html"


def exports(page, server):
    for name in ("print", "explorer"):
        content = page.request.get(f"{server}api/export?table=ten_points&format={name}").body()
        path = Path(page.folder, f"{name}.html")
        path.write_bytes(content)
        page.goto(path.as_uri())
        page.wait_for_selector(".katex")
        yield "html"
    page.goto(f"{server}api/exercise/print?paper=sheet&seed=1")
    yield "html"


@needs_axe
@pytest.mark.parametrize("tour", [tabs, ensemble, dialogs, presenting, phone, practice, lessons, exports])
def test_axe_finds_no_violation_in_light_or_dark(tour, new_page, server, tmp_path):
    page = new_page(reduced_motion="reduce")
    page.folder = tmp_path
    found = []
    for within in tour(page, server):
        for scheme, rules in RULES.items():
            page.emulate_media(color_scheme=scheme)
            faults = violations(page, within, runOnly=rules, preload=False)
            found += [(scheme, page.url, *fault) for fault in faults]
    assert not found, "\n".join(map(str, found))


def test_a_screen_reader_hears_each_sentence_and_walks_the_tree(visit):
    page = visit(f"table=play_tennis&step=21&{PLAIN}")
    reader = page.context.new_cdp_session(page)

    def heard(has, value):
        """The name and the properties of what the browser hands to a screen reader."""
        nodes = reader.send("Accessibility.getFullAXTree")["nodes"]
        for node in nodes:
            told = {each["name"]: each["value"].get("value") for each in node.get("properties", ())}
            if told.get(has) == value and node["role"]["value"] != "RootWebArea":
                yield {**told, "role": node["role"]["value"], "name": node.get("name", {}).get("value")}

    assert any(region["atomic"] and region["role"] == "status" for region in heard("live", "polite"))
    press(page, "ArrowRight")
    expect(page.get_by_role("status").filter(has_text="5 leaves")).to_be_visible()

    page.get_by_role("tabpanel", name="Tree").press("Tab")
    walked = []
    for _ in range(4):
        [node] = heard("focused", True)
        walked.append((node["role"], node["level"], node["name"].split(".")[0]))
        page.keyboard.press("ArrowDown")
    assert walked == [
        ("treeitem", 1, "Root: splits on Outlook"),
        ("treeitem", 2, "Outlook = Overcast: leaf Yes (pure)"),
        ("treeitem", 2, "Outlook = Rain: splits on Wind"),
        ("treeitem", 3, "Wind = Strong: leaf No (pure)"),
    ]


def test_a_finger_steps_pans_drags_and_opens_menus_on_a_phone(visit, new_page):
    page = visit("table=iris&step=5&panels=tree,curve", new_page(**PHONE))
    screen = page.context.new_cdp_session(page)

    def swipe(target, across):
        box = target.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.8
        for share in (0, 0.25, 0.5, 0.75, 1):
            touch = {
                "type": "touchMove" if share else "touchStart",
                "touchPoints": [{"x": x + across * share, "y": y}],
            }
            screen.send("Input.dispatchTouchEvent", touch)
        # The finger rests before it lifts. After a flick, the next tap would only stop the fling.
        page.wait_for_timeout(200)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    for control in page.locator(".top button:visible").all():
        expect(control).to_be_in_viewport(ratio=1)
    button(page, "Next").tap()
    at_step(page, 6)

    root = page.get_by_role("treeitem").first
    before = root.bounding_box()["x"]
    swipe(page.get_by_role("tree"), -80)
    expect(button(page, "Follow")).to_be_visible()
    assert root.bounding_box()["x"] == pytest.approx(before - 80, abs=25)

    page.get_by_role("tab", name="Every threshold").tap()
    swipe(page.get_by_role("slider", name="Threshold"), 120)
    expect(button(page, "Split here instead")).to_be_visible()
    assert int(page.get_by_role("slider", name="Threshold").get_attribute("aria-valuenow")) > 30

    button(page, "Share").tap()
    page.get_by_role("button", name="Copy a link").tap()
    expect(page.get_by_role("dialog")).to_be_in_viewport(ratio=1)
    button(page, "Close").tap()
    page.get_by_title("Settings", exact=True).tap()
    button(page, "CART").tap()
    expect(page.get_by_title("Settings", exact=True)).to_contain_text("CART")
