import pytest
from runtime.worker_page import Tab, hosting

from treestep.app.runtime.build import write_runtime
from treestep.app.store import store_table


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """A static server of the runtime's files, with the `runtime` that lists them and their `folder`."""
    folder = tmp_path_factory.mktemp("runtime")
    own_table = store_table(b"x,class\n1,a\n2,b\n3,b\n", "week1.csv")
    runtime = write_runtime(folder / "course", [own_table])
    with hosting(folder, runtime) as server:
        server.runtime, server.folder, server.own_table = runtime, folder / "course", own_table
        yield server


@pytest.fixture(scope="module")
def tab(browser, host):
    with browser.new_context() as context:
        yield Tab(context, host.url)
