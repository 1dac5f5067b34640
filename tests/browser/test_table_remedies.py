"""The preview's ways on, and the spreadsheet keys of the two grids."""

import gzip
from urllib.parse import parse_qs, urlsplit

from browser.tabling import MENU, SEND, choose, grow, open_editor, type_in
from playwright.sync_api import expect

TWO_WORD_NAMES = """Tid Refund Marital Status Taxable Income Cheat
1 Yes Single 125K No
2 No Married 100K No
3 No Single 70K No
4 Yes Married 120K No
5 No Divorced 95K Yes
"""
SHORT_HEADER = """Colour,Size,Fruit
red,big,round,apple
yellow,small,long,banana
green,small,oval,grape
yellow,small,long,banana
"""
PASTE = """(box, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  box.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, cancelable: true, clipboardData }));
}"""


def link_of(page):
    return parse_qs(urlsplit(page.url).query)


def forgive_refusals(page):
    assert all("status of 4" in problem for problem in page.problems)
    page.problems.clear()


def expect_names(page, *names):
    boxes = page.locator("dialog thead input")
    expect(boxes).to_have_count(len(names))
    for at, name in enumerate(names):
        expect(boxes.nth(at)).to_have_value(name)


def open_blank(page):
    page.get_by_role("button", name="Open a table").click()
    page.get_by_role("button", name="Type a table from nothing").click()


def test_names_of_two_words_are_joined_in_the_preview(visit):
    page = visit("table=play_tennis")
    page.evaluate(SEND, ["paste", TWO_WORD_NAMES])
    page.get_by_role("button", name="Join Marital and Status").click()
    expect(page.locator("dialog [role=alert]")).to_contain_text("6 names for 5 columns")
    expect(page.get_by_role("button", name="Use these names")).to_be_disabled()
    page.get_by_role("button", name="Join Taxable and Income").click()
    page.get_by_role("button", name="Use these names").click()
    expect(page.locator("dialog .summary")).to_contain_text("5 rows, 5 columns")
    expect_names(page, "Tid", "Refund", "Marital Status", "Taxable Income", "Cheat")
    grow(page, "5 rows · predict Cheat")
    forgive_refusals(page)


def test_a_missing_name_is_put_in_its_place(visit):
    page = visit("table=play_tennis")
    choose(page, SHORT_HEADER)
    page.get_by_role("button", name="Move Fruit right").click()
    page.get_by_label("Name of column 3").fill('Shape, "roughly"')
    page.get_by_role("button", name="Use these names").click()
    expect(page.locator("dialog .summary")).to_contain_text("4 rows, 4 columns")
    expect_names(page, "Colour", "Size", 'Shape, "roughly"', "Fruit")
    grow(page, "predict Fruit")
    forgive_refusals(page)


def test_a_lone_column_is_given_one_to_predict(visit):
    page = visit("table=play_tennis")
    choose(page, "\ufeffCity\nNew York\nLos Angeles\nSan Diego\n")
    page.get_by_role("button", name="Add a column to predict").click()
    expect(page.get_by_label("City, row 2")).to_have_value("Los Angeles")
    page.keyboard.type("East\nWest\nWest\n")
    grow(page, "3 rows · predict class")
    forgive_refusals(page)


def test_text_is_mended_in_place_whether_refused_accepted_or_packed(visit):
    page = visit("table=play_tennis")
    packed = gzip.compress(b"a,b,y\n1,2,p\n3,q\n4,5,p\n")
    page.set_input_files("[data-tool=open] input", {"name": "a.csv.gz", "mimeType": "", "buffer": packed})
    text = page.get_by_label("The table\u2019s text")
    text.fill(text.input_value().replace("3,q", "3,9,q"))
    page.get_by_role("button", name="Read it again").click()
    expect(page.locator("dialog .summary")).to_contain_text("3 rows")
    page.get_by_role("button", name="Edit the text").click()
    text.fill(text.input_value() + "6,7,q\n")
    text.press("Control+Enter")
    expect(page.locator("dialog .summary")).to_contain_text("4 rows")
    grow(page, "4 rows · predict y")
    forgive_refusals(page)


