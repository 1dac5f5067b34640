"""The worker in a browser: what it downloads, keeps and refuses."""

import gzip
import json

import pytest
from runtime.worker_page import Tab

from treestep.app.tables.limits import MOST_BYTES_IN_A_BROWSER

CSV = b"x,class\n1.25,near\n2.25,near\n8.25,far\n"
DELETE = b'[{"op": "delete", "row": 0}]'


@pytest.fixture
def context(browser):
    with browser.new_context() as context:
        yield context


def test_tables_outlast_a_worker_and_are_shared_by_tabs(host, tab):
    first, second = tab, Tab(tab.page.context, host.url)
    assert second.ready()["persistent"]
    one = first.json("tables", "name=one.csv", CSV)["id"]
    two = second.json("tables", "name=two.csv", CSV + b"9.5,far\n")["id"]
    edited = first.json("edits", f"table={two}", DELETE)["id"]
    second.page.close()
    # Ended in the middle of long work, as cancelling does.
    first.page.evaluate("""() => {
        const id = send("GET", "/api/scene", "table=penguins&ensemble=forest&trees=1000");
        return until((message) => message.id === id && message.phase?.startsWith("Growing"));
    }""")
    first.restart()
    assert first.json("cells", f"table={edited}")["rows"] == [
        ["2.25", "near"],
        ["8.25", "far"],
        ["9.5", "far"],
    ]
    assert first.json("cells", f"table={one}")["total"] == 3
    assert first.handle("GET", "/api/cells", f"table={'0' * 32}").status == 404


def test_a_new_csv_needs_only_the_first_files_and_no_storage(context, host):
    def deny_storage(route):
        denial = "Object.defineProperty(self, 'indexedDB', { get() { throw new DOMException('Denied'); } });"
        route.fulfill(response=(response := route.fetch()), body=denial + response.text())

    context.route("**/tables.js", deny_storage)
    host.asked.clear()
    tab = Tab(context, host.url)
    assert not tab.ready()["persistent"]
    table = tab.json("tables", "", CSV)["id"]
    for route in ("scene", "accuracy", "rules"):
        tab.json(route, f"table={table}")
    assert set(host.asked) == {"", *host.runtime.at_start}
    # The page takes about 1 MB more from a host that gzips.
    assert sum((host.folder / name).stat().st_size for name in host.runtime.at_start) < 10_800_000
    tab.restart()
    assert tab.json("cells", f"table={table}")["total"] == 3

    context.set_offline(True)
    offline = tab.handle("GET", "/api/code", "table=xor")
    assert (offline.status, b"network" in offline.content) == (503, True)
    context.set_offline(False)
    assert tab.json("code", "table=xor")["lines"]


def test_an_edit_of_the_sites_own_table_is_saved_with_that_table(host, tab):
    edited = tab.json("edits", f"table={host.own_table}", DELETE)["id"]
    saved = tab.page.evaluate("""() => new Promise((resolve) => {
        indexedDB.open("treestep-tables").onsuccess = ({ target: { result: database } }) => {
            const keys = database.transaction("tables").objectStore("tables").getAllKeys();
            keys.onsuccess = () => resolve(keys.result);
        };
    })""")
    assert {edited, host.own_table} <= set(saved)


def test_a_dropped_request_is_never_begun(tab):
    begun = tab.page.evaluate("""async () => {
        const ids = [1, 2, 3].map((depth) => send("GET", "/api/scene", `table=iris&max_depth=${depth}`));
        worker.postMessage({ type: "drop", id: ids[1] });
        await responseTo(ids[2]);
        return ids.map((id) => messages.some((message) => message.id === id));
    }""")
    assert begun == [True, False, True]


def test_a_table_too_large_for_a_browser_is_sent_to_the_installed_app(tab):
    large = tab.page.evaluate(
        """async (size) => {
            const file = new Blob([new Uint8Array(size)]);
            const response = await responseTo(send("POST", "/api/tables", "", file));
            return [response.status, new TextDecoder().decode(response.body)];
        }""",
        MOST_BYTES_IN_A_BROWSER + 1,
    )
    packed = tab.handle("POST", "/api/tables", "", gzip.compress(b"1,a\n" * MOST_BYTES_IN_A_BROWSER, 1))
    long = tab.handle("POST", "/api/tables", "", b"1,a\n2,b\n" * 100_002)
    for status, content in (large, (packed.status, packed.content), (long.status, long.content)):
        assert status == 413
        assert "Installed on a computer" in json.loads(content)["detail"]


@pytest.mark.parametrize("damage", [{"status": 404}, {"body": gzip.compress(b"Not WebAssembly")}])
def test_a_failure_to_start_is_reported(context, host, damage):
    context.route("**/wasm-*", lambda route: route.fulfill(**damage))
    with pytest.raises(Exception, match="could not be loaded"):
        Tab(context, host.url).ready()
