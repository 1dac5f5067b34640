"""Bounds the memory that large uploads hold. One that does not fit waits, unread, at its sender."""

import asyncio

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from treestep.app.tables import MOST_BYTES
from treestep.app.web.jobs.planning import MOST_THREAD_BYTES

MOST_HELD_BYTES = 3 * MOST_BYTES
# A sender that falls silent for this long gives up its room.
SILENT_SECONDS = 60


class Admission:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._held = 0
        # The first in line holds this while it waits for room.
        self._line = asyncio.Lock()
        self._freed = asyncio.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = _body_bytes(Headers(scope=scope)) if scope["type"] == "http" else 0
        if size <= MOST_THREAD_BYTES:
            await self.app(scope, receive, send)
            return
        async with self._line:
            while self._held + size > MOST_HELD_BYTES:
                self._freed.clear()
                await self._freed.wait()
            self._held += size
        try:
            await self.app(scope, _impatient(receive), send)
        finally:
            self._held -= size
            self._freed.set()


def _body_bytes(headers: Headers) -> int:
    """At most. The guard has refused a declared length past the limit."""
    length = headers.get("content-length", "")
    return MOST_BYTES if "transfer-encoding" in headers else int(length) if length.isdecimal() else 0


def _impatient(receive: Receive) -> Receive:
    more = True

    async def receive_in_time() -> Message:
        nonlocal more
        try:
            async with asyncio.timeout(SILENT_SECONDS if more else None):
                message = await receive()
        except TimeoutError:
            return {"type": "http.disconnect"}
        more = message.get("more_body", False)
        return message

    return receive_in_time