def test_a_name_typed_in_the_preview_counts_when_grow_is_clicked_at_once(visit):
    page = visit("table=play_tennis")
    choose(page, "1,5,a\n2,3,b\n4,1,a\n3,3,b\n")
    expect(page.locator("dialog .notes")).to_contain_text("set Header to “line 1”")
    page.get_by_label("Name of column 1").fill("Width")
    page.get_by_label("Name of column 2").fill("Height")
    page.get_by_label("Name of column 3").fill("Kind")
    grow(page, "4 rows · predict Kind")
    expect(page.locator(".explorer")).to_contain_text("Width")
    expect(page.locator(".explorer")).to_contain_text("Height")


def test_a_corrected_layout_is_stored_under_an_id_of_its_own(visit, upload):
    text = "a,b,y\np,u,A\nq,v,B\nq,u,B\n"
    page = visit("table=play_tennis")
    choose(page, text)
    page.get_by_label("Header").select_option("none")
    link = grow(page, "4 rows · predict Column 3")
    assert link["header"] == ["none"]
    assert link["table"] != [upload(text.encode(), "mine.csv")]


def test_an_unclear_target_is_asked_for_and_the_answer_is_kept(visit):
    page = visit("table=play_tennis")
    choose(page, "Class,Sex,Age,Port\n1st,m,30,S\n2nd,f,22,C\n3rd,f,41,S\n1st,m,35,C\n3rd,m,19,S\n")
    question = page.get_by_role("group", name="Which column do you want to predict?")
    expect(question.locator("[aria-pressed=true]")).to_be_focused()
    other = question.locator("[aria-pressed=false]").first
    name = other.locator("bdi").inner_text()
    other.click()
    expect(question.locator("[aria-pressed=true]")).to_contain_text(name)
    assert grow(page, f"predict {name}")["target"] == [name]


def test_the_target_in_other_words_is_left_out_with_one_click(visit):
    page = visit("table=play_tennis")
    rows = "".join(f"{n * 7 % 31},{('no', 'yes')[n % 3 > 0]},{int(n % 3 > 0)}\n" for n in range(60))
    choose(page, "age,alive,survived\n" + rows)
    page.get_by_role("button", name="Leave out alive").click()
    expect(page.get_by_label("Role of alive")).to_have_value("ignored")
    assert grow(page, "predict survived")["ignore"] == ["alive"]


def test_the_recent_list_keeps_later_corrections_and_reads_the_released_form(visit, upload):
    table = upload(b"a,b,y\np,u,A\nq,v,B\nq,u,B\n", "kept.csv")
    page = visit("table=play_tennis")
    released = [{"table": table, "name": "kept.csv", "rows": 3, "settings": {"target": ["b"]}}]
    page.evaluate("(list) => localStorage.setItem('treestep.recent', JSON.stringify(list))", released)
    for target, changed_to in (("b", "a"), ("a", "y")):
        visit("table=play_tennis", page).click(MENU)
        page.get_by_role("button", name="kept.csv 3 rows").click()
        expect(page.locator(MENU)).to_contain_text(f"predict {target}")
        page.click(MENU)
        page.locator(".table-menu").get_by_label("Predict").select_option(changed_to)
        expect(page.locator(MENU)).to_contain_text(f"predict {changed_to}")


def test_the_target_is_renamed_and_undo_works_in_another_browser(visit, new_page):
    page = visit("table=play_tennis&target=PlayTennis&forced=root:best:Wind")
    editor = open_editor(page)
    expect(editor.locator("thead input").first).to_be_visible()
    columns = editor.locator("thead input").count()
    type_in(editor, f"Name of column {columns}", "Play")
    expect(page.locator(MENU)).to_contain_text("predict Play")
    type_in(editor, f"Name of column {columns - 1}", "Breeze")
    page.wait_for_url("**Breeze**")
    assert (link_of(page)["target"], link_of(page)["forced"]) == (["Play"], ["root:best:Breeze"])

    other = visit(urlsplit(page.url).query, new_page())
    other.keyboard.press("Control+z")
    other.keyboard.press("Control+z")
    other.wait_for_url("**table=play_tennis**")
    assert (link_of(other)["target"], link_of(other)["forced"]) == (["PlayTennis"], ["root:best:Wind"])
    other.keyboard.press("Control+Shift+z")
    other.wait_for_url(lambda url: "target=Play&" in url)


