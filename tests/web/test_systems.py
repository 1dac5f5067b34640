"""What macOS and Windows do to a server, brought about on any system."""

import asyncio
import socket
import sys
from asyncio.proactor_events import BaseProactorEventLoop
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from unittest.mock import Mock
from urllib.parse import urlsplit

import pytest
import uvicorn
from serving import serving

from treestep.app.web import system


def test_sixty_students_are_served_under_the_limit_that_macos_starts_with():
    resource = pytest.importorskip("resource")
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    system.raise_open_files_limit()
    with (
        serving(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))) as running,
        ExitStack() as kept_open,
    ):
        for _ in range(60 * 6):
            connection = HTTPConnection(urlsplit(running.url).netloc, timeout=30)
            kept_open.enter_context(closing(connection)).request("GET", "/static/icon.svg")
            assert connection.getresponse().status == 200


@pytest.mark.parametrize(
    ("limits", "raised"),
    [((256, "none"), 10_240), ((256, 1000), 1000), ((50_000, "none"), None), (("none", "none"), None)],
)
def test_the_limit_goes_up_as_far_as_is_allowed_and_never_down(monkeypatch, limits, raised):
    resource = pytest.importorskip("resource")
    soft, hard = (resource.RLIM_INFINITY if limit == "none" else limit for limit in limits)
    monkeypatch.setattr(resource, "getrlimit", lambda _: (soft, hard))
    monkeypatch.setattr(resource, "setrlimit", Mock(side_effect=ValueError("not allowed")))
    system.raise_open_files_limit()
    assert [call.args[1] for call in resource.setrlimit.mock_calls] == ([(raised, hard)] if raised else [])


class ScriptedProactor:
    """Stands in for Windows under asyncio's own proactor loop. Each accept ends as the script says."""

    def __init__(self, script):
        self.script, self.is_waiting = list(script), False

    def set_loop(self, loop):
        self.loop = loop

    def accept(self, _listener):
        future = self.loop.create_future()
        self.is_waiting = not self.script
        if self.script:
            outcome = self.script.pop(0)
            settle = future.set_exception if isinstance(outcome, OSError) else future.set_result
            self.loop.call_soon(settle, outcome)
        return future

    def select(self, _timeout):
        return []

    def recv(self, *_):
        return self.loop.create_future()

    def close(self):
        pass

    def _stop_serving(self, _listener):
        pass


def after_accepting(script, reported=()):
    """Whether the server still listens, and the clients that it took."""
    proactor, taken = ScriptedProactor(script), []
    loop = BaseProactorEventLoop(proactor)
    loop._make_socket_transport = lambda client, *_, **__: taken.append(client)
    system.keep_accepting(loop, proactor)

    async def serve():
        with socket.create_server(("127.0.0.1", 0)) as listener:
            server = await loop.create_server(asyncio.Protocol, sock=listener)
            while listener.fileno() != -1 and not proactor.is_waiting:
                await asyncio.sleep(0)
            for error in reported:
                loop.call_exception_handler({"message": "A task failed", "exception": error})
            listening = listener.fileno() != -1
            server.close()
            await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)
            return listening

    # Playwright may already be running an event loop in this thread.
    with closing(loop), ThreadPoolExecutor(1) as pool:
        return pool.submit(loop.run_until_complete, serve()).result(), taken


def test_a_client_that_resets_during_accept_does_not_close_the_listener(caplog):
    gone = OSError(22, "The specified network name is no longer available")
    script = [("first", None), gone, ConnectionResetError(), ("second", None)]
    assert after_accepting(script) == (True, ["first", "second"])
    assert not caplog.records


def test_other_errors_are_still_reported(caplog):
    other = OSError("something else")
    after_accepting([("first", None)], reported=[other])
    assert [record.exc_info[1] for record in caplog.records] == [other]


def test_one_worker_on_windows_gets_the_mended_loop(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        one, several = system.loop_setting(1), system.loop_setting(2)
    assert uvicorn.Config("", loop=one, log_config=None).get_loop_factory() is system.windows_loop
    assert several == "auto"
