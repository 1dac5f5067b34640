"""The player, its keys and the sentence."""

import numpy as np
from browser.stepping import PLAIN, address, at_step, button, press, settled, steps_of
from playwright.sync_api import expect

from treestep.app.scene.details import MOST_SENTENCES

TENNIS = f"table=play_tennis&{PLAIN}"


def test_first_visit_opens_on_ten_points_and_fits_the_window(visit):
    page = visit()
    assert address(page) == {"table": ["ten_points"], "step": ["1"]}
    expect(page.get_by_role("treeitem")).to_contain_text("entropy 1.000")
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
        1366,
        768,
    ]
    button(page, "Next").click()
    at_step(page, 2)


def test_every_step_announces_the_traces_sentence_in_a_box_that_never_moves(visit, client):
    steps = client.get("/api/trace?table=play_tennis").json()["steps"]
    page = visit(TENNIS)
    sentence = page.locator(".sentence[role=status]")
    box = page.locator(".stage").bounding_box()
    asked = []
    page.on("request", lambda request: "/api/" in request.url and asked.append(request.url))
    for step in steps:
        assert sentence.text_content() == step["text"]
        assert page.locator(".stage").bounding_box() == box
        assert page.evaluate(
            "(box => box.scrollHeight <= box.clientHeight)(document.querySelector('.sentence-box'))"
        )
        press(page, "ArrowRight")
    assert settled(page) == len(steps)
    assert not asked


def test_sentences_far_into_a_long_trace_are_fetched_when_they_are_needed(visit, client, upload):
    cells = np.random.default_rng(0).integers(100, size=(3000, 7))
    rows = "".join(f"{','.join(map(str, row[1:]))},{'AB'[row[0] % 2]}\n" for row in cells)
    table = upload(f"a,b,c,d,e,f,class\n{rows}".encode())
    query = f"table={table}&max_depth=none"
    steps = client.get(f"/api/trace?{query}").json()["steps"]
    sent = client.get(f"/api/scene?{query}").json()["steps"]
    assert [at for at, step in enumerate(sent) if step["text"]] == [*range(MOST_SENTENCES), len(steps) - 1]
    page = visit(f"{query}&step={MOST_SENTENCES}")
    for step in steps[MOST_SENTENCES - 1 : MOST_SENTENCES + 10]:
        assert page.locator(".sentence").text_content() == step["text"]
        press(page, "ArrowRight")


def test_buttons_keys_and_scrubber_move_alike(visit, client):
    (last,) = steps_of(client, "table=play_tennis", "summary")
    page = visit(TENNIS)
    assert [press(page, key) for key in ("ArrowLeft", "ArrowRight", "End", "ArrowLeft", "Home")] == [
        1,
        2,
        last,
        last - 1,
        1,
    ]
    for name, step in (("End", last), ("Back", last - 1), ("Start", 1), ("Next", 2)):
        button(page, name).click()
        at_step(page, step)
    page.get_by_role("slider", name="Step").fill("9")
    at_step(page, 9)
    assert press(page, "ArrowRight") == 10


def test_going_back_shows_exactly_what_was_shown(visit, new_page):
    page = visit(f"table=penguins&step=44&{PLAIN}", new_page(reduced_motion="reduce"))

    def picture():
        page.wait_for_selector(".shown :is(.later, .line:empty)", state="detached")
        return page.evaluate("""() => [...document.querySelectorAll(".panel, .stage, .node")]
            .map((part) => [(part.querySelector(".working-sheet.shown") ?? part).textContent,
                part.scrollTop, part.getBoundingClientRect().toJSON()])""")

    before = picture()
    press(page, *["ArrowRight"] * 12)
    assert picture() != before
    press(page, *["ArrowLeft"] * 12)
    assert picture() == before


def test_pace_skips_steps_but_keeps_their_numbers(visit, client):
    splits, leaves, (last,) = (
        steps_of(client, "table=play_tennis", kind) for kind in ("split", "leaf", "summary")
    )
    page = visit(f"{TENNIS}&pace=split")
    assert [press(page, "ArrowRight") for _ in range(len(splits) + 1)] == [*splits, last]
    button(page, "Each split").click()
    page.get_by_role("button", name="Each decision").click()
    decisions = sorted(splits + leaves, reverse=True)
    assert [press(page, "ArrowLeft") for _ in range(len(decisions) + 1)] == [*decisions, 1]
    assert address(page)["pace"] == ["decision"]


