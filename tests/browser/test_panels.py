"""Candidates, Working and Rows, and the cards that hold them."""

import re

import pytest
from browser.stepping import PLAIN, address, button, press, steps_of
from playwright.sync_api import expect

from treestep.app.core.numbers import SENTENCE_PLACES, decimals, rounded

TENNIS = f"table=play_tennis&{PLAIN}"


def candidates(page):
    return page.locator(".candidates tbody tr").evaluate_all(
        "rows => rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim().replace(/\\s+/g, ' ')))"
    )


def groups(page):
    """The numbers of the rows that are listed under each condition."""
    return page.locator(".rows tbody tr[data-point]").evaluate_all("""(rows) => {
      const groups = {};
      let name;
      for (const row of rows) {
        name = row.querySelector("th .title")?.textContent ?? name;
        (groups[name] ??= []).push(Number(row.querySelector("td").textContent));
      }
      return groups;
    }""")


def test_candidates_fill_in_column_by_column_and_end_ranked(visit):
    page = visit(f"{TENNIS}&step=3")
    assert candidates(page) == [
        ["Outlook", "3 branches", "0.694", "0.247"],
        ["Temperature", "3 branches", "0.911", "0.029"],
        ["Humidity", "not scored yet"],
        ["Wind", "not scored yet"],
    ]
    expect(page.get_by_role("img", name="chosen")).to_have_count(0)
    press(page, "ArrowRight", "ArrowRight", "ArrowRight")
    assert [(row[0], row[3]) for row in candidates(page)] == [
        ("Outlook", "0.247"),
        ("Humidity", "0.152"),
        ("Wind", "0.048"),
        ("Temperature", "0.029"),
    ]
    expect(page.locator("tr.winner")).to_contain_text("Outlook")


def test_ties_and_exclusions_are_marked(visit, client):
    page = visit(f"table=iris&step={steps_of(client, 'table=iris', 'split')[0]}&{PLAIN}")
    assert "petal width tie" in [row[0] for row in candidates(page)]
    query = "table=penguins&algorithm=c45"
    visit(f"{query}&step={steps_of(client, query, 'split')[0]}&{PLAIN}")
    expect(page.locator("tr.out").first).to_contain_text(re.compile("body_mass_g.*average", re.DOTALL))


def test_columns_rank_by_their_ratios_until_c45_rules_some_out(visit, client):
    query = "table=penguins&algorithm=c45"
    page = visit(f"{query}&step={steps_of(client, query, 'split')[0] - 1}&{PLAIN}")
    assert [row[3] for row in candidates(page)][3:5] == ["0.561", "0.518"]
    press(page, "ArrowRight")
    assert [row[3] for row in candidates(page)][3:5] == ["0.518", "0.561"]


def test_choosing_a_loser_shows_it_everywhere_until_the_next_step(visit):
    page = visit(f"{TENNIS}&step=6")
    button(page.locator(".candidates"), "Wind").click()
    expect(page.locator(".sentence")).to_contain_text("0.048")
    expect(page.locator(".shown .working .key")).to_contain_text("0.0481")
    assert list(groups(page)) == ["Wind = Strong", "Wind = Weak"]
    press(page, "ArrowRight", "ArrowLeft")
    expect(page.locator(".shown .working .key")).to_contain_text("0.2467")


def test_the_answer_is_in_view_and_the_whole_working_can_be_enlarged(visit):
    page = visit(f"{TENNIS}&step=6")
    expect(page.locator(".shown .working .key .line").last).to_be_in_viewport(ratio=1)
    expect(page.locator(".shown .working .block").last).not_to_be_in_viewport()
    button(page, "Enlarge Working").click()
    for block in page.locator(".shown .working .block").all():
        expect(block).to_be_in_viewport(ratio=1)
    expect(page.locator(".katex-error")).to_have_count(0)
    press(page, "Escape")
    expect(page.get_by_role("tabpanel")).to_have_count(4)


