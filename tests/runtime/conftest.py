import pytest
from runtime.worker_page import Tab, hosting

from treestep.app.runtime.build import write_runtime


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """A static server of the runtime's files, with the `runtime` that lists them and their `folder`."""
    folder = tmp_path_factory.mktemp("runtime")
    runtime = write_runtime(folder / "course")
    with hosting(folder, runtime) as server:
        server.runtime, server.folder = runtime, folder / "course"
        yield server


@pytest.fixture(scope="module")
def tab(browser, host):
    with browser.new_context() as context:
        yield Tab(context, host.url)
