"""Threads for small jobs. A table's size does not bound its work, so one that runs long gives up."""

import asyncio
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from treestep.app.core import progress
from treestep.app.web.jobs.answers import Answer

# More threads would only take the interpreter away from the one that answers requests.
THREADS = 2
# Of the thread's own processor time, so that a busy machine does not make every job look long.
MOST_SECONDS = 0.5
# The event loop waits this long for the interpreter after each read or write. Python's default is 5 ms.
SWITCH_SECONDS = 0.0005

Listener = Callable[[progress.Progress], None]


class _TooLong(BaseException):
    """Like KeyboardInterrupt, it passes `except Exception`."""


def _attempt(call: Callable[[], Answer], listen: Listener) -> Answer | None:
    start = time.thread_time()

    def check(news: progress.Progress) -> None:
        if time.thread_time() - start > MOST_SECONDS:
            raise _TooLong
        listen(news)

    progress.listener.set(check)
    try:
        return call()
    except _TooLong:
        return None


class Threads:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(THREADS)
        sys.setswitchinterval(SWITCH_SECONDS)

    async def run(self, call: Callable[[], Answer], listen: Listener) -> Answer | None:
        """None if the call had run too long when it reported its progress."""
        return await asyncio.wrap_future(self._pool.submit(_attempt, call, listen))

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
