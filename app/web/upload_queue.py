"""Bounds the memory that large uploads hold. One that does not fit waits, and its body is not read."""

import asyncio

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from treestep.app.tables import MOST_BYTES
from treestep.app.web.jobs.tasks import MAX_THREAD_BYTES

MAX_HELD_BYTES = 3 * MOST_BYTES
# A sender that falls silent for this long is disconnected, so that others can go.
SILENT_SECONDS = 60


class UploadQueue:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._held = 0
        self._first_in_line = asyncio.Lock()
        self._freed = asyncio.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = _max_body_bytes(Headers(scope=scope)) if scope["type"] == "http" else 0
        if size <= MAX_THREAD_BYTES:
            await self.app(scope, receive, send)
            return
        async with self._first_in_line:
            while self._held + size > MAX_HELD_BYTES:
                self._freed.clear()
                await self._freed.wait()
            self._held += size
        try:
            await self.app(scope, _with_timeout(receive), send)
        finally:
            self._held -= size
            self._freed.set()


def _max_body_bytes(headers: Headers) -> int:
    """The guard has already refused a declared length past the limit."""
    length = headers.get("content-length", "")
    return MOST_BYTES if "transfer-encoding" in headers else int(length) if length.isdecimal() else 0


def _with_timeout(receive: Receive) -> Receive:
    more_body = True

    async def receive_in_time() -> Message:
        nonlocal more_body
        try:
            async with asyncio.timeout(SILENT_SECONDS if more_body else None):
                message = await receive()
        except TimeoutError:
            return {"type": "http.disconnect"}
        more_body = message.get("more_body", False)
        return message

    return receive_in_time
