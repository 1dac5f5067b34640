from playwright.sync_api import expect


def test_a_typed_row_follows_the_tree_as_it_grows(visit):
    page = visit("table=play_tennis&tabs=predict")
    answer, turns = page.locator(".predict-answer"), page.locator(".predict-way li")
    expect(answer).to_have_text("Predicts Yes")
    expect(turns).to_have_count(1)
    page.keyboard.press("End")
    expect(answer).to_have_text("Predicts No")
    expect(turns).to_have_count(3)
    page.locator(".predict-fields").get_by_label("Humidity").select_option("Normal")
    expect(answer).to_have_text("Predicts Yes")
    page.locator(".predict-fields").get_by_label("Outlook").select_option("(an unseen value)")
    expect(turns).to_have_count(1)
    expect(turns).to_contain_text("unseen at this node and has no branch")


def test_a_row_can_be_picked_typed_or_clicked(visit):
    page = visit("table=ten_points&step=99&tabs=predict")
    picker, x = page.get_by_label("Row to predict"), page.locator(".predict-fields input").first
    picker.select_option("9")
    expect(page.locator(".predict-answer")).to_have_text("Predicts B")
    x.clear()
    expect(page.locator(".predict-way")).to_contain_text("It is missing")
    x.press_sequentially("-1.05")
    expect(page.locator(".predict-way")).to_contain_text("Is x ≤ 6.5? It is −1.05: yes, go left.")
    expect(picker).to_have_value("-1")
    space = page.locator('[data-panel="space"]').bounding_box()
    page.mouse.click(space["x"] + 0.85 * space["width"], space["y"] + 0.45 * space["height"])
    expect(page.locator(".predict-way")).to_contain_text("no, go right")
    assert float(x.input_value()) > 6.5


def test_the_rules_are_those_of_the_step_and_lead_to_their_nodes(visit):
    page = visit("table=ten_students&tabs=rules")
    rules = page.locator(".rule .rule-text")
    expect(rules).to_have_text(["always Pass"])
    page.keyboard.press("End")
    expect(rules).to_have_text(
        [
            "if Tutoring = No and Study hours = High then Fail",
            "if Tutoring = No and Study hours = Low then Fail",
            "if Tutoring = Yes then Pass",
        ]
    )
    rules.nth(1).hover()
    expect(page.locator(".rule.lit")).to_contain_text("75% right")
    rules.nth(1).click()
    expect(page.locator("body")).to_have_attribute("data-step", "9")
