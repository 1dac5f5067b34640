"""In each kind of browser, a phone does its homework on a static site, and again with the host stopped."""

import json

import pytest
from browser import webdrivers
from browser.webdrivers import FIREFOX, WEBKIT_DRIVER, XVFB
from static_host import hosting

PHONE = {"width": 390, "height": 760}
# The first element on show that matches, and holds the text if one is given.
FIND = """(async (selector, text) => {
  for (const deadline = Date.now() + 100000; Date.now() < deadline; ) {
    const found = [...document.querySelectorAll(selector)].find(
      (element) => element.checkVisibility() && element.textContent.includes(text),
    );
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  throw new Error(`No ${selector} with “${text}” in: ${document.body.innerText}`);
})"""
# Only what a finger could reach is tapped.
TAP = """(element) => {
  element.scrollIntoView({ block: "center", behavior: "instant" });
  const { x, y, width, height } = element.getBoundingClientRect();
  const hit = document.elementFromPoint(x + width / 2, y + height / 2);
  if (!element.contains(hit)) throw new Error(`It is under ${hit?.outerHTML}`);
  element.click();
}"""
CHOOSE = """((name, text) => {
  const [chooser, chosen] = [document.querySelector("[data-tool=open] input"), new DataTransfer()];
  chosen.items.add(new File([text], name));
  chooser.files = chosen.files;
  chooser.dispatchEvent(new Event("change"));
})"""
TYPE = """(text) => (field) => {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}"""


class Phone:
    def __init__(self, driver):
        self.driver = driver

    def on(self, selector, text, action):
        return self.driver.evaluate(f"{FIND}({json.dumps(selector)}, {json.dumps(text)}).then({action})")

    def see(self, selector, text=""):
        self.on(selector, text, "() => null")

    def tap(self, selector, text=""):
        self.on(selector, text, TAP)

    def type(self, label, text):
        self.on(f"input[aria-label='{label}']", "", f"({TYPE})({json.dumps(text)})")

    def choose(self, name, text):
        self.driver.evaluate(f"{CHOOSE}({json.dumps(name)}, {json.dumps(text)})")


@pytest.fixture(
    params=[
        "chromium",
        pytest.param("firefox", marks=pytest.mark.skipif(not FIREFOX, reason="no firefox-esr")),
        pytest.param("webkit", marks=pytest.mark.skipif(not (WEBKIT_DRIVER and XVFB), reason="no WebKit")),
    ]
)
def phone(request, tmp_path):
    if request.param == "chromium":
        yield Phone(request.getfixturevalue("new_page")(viewport=PHONE, has_touch=True))
        return
    with getattr(webdrivers, request.param)(tmp_path) as driver:
        driver.resize(**PHONE)
        yield Phone(driver)


def do_homework(phone, url, name, rows, entropy):
    phone.driver.goto(url)
    phone.see("body[data-step='1']")
    assert phone.driver.evaluate("innerWidth") <= 500
    phone.choose(name, "\n".join(["Sky,Walk", *rows]))
    phone.tap("dialog:not([aria-busy]) button", "Grow the tree")
    phone.see("body[data-step='1'] [data-tool=table]", name)
    for step in (2, 3):
        phone.tap(".player .next")
        phone.see(f"body[data-step='{step}']")
    phone.see(".sentence", "Sky")

    practice = phone.driver.evaluate("document.querySelector('.pages [data-page=practice]').href")
    phone.driver.goto(f"{practice}&view.mode=check")
    phone.see("body[data-ready] [data-tool=table]", name)
    phone.type("Before the split: Entropy", entropy)
    phone.type("Information gain", "0.5")
    phone.tap(".coach button", "Check")
    phone.see(".practice", "1 of 2 right")


def test_a_csv_is_opened_stepped_and_marked_with_the_host_and_without(phone, site_folder):
    with hosting(site_folder) as host:
        do_homework(phone, host.url, "monday.csv", ["sun,yes", "sun,yes", "rain,no", "rain,no"], "1")
        phone.see("html[data-offline=wholly]")
    do_homework(phone, host.url, "tuesday.csv", ["sun,yes", "sun,yes", "fog,yes", "rain,no"], "0.811")
    # A server's address for a page has no slash at its end.
    phone.driver.goto(f"{host.url}learn/gain")
    phone.see("h1", "Information gain by hand")
