"""The Code panel in a real browser."""

from playwright.sync_api import expect

LIT = ".code-lines > [aria-current]"


def test_each_step_lights_its_line_in_view_with_its_values_and_asks_the_server_for_nothing(visit):
    page = visit("table=ten_students&tabs=code")
    expect(page.locator(LIT)).to_have_text("before = entropy(rows)")
    expect(page.locator(".code-watch dl")).to_contain_text("0.9710")
    asked = []
    page.on("request", lambda request: "api/code" in request.url and asked.append(request.url))
    lines = ["scores[split] = gain(rows, split)"] * 2 + ["for part in divide(rows, node.split):"]
    for step, line in enumerate(lines, 2):
        page.keyboard.press("ArrowRight")
        page.wait_for_selector(f"body[data-step='{step}']")
        expect(page.locator(LIT)).to_have_text(line)
        expect(page.locator(LIT)).to_be_in_viewport()
        expect(page.locator(".code-watch .katex")).to_be_visible()
    expect(page.locator(".code-watch dl")).to_contain_text('"Tutoring"')
    assert asked == []


def test_copy_gives_a_program_that_prints_the_tree(visit, new_page, capsys):
    page = visit(
        "table=play_tennis&algorithm=c45&tabs=code",
        new_page(permissions=["clipboard-read", "clipboard-write"]),
    )
    page.get_by_role("button", name="Copy the code").click()
    expect(page.get_by_text("Copied.")).to_be_visible()
    exec(page.evaluate("navigator.clipboard.readText()"), {"__name__": "__main__"})
    printed = capsys.readouterr().out.splitlines()
    assert "Outlook" in printed[0]
    assert len(printed) == 8


def test_the_listing_shows_whole_lines_only(visit):
    page = visit("table=iris&step=9&tabs=code&panels=tree,candidates,code")
    expect(page.locator(LIT)).to_be_in_viewport()
    page.wait_for_function("""() => {
      const lines = document.querySelector(".code-lines");
      const line = lines.firstChild.offsetHeight;
      return lines.scrollTop % line === 0 && lines.clientHeight % line === 0;
    }""")
