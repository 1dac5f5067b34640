"""Opening and editing tables through the page."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

MENU = "[data-tool=table] .menu-button"
SEND = """([kind, text]) => {
  const data = new DataTransfer();
  if (kind === "paste") data.setData("text/plain", text);
  else data.items.add(new File([text], "dropped.csv"));
  const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  document.body.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""


def choose(page, text, name="mine.csv"):
    page.set_input_files(
        "[data-tool=open] input", {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    )


def grow(page, label):
    """Leaves the preview, and gives the address's parameters once the table is on show."""
    expect(page.locator("dialog[aria-busy]")).to_have_count(0)
    page.get_by_role("button", name="Grow the tree").click()
    expect(page.locator(MENU)).to_contain_text(label)
    page.wait_for_selector("body[data-step]", state="attached")
    return parse_qs(urlsplit(page.url).query)


def open_editor(page):
    page.click(MENU)
    page.get_by_role("button", name="Edit the table").click()
    return page.get_by_role("dialog", name="Edit the table")


def type_in(editor, cell, text):
    editor.get_by_label(cell, exact=True).fill(text)
    editor.get_by_label(cell, exact=True).press("Enter")