def test_undo_drops_a_setting_that_the_earlier_table_refuses(visit, client):
    edits = [{"op": "add", "cells": {"Outlook": "Fog", "PlayTennis": "No"}}]
    table = client.post("/api/edits?table=play_tennis", json=edits).json()["id"]
    page = visit(f"table={table}&forced=root:best:Outlook&forced=root.3:leaf")
    assert len(link_of(page)["forced"]) == 2
    page.keyboard.press("Control+z")
    expect(page.locator(".messages")).to_contain_text("The last edit was undone. A setting was dropped.")
    assert (link_of(page)["table"], link_of(page)["forced"]) == (["play_tennis"], ["root:best:Outlook"])
    forgive_refusals(page)


def test_the_editor_pastes_a_block_as_one_edit_and_undoes_from_a_cell(visit):
    page = visit("table=ten_students")
    editor = open_editor(page)
    cell = editor.get_by_label("Study hours, row 10")
    before = cell.input_value()
    cell.evaluate(PASTE, "Some\tYes\tPass\r\nLow\tNo\tFail\r\n")
    expect(editor.get_by_label("Result, row 11")).to_have_value("Fail")
    cell.press_sequentially("xyz")
    for key, text in (("Control+z", "Some"), ("Control+z", before), ("Control+y", "Some")):
        cell.press(key)
        expect(cell).to_have_value(text)
    cell.press_sequentially("xyz")
    cell.press("Escape")
    expect(cell).to_have_value("Some")
    cell.evaluate(PASTE, "a\tb\tc\td")
    expect(editor.get_by_role("status")).to_contain_text("runs 1 column past the table")


def test_a_typed_table_takes_a_block_undoes_and_predicts_its_last_column(visit):
    page = visit("table=play_tennis")
    open_blank(page)
    block = 'Class\tNote\tAge\tSize\n1st\t"a\n""b"""\t30\tS\n2nd\t5" nail\t41\tL\n1st\t\t22\tL\n'
    page.get_by_label("x, row 1").evaluate(PASTE, block)
    page.get_by_role("button", name="Use row 1 as the names").click()
    expect_names(page, "Class", "Note", "Age", "Size")
    expect(page.get_by_label("Note, row 1")).to_have_value('a "b"')
    expect(page.get_by_label("Note, row 2")).to_have_value('5" nail')
    type_in(page, "Age, row 1", "99")
    page.keyboard.press("Control+z")
    expect(page.get_by_label("Age, row 1")).to_have_value("30")
    grow(page, "Typed table · 3 rows · predict Size")


def test_a_typed_table_may_be_narrower_than_its_grid(visit):
    page = visit("table=play_tennis")
    open_blank(page)
    page.get_by_label("x, row 2").evaluate(PASTE, "p\tA\nq\tB")
    page.get_by_role("button", name="Grow the tree").click()
    page.get_by_role("button", name="Drop the empty columns").click()
    page.keyboard.press("Control+z")
    expect_names(page, "x", "y", "class")
    page.keyboard.press("Control+y")
    grow(page, "2 rows · predict y")


def test_a_train_or_test_column_that_was_set_aside_is_offered(visit, upload):
    rows = "".join(f"{'test' if n > 7 else 'train'},{n % 5},{'ab'[n % 5 > 2]}\n" for n in range(12))
    table = upload(f"Set,x,y\n{rows}".encode())
    page = visit(f"table={table}&tabs=accuracy")
    page.get_by_role("button", name="Hold rows out").click()
    page.get_by_role("button", name="As marked in Set").click()
    expect(page.get_by_role("button", name="Rows held out", exact=True)).to_be_visible()
    assert link_of(page)["parts"] == ["Set"]
