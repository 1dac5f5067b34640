"""What macOS and Windows need before a server can take a whole class."""

import asyncio
import sys
from contextlib import suppress
from socket import socket
from typing import Any

# The most that macOS grants a process (OPEN_MAX). A browser keeps up to six connections open.
OPEN_FILES = 10_240
_RETRY_SECONDS = 0.01


def raise_open_files_limit() -> None:
    """Each connection counts as an open file, and macOS starts a process with room for 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            # A system that refuses can still serve a smaller class.
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def loop_setting(workers: int) -> str:
    """The event loop, as uvicorn's `loop` takes it. Several workers cannot share a proactor's socket."""
    return f"{__name__}:windows_loop" if sys.platform == "win32" and workers == 1 else "auto"


def windows_loop() -> asyncio.AbstractEventLoop:
    """The default proactor loop, with `keep_accepting`. The selector loop is limited to 512 sockets."""
    if sys.platform == "win32":
        proactor = asyncio.IocpProactor()
        loop = asyncio.ProactorEventLoop(proactor)
        keep_accepting(loop, proactor)
        return loop
    raise NotImplementedError


def keep_accepting(loop: asyncio.AbstractEventLoop, proactor: Any) -> None:
    """A proactor loop closes its listener when one accept fails (CPython issue 93821), so try the next."""
    accept_once = proactor.accept

    async def accept(listener: socket) -> Any:
        while True:
            try:
                return await accept_once(listener)
            except OSError:
                # A client that resets just now gives any of several errors, not only a ConnectionError.
                if listener.fileno() == -1:
                    raise
            await asyncio.sleep(_RETRY_SECONDS)

    def report(_: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        # The proactor also reports each failed accept, from a task of its own.
        if "accept_coro()" not in repr(context.get("future")):
            loop.default_exception_handler(context)

    proactor.accept = lambda listener: loop.create_task(accept(listener))
    loop.set_exception_handler(report)
