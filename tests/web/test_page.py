import json
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from treestep.app.api.bundles import front_end
from treestep.app.core import assets
from treestep.engine.settings import GROWING


def json_block(html, marker):
    return json.loads(re.search(f"<script [^>]*{marker}[^>]*>(.*?)</script>", html)[1])


def test_a_page_needs_few_files_and_each_may_be_cached(server, page):
    loaded = []
    page.on("response", lambda response: "?v=" in response.url and loaded.append(response))
    page.goto(server)
    page.wait_for_selector("body[data-step]")
    assert 5 <= len(loaded) <= 10
    for response in loaded:
        assert response.headers["content-encoding"] == "gzip"
        assert "immutable" in response.headers["cache-control"]


@pytest.mark.parametrize(("method", "path", "status"), [("POST", "/", 405), ("GET", "/static/no.js", 404)])
def test_a_wrong_request_for_a_file_is_refused_as_the_api_would(client, method, path, status):
    response = client.request(method, path)
    assert (response.status_code, list(response.json())) == (status, ["detail", "setting"])


def test_an_edited_module_or_sheet_gives_its_bundle_a_new_address(client, tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "STATIC", tmp_path)
    for text in ("first", "the second"):
        (tmp_path / "a.js").write_text(f"// {text}")
        (tmp_path / "a.css").write_text(f"/* {text} */")
        addresses = re.findall(r'"\.(/static/\w+\.(?:js|css)\?v=\w+)"', client.get("/").text)
        assert [text in client.get(address).text for address in addresses] == [True, True]


def test_the_page_is_told_its_panels_and_settings(client):
    config = json_block(client.get("/").text, "data-treestep-config")
    assert "treestep/panels/tree/panel" in config["panels"]
    assert list(config["options"]["growing"]) == list(GROWING)
    assert config["options"]["growing"]["max_depth"]["default"] == 5
    assert config["hosting"] == {"local": True, "addresses": []}


def test_an_edited_file_gets_a_new_address(client, tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "STATIC", tmp_path)
    (tmp_path / "vendor").mkdir()
    (tmp_path / "vendor/a.js").write_text("1")
    [before] = front_end().preload_urls
    tag = client.get(before).headers["etag"]
    assert client.get("/static/vendor/a.js", headers={"If-None-Match": tag}).status_code == 304
    (tmp_path / "vendor/a.js").write_text("22")
    [after] = front_end().preload_urls
    assert after != before
    assert client.get(after).text == "22"
    unversioned = client.get("/static/vendor/a.js", headers={"If-None-Match": tag})
    assert (unversioned.text, unversioned.headers["cache-control"]) == ("22", "no-cache")


@pytest.mark.parametrize("name", ["none.js", "vendor", "%2e%2e/%2e%2e/package.json", "a%00.js", "x" * 5000])
def test_only_the_pages_own_files_are_served(client, name):
    assert client.get(f"/static/{name}").status_code == 404


def test_a_script_written_into_the_page_does_not_run(visit):
    page = visit()
    with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        page.evaluate("""() => {
            document.body.insertAdjacentHTML("beforeend", '<b id="b" onclick="this.remove()">b</b>');
            document.getElementById("b").click();
        }""")
    assert page.locator("#b").count() == 1
    page.problems.clear()


def test_a_data_address_runs_only_when_the_pages_own_script_imports_it(visit):
    page = visit()
    with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        page.evaluate("""() => {
            const srcdoc = '<script src="data:text/javascript,parent.ran = true"></script>';
            document.body.append(Object.assign(document.createElement("iframe"), { srcdoc }));
        }""")
    assert page.evaluate("window.ran") is None
    page.problems.clear()


def test_a_course_page_can_embed_the_explorer(server, page, tmp_path):
    (tmp_path / "index.html").write_text(
        f'<link rel="icon" href="data:,"><iframe src="{server}?table=iris&step=2" width=1200 height=700>'
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://localhost:{site.server_port}/")
        site.shutdown()
    assert page.frame_locator("iframe").locator("body[data-step='2']").get_attribute("data-step") == "2"
