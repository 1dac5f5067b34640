from browser.tabling import MENU, open_editor, type_in
from playwright.sync_api import expect


def test_a_changed_cell_regrows_the_tree_as_a_new_table_and_undo_returns(visit):
    page = visit("table=ten_points&criterion=gini&step=999")
    editor = open_editor(page)
    type_in(editor, "x, row 2", "2")
    expect(editor.get_by_role("status")).to_contain_text("a split on x ≤ 2.5 became a split on x ≤ 3")
    assert "table=ten_points" not in page.url
    assert "criterion=gini" in page.url
    editor.get_by_role("button", name="Undo").click()
    expect(editor.get_by_label("x, row 2", exact=True)).to_have_value("1")
    assert "table=ten_points" in page.url


def test_rows_are_added_and_deleted_and_undo_survives_a_reload(visit):
    page = visit("table=ten_students")
    editor = open_editor(page)
    editor.get_by_role("button", name="Add a row").click()
    expect(editor.get_by_label("Student, row 11")).to_be_focused()
    for text in ("11", "Low", "Yes", "Fail"):
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    expect(page.locator(MENU)).to_contain_text("11 rows")
    expect(editor.get_by_label("Tutoring, row 11")).to_have_value("Yes")
    editor.get_by_role("button", name="Delete row 3").click()
    expect(editor.get_by_label("Student, row 3")).to_have_value("4")
    expect(editor.get_by_label("Study hours, row 10")).to_have_value("Low")
    page.reload()
    expect(page.locator(MENU)).to_contain_text("Ten students (edited) · 10 rows")
    page.keyboard.press("Control+z")
    expect(page.locator(MENU)).to_contain_text("11 rows")


def test_a_word_among_numbers_is_said_and_a_refused_edit_is_put_back(visit, upload):
    table = upload(b"x,y,w\n1,a,1\n2,b,2\n3,a,1\n4,b,1\n")
    page = visit(f"table={table}&weight=w")
    editor = open_editor(page)
    type_in(editor, "x, row 1", "one")
    expect(editor.get_by_role("status")).to_contain_text("“one” on line 1 is not a number")
    type_in(editor, "w, row 2", "-5")
    expect(editor.get_by_role("status")).to_contain_text("Not changed")
    expect(editor.get_by_label("w, row 2")).to_have_value("2")
    assert all("status of 400" in problem for problem in page.problems)
    page.problems.clear()


def test_a_column_is_added_named_and_filled(visit):
    editor = open_editor(visit("table=ten_students"))
    editor.get_by_role("button", name="Add a column").click()
    expect(editor.get_by_label("Name of column 4")).to_be_focused()
    type_in(editor, "Name of column 4", "Sleep")
    type_in(editor, "Sleep, row 1", "8")
    expect(editor.get_by_label("Name of column 5")).to_have_value("Result")
    expect(editor.get_by_label("Name of column 4")).to_have_value("Sleep")
    expect(editor.get_by_label("Sleep, row 1", exact=True)).to_have_value("8")
