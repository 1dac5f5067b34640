import re

from browser.plot_reading import has_rings
from browser.stepping import settled
from playwright.sync_api import expect


def test_scores_and_confusions_are_those_of_the_tree_at_this_step(visit):
    page = visit("tabs=accuracy&step=4")
    expect(page.locator(".accuracy-readings")).to_have_text(re.compile(r"^\s*training 90%\s*$"))
    expect(page.locator(".accuracy-confusion tbody td")).to_have_text(["5", "0", "1", "4"])
    assert not has_rings(page)
    page.get_by_role("button", name="1 row of B predicted as A").hover()
    assert has_rings(page)
    page.keyboard.press("End")
    expect(page.locator(".accuracy-confusion tbody td")).to_have_text(["5", "0", "0", "5"])


def test_holding_rows_out_gives_the_engines_test_score(visit, client):
    page = visit("table=moons&tabs=accuracy")
    page.get_by_role("button", name="Test on 30%").click()
    summary = client.get("/api/trace?table=moons&holdout=0.3").json()["summary"]
    expect(page.locator(".accuracy-readings .test b")).to_have_text(
        f"{round(summary['test_score'] * 100, 1):g}%"
    )


def test_a_second_file_can_be_the_test(visit):
    page = visit("tabs=accuracy")
    page.get_by_role("button", name="Hold rows out").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="From a second file").click()
    rows = b"x,y,class\n1,1,A\n9,2,B\n8,8,B\n2,2,B\n"
    chooser.value.set_files({"name": "test.csv", "mimeType": "text/csv", "buffer": rows})
    expect(page.locator(".accuracy-readings .test b")).to_have_text("75%")


def test_validation_rows_are_never_called_a_test(visit):
    page = visit("table=moons&prune=reduced_error&tabs=accuracy&step=99999")
    expect(page.locator(".accuracy-readings")).to_contain_text("validation")
    expect(page.locator(".accuracy-readings")).not_to_contain_text("test")


def test_the_alpha_slider_walks_the_path_and_cross_validation_chooses_again(visit):
    page = visit("table=sine&max_depth=3&prune=cost_complexity&tabs=accuracy&step=99999")
    leaves = page.locator(".accuracy-growth .chart-label")
    chosen = leaves.text_content()
    for key, size in (("End", "1 leaf"), ("Home", "8 leaves")):
        page.get_by_role("slider", name="α").press(key)
        expect(leaves).to_have_text(size)
        settled(page)
    page.get_by_role("button", name="Choose by cross-validation").click()
    expect(page.locator(".accuracy-readings")).to_contain_text("cross-validation")
    expect(leaves).to_have_text(chosen)
