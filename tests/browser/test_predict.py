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


def predict_file(page, data):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Predict a file").click()
    chooser.value.set_files({"name": "new days.csv", "mimeType": "text/csv", "buffer": data.encode()})


def test_a_file_without_answers_is_predicted_saved_and_explained(visit):
    page = visit("table=play_tennis&panels=predict")
    names = "Wind,Outlook,Humidity,Temperature,note"
    predict_file(
        page, f"{names}\nWeak,Sunny,High,Hot,=1+1\nStrong,Foggy,,Mild,<b>é</b>\nStrong,Rain,High,Cool,\n"
    )
    dialog = page.get_by_role("dialog", name="Predictions for new days.csv")
    expect(dialog.get_by_role("rowheader")).to_have_text(["No", "Yes", "No"])
    expect(dialog.get_by_role("listitem")).to_have_text(["No 2", "Yes 1"])
    expect(dialog.locator(".notice")).to_contain_text("Foggy")
    expect(dialog.get_by_role("cell", name="<b>é</b>")).to_have_count(1)
    with page.expect_download() as download:
        dialog.get_by_role("button", name="Download as CSV").click()
    assert download.value.suggested_filename == "new days_predictions.csv"
    assert download.value.path().read_text("utf-8").splitlines() == [
        f"\ufeff{names},prediction",
        "Weak,Sunny,High,Hot,'=1+1,No",
        "Strong,Foggy,,Mild,<b>é</b>,Yes",
        "Strong,Rain,High,Cool,,No",
    ]
    dialog.get_by_role("button", name="Why? Row 3").click()
    expect(page.locator(".predict-way li")).to_contain_text(["It is Rain", "It is Strong", "says No"])


def test_a_file_that_lacks_a_column_is_refused_by_its_name(visit):
    page = visit("table=play_tennis&panels=predict")
    predict_file(page, "Wind,Outlook,Temperature\nWeak,Sunny,Hot\nWeak,Rain,Hot\n")
    expect(page.locator(".toast.error")).to_contain_text("new days.csv: There is no column “Humidity”")
    page.problems[:] = [problem for problem in page.problems if "status of 4" not in problem]
