"""Retake the pictures in docs/images: the README's animation and the tutorial's screenshots. Needs Chromium.

pip install -e ".[test]" pillow
python scripts/take_pictures.py
"""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

DOCS = Path(__file__).parent.parent / "docs"
IMAGES = DOCS / "images"
WINDOW = {"width": 1280, "height": 720}
FRAME_MS = 70
# The tutorial's worksheet, cell by cell, with its two mistakes last.
WORKSHEET = "4 4 1  3 0 0 3/8  1 4 0.722 5/8  0.361 0.639"


@contextmanager
def treestep() -> Iterator[str]:
    """The address of a server with a temporary store."""
    command = [sys.executable, "-P", "-m", "treestep.app", "--no-open", "--port", "0"]
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "TREESTEP_HOME": home}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield server.stdout.readline().split()[-1].partition("?")[0]
            finally:
                server.terminate()


def wait_until_drawn(page: Page) -> None:
    page.wait_for_selector("body[data-step]", state="attached")
    # Transitions and the formulas below the first few take a moment more.
    page.wait_for_timeout(700)


def screenshot(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def animation(browser: Browser, url: str) -> None:
    """The page's clock is stopped and moved on frame by frame, so a slow machine gives the same frames."""
    page = browser.new_page(viewport=WINDOW)
    page.clock.install(time=0)
    page.goto(f"{url}?table=penguins&max_depth=3&holdout=0.3&pace=split&step=2")
    wait_until_drawn(page)
    page.clock.pause_at(3600)
    frames: list[tuple[Image.Image, int]] = []

    def record(milliseconds: int, rest: int) -> None:
        for _ in range(milliseconds // FRAME_MS):
            page.clock.run_for(FRAME_MS)
            frames.append((screenshot(page), FRAME_MS))
        frames.append((frames[-1][0], rest))

    def press(key: str) -> None:
        page.keyboard.press(key)
        page.wait_for_timeout(500)
        page.clock.run_for(150)
        wait_until_drawn(page)

    for _ in range(3):
        press("ArrowRight")
        record(1330, rest=900)
    press("End")
    record(FRAME_MS, rest=1500)
    page.get_by_role("button", name="Run the rows through").dispatch_event("click")
    page.wait_for_selector(".running")
    record(6500, rest=3000)

    # One palette for all frames lets each store only the pixels that changed.
    some = [image for image, _ in frames[:: len(frames) // 6]]
    strip = Image.new("RGB", (WINDOW["width"], WINDOW["height"] * len(some)))
    for at, image in enumerate(some):
        strip.paste(image, (0, at * WINDOW["height"]))
    palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *others = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image, _ in frames)
    durations = [duration for _, duration in frames]
    first.save(IMAGES / "explorer.gif", save_all=True, append_images=others, duration=durations, loop=0)


def tutorial(browser: Browser, url: str) -> None:
    page = browser.new_page(viewport=WINDOW)
    page.goto(f"{url}?table=ten_points&step=2")
    wait_until_drawn(page)
    page.screenshot(path=IMAGES / "tutorial-first-cut.png")

    page.keyboard.press("End")
    wait_until_drawn(page)
    top = page.locator(".top").bounding_box()["height"]
    height = page.locator(".lower").bounding_box()["y"] - top
    page.screenshot(
        path=IMAGES / "tutorial-finished.png", clip={**WINDOW, "x": 0, "y": top, "height": height}
    )

    rows = re.search(r"```csv\n(.*?)```", (DOCS / "tutorial.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    table = page.request.post(f"{url}api/tables", data=rows).json()["id"]
    page.goto(f"{url}practice?table={table}&view.mode=check")
    page.get_by_label("Weighted entropy", exact=True).wait_for()
    for cell, text in zip(page.locator(":is(.cells, .results) input").all(), WORKSHEET.split(), strict=True):
        cell.fill(text)
    page.get_by_role("button", name="Check", exact=True).click()
    page.get_by_text("An unweighted average").wait_for()
    page.screenshot(path=IMAGES / "tutorial-marking.png", clip={**WINDOW, "x": 0, "y": top, "height": 490})


if __name__ == "__main__":
    with treestep() as address, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tutorial(chromium, address)
        animation(chromium, address)
