"""Using the Practice page, as a student does."""

from playwright.sync_api import expect


def says(page, text, where=".coach"):
    expect(page.locator(where)).to_contain_text(text)


def click(page, *names):
    for name in names:
        page.locator(".coach").get_by_role("button", name=name, exact=True).click()


def fill(page, cells):
    for name, text in cells.items():
        page.get_by_label(name, exact=True).fill(text)


def go_to(page, kind):
    page.get_by_role("link", name=kind).click()