def test_a_small_table_of_categories_opens_beside_the_tree_and_regroups(visit):
    page = visit("table=play_tennis")
    card = page.locator("[data-card=space]")
    expect(card.get_by_role("tab", selected=True)).to_have_text("Rows")
    assert groups(page) == {"All rows": list(range(1, 15))}
    press(page, "End")
    assert groups(page) == {
        "Outlook = Overcast": [3, 7, 12, 13],
        "Wind = Strong": [6, 14],
        "Wind = Weak": [4, 5, 10],
        "Humidity = High": [1, 2, 8],
        "Humidity = Normal": [9, 11],
    }
    card.get_by_role("tab", name="Feature space").click()
    assert address(page)["tabs"] == ["space"]


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
def test_rows_are_grouped_as_the_engine_splits_them_missing_values_too(visit, upload, client, algorithm):
    lines = [
        "1,red,A",
        "2,red,A",
        ",blue,A",
        "4,,B",
        "7,blue,B",
        "5,green,B",
        ",green,C",
        "9,,C",
        "8,red,B",
        "3,green,A",
    ]
    table = upload("\n".join(["size,colour,class", *lines]).encode())
    query = f"table={table}&algorithm={algorithm}"
    page = visit(f"{query}&{PLAIN}")
    for candidate in client.get(f"/api/node?{query}&node=0").json()["candidates"]:
        button(page.locator(".candidates"), ["size", "colour"][candidate["column"]]).click()
        assert [len(rows) for rows in groups(page).values()] == [
            branch["samples"] for branch in candidate["branches"]
        ]


def test_a_large_table_lists_a_few_rows_and_says_they_are_a_sample(visit, upload):
    lines = (f"{row * 7919 % 10007},{'AB'[row * 7919 % 10007 > 4000]}" for row in range(10_000))
    table = upload("\n".join(["x,class", *lines]).encode())
    page = visit(f"table={table}&step=3&tabs=rows&{PLAIN}")
    expect(page.locator("[data-card=working] .card-controls")).to_contain_text("sample")
    before = page.locator(".rows tbody tr").count()
    assert len(groups(page)) == 2
    assert before < 30
    page.get_by_role("button", name="more…").first.click()
    assert page.locator(".rows tbody tr").count() > before


def test_pointing_lights_a_row_in_the_tree_and_a_node_in_the_rows(visit):
    page = visit(f"{TENNIS}&step=6")
    page.locator(".rows tr[data-point='0'] td").first.hover()
    expect(page.locator(".tree .node.lit")).to_have_accessible_name(re.compile("Outlook = Sunny"))
    page.get_by_role("treeitem", name="Outlook = Overcast").hover()
    expect(page.locator(".rows tr.lit td.asked")).to_have_text(["Overcast"] * 4)
    page.locator(".sentence").hover()
    expect(page.locator(".lit")).to_have_count(0)


def test_the_page_rounds_scores_as_the_sentences_do(visit):
    values = [
        0.0,
        0.4375,
        0.0625,
        0.1245,
        0.00995,
        0.00042,
        0.0095,
        35.4235,
        99.9996,
        123.456,
        12345.6,
        7654321.5,
    ]
    printed = visit(TENNIS).evaluate(
        "async (all) => all.map((await import('treestep/core/format')).score)", values
    )
    assert [float(text.replace(",", "")) for text in printed] == [
        rounded(value, decimals(value, SENTENCE_PLACES)) for value in values
    ]


def test_on_a_phone_the_column_that_is_split_on_is_not_under_the_class_column(visit, new_page):
    page = visit("table=play_tennis&step=5&panels=rows", new_page(viewport={"width": 390, "height": 800}))
    asked, target = page.locator("thead .asked"), page.locator("thead .target")
    expect(asked).to_have_text("Wind")
    assert asked.bounding_box()["x"] + asked.bounding_box()["width"] <= target.bounding_box()["x"] + 1


def test_a_long_threshold_is_not_cut_in_candidates(visit, upload, new_page):
    rows = "".join(f"{-24.9861234 - n / 1e6:.7f},{'AB'[n > 2]}\n" for n in range(6))
    table = upload(f"A column with rather a long name,class\n{rows}".encode())
    for width in (1366, 390):
        page = new_page(viewport={"width": width, "height": 768})
        visit(f"table={table}&step=3&{PLAIN}&tabs=candidates", page)
        cut = page.locator(".candidates td").first
        expect(cut).to_contain_text("≤ −24.98612")
        assert cut.evaluate("(cell) => cell.scrollWidth <= cell.clientWidth")


def test_the_candidates_bars_give_way_to_a_long_name(visit, upload):
    rows = "".join(f"{x * x},{'ab'[x > 3]}\n" for x in range(7))
    page = visit(f"table={upload(f'Flipper Length (millimetres),class{chr(10)}{rows}'.encode())}&step=3")
    assert page.locator(".candidates bdi.clip").evaluate("(name) => name.scrollWidth <= name.clientWidth")
    expect(page.locator(".candidates .meter")).to_be_hidden()
