from browser.tabling import MENU, SEND, choose, grow
from folders import DATA
from playwright.sync_api import expect


def test_a_chosen_file_is_previewed_grown_with_one_click_and_remembered(visit):
    page = visit("table=play_tennis")
    page.get_by_role("button", name="Open a table").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(DATA / "excel_german.csv")
    expect(page.locator("dialog")).to_contain_text("6 rows, 3 columns")
    expect(page.locator("dialog tbody tr").first).to_have_text("1,5grünja")
    grow(page, "excel_german.csv · 6 rows · predict Klasse")
    page.keyboard.press("End")
    expect(page.locator(".explorer")).to_contain_text("≤ 3.125")

    visit("table=play_tennis", page).click(MENU)
    page.get_by_role("button", name="excel_german.csv").click()
    expect(page.locator(MENU)).to_contain_text("predict Klasse")


def test_a_table_can_be_dropped_pasted_or_typed(visit):
    page = visit("table=play_tennis")
    page.evaluate(SEND, ["drop", "a,y\np,A\nq,B"])
    grow(page, "dropped.csv · 2 rows")
    page.evaluate(SEND, ["paste", "| a | <i>z</i> |\n|---|---|\n| p | A |\n| q | B |\n| q | A |"])
    grow(page, "Pasted table · 3 rows · predict <i>z</i>")

    page.get_by_role("button", name="Open a table").click()
    page.get_by_role("button", name="Type a table from nothing").click()
    page.keyboard.type("1\n2\n")
    page.get_by_label("class, row 1").fill('say "a", b')
    page.get_by_label("class, row 2").fill("B")
    grow(page, "Typed table · 2 rows · predict class")
    expect(page.locator(".explorer")).to_contain_text('say "a", b')


def test_the_link_keeps_the_corrections(visit):
    page = visit("table=play_tennis")
    choose(page, "ID,stars,y,count\n1,1,a,3\n2,2,b,1\n3,3,a,2\n")
    page.get_by_role("button", name="Bring back").click()
    expect(page.get_by_label("Role of ID")).to_have_value("feature")
    switch = page.get_by_role("group", name="Is stars numbers or categories?")
    switch.get_by_role("button", name="Categories").click()
    expect(switch.locator("[aria-pressed=true]")).to_have_text("Categories")
    page.get_by_role("button", name="Use as weight").click()
    expect(page.get_by_label("Role of count")).to_have_value("weight")
    link = grow(page, "predict y")
    assert (link["numeric"], link["categorical"], link["weight"]) == (["ID"], ["stars"], ["count"])


def test_one_choice_turns_two_columns_into_class_counts(visit):
    page = visit("table=play_tennis")
    choose(page, "x,plus,minus\na,35,5\nb,15,25\n")
    page.get_by_label("Role of plus").select_option("class_counts")
    expect(page.locator("dialog .summary")).to_contain_text("plus (50)")
    assert grow(page, "predict class")["class_counts"] == ["plus", "minus"]


def test_a_refused_file_names_its_cause_keeps_the_tree_and_can_be_corrected(visit):
    page = visit("table=play_tennis&step=3")
    choose(page, "a,b,y\n1,2,p\n3,q\n4,5,p\n")
    expect(page.locator("dialog [role=alert]")).to_contain_text("Line 3 has 2 cells")
    page.keyboard.press("Escape")
    expect(page.locator("body")).to_have_attribute("data-step", "3")
    assert "table=play_tennis" in page.url

    choose(page, "x,name,y\n" + "".join(f"{n % 7},{'ab'[n % 2]},c{n % 101}\n" for n in range(500)))
    expect(page.locator("dialog [role=alert]")).to_contain_text("100 classes")
    page.locator("dialog").get_by_label("Predict").select_option("name")
    expect(page.locator("dialog .summary")).to_contain_text("500 rows")
    assert grow(page, "predict name")["target"] == ["name"]
    assert all("status of 4" in problem for problem in page.problems)
    page.problems.clear()


def test_the_menu_switches_example_and_target_and_downloads(visit):
    page = visit("table=play_tennis")
    page.click(MENU)
    page.get_by_role("button", name="Loan default").click()
    expect(page.locator(MENU)).to_contain_text("Loan default")
    assert "algorithm=cart" in page.url
    page.click(MENU)
    expect(page.locator(".table-menu .current")).to_contain_text("Tan, Steinbach and Kumar")
    page.locator(".table-menu").get_by_label("Predict").select_option("Home Owner")
    expect(page.locator(MENU)).to_contain_text("predict Home Owner")
    page.click(MENU)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as CSV").click()
    assert download.value.suggested_filename == "Loan default.csv"
    flagged = (DATA / "loan_default.csv").read_text().replace("Home Owner", "c#Home Owner")
    assert download.value.path().read_text("utf-8-sig") == flagged