def test_space_plays_to_the_end_even_after_a_button_was_clicked(visit, client):
    (last,) = steps_of(client, "table=play_tennis", "summary")
    page = visit(f"{TENNIS}&step={last - 6}&view.speed=10")
    button(page, "Back").click()
    page.keyboard.press("Space")
    at_step(page, last)
    expect(button(page, "Play")).to_be_visible()


def test_a_step_by_hand_backwards_pauses_the_play(visit):
    page = visit(f"{TENNIS}&step=5&view.speed=0.5")
    button(page, "Play").click()
    expect(button(page, "Pause")).to_be_visible()
    press(page, "ArrowLeft")
    expect(button(page, "Play")).to_be_visible()


def test_arrows_step_after_a_click_on_a_tab_but_not_in_a_field(visit):
    page = visit(f"table=iris&{PLAIN}")
    page.get_by_role("tab", name="Rows").click()
    assert press(page, "ArrowRight") == 2
    expect(page.get_by_role("tab", name="Rows")).to_have_attribute("aria-selected", "true")
    page.get_by_title("Settings", exact=True).click()
    page.get_by_label("Depth limit").focus()
    assert press(page, "ArrowRight", "End") == 2


def test_a_phone_shows_the_sentence_one_panel_and_next(visit, new_page):
    page = visit("table=penguins&step=8", new_page(viewport={"width": 390, "height": 700}, has_touch=True))
    place = button(page, "Next").bounding_box()
    for tab in page.get_by_role("tab").all():
        tab.tap()
        settled(page)
        expect(page.get_by_role("tabpanel")).to_have_count(1)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert button(page, "Next").bounding_box() == place
    expect(page.locator(".sentence")).to_be_in_viewport(ratio=1)
    button(page, "Next").tap()
    at_step(page, 9)


EMBED = """async () => {
  const names = ["explorer/explorer", "core/source", "core/link"];
  names.push(...["tree", "candidates", "working"].map((id) => `panels/${id}/panel`));
  const [{ createExplorer }, { liveSource, embeddedSource }, { parseLink }, ...panels] =
    await Promise.all(names.map((name) => import(`treestep/${name}`)));
  document.querySelector("main").remove();
  const link = parseLink("table=play_tennis&step=6", "");
  const sources = [liveSource(), embeddedSource(await liveSource().get(link, "scene"))];
  window.explorers = await Promise.all(sources.map((source, at) => {
    const root = document.body.appendChild(document.createElement("section"));
    root.id = `own${at}`;
    root.style.cssText = "height: 520px; flex: none";
    return createExplorer(root, { source, link, panels: panels.map((module) => module.default) });
  }));
}"""


def test_embedded_explorers_step_apart_and_leave_the_address_alone(visit):
    page = visit(TENNIS)
    page.evaluate(EMBED)
    url = page.url
    live, offline = page.locator("#own0"), page.locator("#own1")
    button(offline, "Next").click()
    page.keyboard.press("ArrowRight")
    expect(offline).to_have_attribute("data-shown", "8")
    expect(live).to_have_attribute("data-shown", "6")
    assert page.url == url
    expect(button(live, "Make this a leaf")).to_be_visible()
    expect(button(offline, "Make this a leaf")).to_have_count(0)


def test_a_concealed_split_gives_nothing_away(visit):
    page = visit(TENNIS)
    page.evaluate(EMBED)
    own = page.locator("#own0")
    expect(own.locator(".sentence")).to_contain_text("Outlook")
    page.evaluate("explorers[0].act.conceal(true)")
    expect(own.get_by_role("treeitem")).to_have_count(1)
    for part in (".sentence", "[data-panel=tree]", "[data-panel=working]"):
        expect(own.locator(part)).not_to_contain_text("Outlook")
    expect(own.locator(".candidates tbody th")).to_have_text(["Outlook", "Temperature", "Humidity", "Wind"])
    expect(own.locator(".candidates")).not_to_contain_text("0.")
    expect(own.locator(".candidates :is(.chosen, .winner)")).to_have_count(0)


def test_the_step_at_which_a_held_key_stops_gets_its_formulas(visit):
    page = visit(f"table=iris&{PLAIN}")
    for _ in range(13):
        page.keyboard.down("ArrowRight")
    page.keyboard.up("ArrowRight")
    assert settled(page) == 14
    expect(page.locator(".shown .line").first).to_be_attached()
    expect(page.locator(".shown .line:empty")).to_have_count(0)
