"""Links that carry their tables, from one treestep to another."""

import random
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from browser.stepping import PLAIN, button, settled
from browser.test_sharing import STUDENTS, course_site, open_dialog, qr_texts  # noqa: F401
from playwright.sync_api import expect
from serving import serving
from static_host import site, site_folder  # noqa: F401

PETS = b"Name,Size,Fur,Pet\nAnn,1,long,cat\nBob,2,short,cat\nCy,7,short,dog\nDi,9,long,dog\nEd,3,short,dog\n"
ON_A_SITE = 120_000


@pytest.fixture(scope="module")
def other_server(tmp_path_factory):
    """A treestep with a store of its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TREESTEP_HOME", str(tmp_path_factory.mktemp("other")))
        with serving("--public-url", STUDENTS) as running:
            patch.undo()
            yield running.url


def moved(link, root):
    return root + link[link.index("?") :]


def open_link(page, link):
    page.goto(link)
    page.wait_for_selector("body[data-step]", state="attached", timeout=ON_A_SITE)
    return settled(page)


def shared(page, item="Copy a link", box="Link"):
    field = open_dialog(page, item).get_by_role("textbox", name=box, exact=True)
    return field.input_value(timeout=ON_A_SITE)


def told(page):
    return page.locator(".told").inner_text()


def test_a_link_opens_its_step_on_another_server_and_fits_a_qr_code(visit, upload, other_server):
    page = visit(f"table={upload(PETS, 'pets.csv')}&criterion=gini&step=4&{PLAIN}")
    sentence, link = told(page), shared(page)
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("The link contains “pets.csv”")
    dialog.get_by_label("Include the columns that were set aside: “Name”").check()
    expect(dialog.get_by_role("textbox")).not_to_have_value(link)

    assert open_link(page, moved(link, other_server)) == 4
    assert told(page) == sentence
    assert "#" not in page.url
    expect(page.locator("body")).not_to_contain_text("Ann")
    page.reload()
    assert settled(page) == 4
    assert shared(page) == moved(link, STUDENTS)
    expect(page.get_by_role("img", name="QR code")).to_have_attribute("src", re.compile("^blob:"))
    assert qr_texts(page)[-1] == moved(link, STUDENTS)

    open_link(page, other_server)
    button(page, "Open a table").click()
    page.get_by_role("textbox", name="Or paste").fill(link)
    with page.expect_navigation():
        button(page, "Read this text").click()
    assert settled(page) == 4


def test_a_cut_link_says_so(visit, upload, other_server, browser):
    link = moved(shared(visit(f"table={upload(PETS)}&step=3")), other_server)
    # Not `new_page`, for which a refusal in the console is a failure.
    with browser.new_context() as context:
        page = context.new_page()
        for cut in (link[:-30], link.split("#")[0]):
            assert open_link(page, cut) == 1
            expect(page.get_by_role("alert")).to_contain_text("damaged or cut short")


def test_a_large_tables_link_asks_for_the_file(visit, upload, other_server, browser):
    draw = random.Random(2)
    data = "".join(["x,c\n", *(f"{draw.random()},{draw.choice('ab')}\n" for _ in range(1000))]).encode()
    table = upload(data, "large; a&b.csv")
    sender = visit(f"table={table}&max_depth=2&step=3&{PLAIN}")
    link = shared(sender)
    expect(sender.get_by_role("dialog")).to_contain_text("the file must go with it")
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(moved(link, other_server))
        dialog = page.get_by_role("dialog", name="This link needs a file")
        expect(dialog).to_contain_text("large; a&b.csv")
        chooser = dialog.locator("input")
        chooser.set_input_files({"name": "wrong.csv", "mimeType": "text/csv", "buffer": b" "})
        expect(dialog.get_by_role("alert")).to_contain_text("wrong.csv: The file is empty")
        chooser.set_input_files({"name": "large (1).csv", "mimeType": "text/csv", "buffer": data})
        assert settled(page) == 3
        assert parse_qs(urlsplit(page.url).query)["table"] == [table]
        assert told(page) == told(sender)


def test_a_talk_and_a_frame_work_from_a_site_on_the_teachers_own_table(
    visit,
    upload,
    new_page,
    site,  # noqa: F811
    course_site,  # noqa: F811
    tmp_path,
):
    page = visit(f"table={upload(PETS, 'pets.csv')}&step=3&{PLAIN}")
    sentence = told(page)
    open_dialog(page, "Add this step")
    visit("table=xor&step=2")
    open_dialog(page, "Add this step")
    talk = shared(page, "Edit and play", "The whole talk as one link")

    assert open_link(page, moved(talk, site)) == 3
    assert told(page) == sentence
    button(page, "Next link").click()
    expect(page.get_by_role("group", name="Talk", exact=True)).to_contain_text("2 of 2")
    button(page, "Previous link").click()
    expect(page.get_by_role("group", name="Talk", exact=True)).to_contain_text("1 of 2")
    button(page, "Leave").click()
    button(page, "Open a table").click()
    expect(page.get_by_role("dialog")).to_contain_text("never leaves this device")
    page.keyboard.press("Escape")
    frame_code = shared(page, "Embed", "HTML")
    expect(page.get_by_role("dialog")).to_contain_text("Publish its folder")
    page.close()

    (tmp_path / "index.html").write_text(
        f'<!doctype html><link rel="icon" href="data:,">{frame_code}', "utf-8"
    )
    student = new_page()
    student.goto(course_site)
    frame = student.frames[1]
    frame.wait_for_selector("body[data-step='3']", state="attached", timeout=ON_A_SITE)
    assert told(frame) == sentence
