"""Threads for small jobs. A table's size does not bound its work, so one that runs long is interrupted."""

import asyncio
import ctypes
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from traceback import walk_stack

from treestep.app import progress
from treestep.app.jobs.answers import Answer

# More threads would only take the interpreter away from the one that answers requests.
THREADS = 2
# Of processor time, so that a busy machine does not make every job look long.
MOST_SECONDS = 0.5
WATCH_SECONDS = 0.1
# The event loop waits this long for the interpreter after each read or write. Python's default is 5 ms.
SWITCH_SECONDS = 0.0005


class _Interruption(BaseException):
    """Like KeyboardInterrupt, it passes `except Exception`."""


def _interrupt(thread: int) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Interruption))


def _is_importing(thread: int) -> bool:
    frames = walk_stack(sys._current_frames()[thread])
    return any(frame.f_code.co_filename.startswith("<frozen importlib") for frame, _ in frames)


class _Attempt:
    def __init__(self, call: Callable[[], Answer], listen: Callable[[progress.Progress], None]) -> None:
        self._call, self._listen = call, listen
        self._lock = threading.Lock()
        # Set only while the call may be interrupted.
        self._thread: int | None = None
        self._start: float | None = None

    def run(self) -> Answer | None:
        progress.listener.set(self._listen)
        try:
            try:
                self._thread = threading.get_ident()
                return self._call()
            finally:
                # An interruption that was sent before this is raised as the lock is released, at the latest.
                with self._lock:
                    self._thread = None
        except _Interruption:
            return None

    def interrupt_if_long(self) -> None:
        """Called by the event loop, whose own time does not count."""
        used = time.process_time() - time.thread_time()
        with self._lock:
            if self._thread is None:
                return
            if self._start is None:
                self._start = used
            # A library that is stopped half imported may never load again.
            elif used - self._start > MOST_SECONDS and not _is_importing(self._thread):
                _interrupt(self._thread)
                self._thread = None


class Threads:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(THREADS)
        sys.setswitchinterval(SWITCH_SECONDS)

    async def run(
        self, call: Callable[[], Answer], listen: Callable[[progress.Progress], None]
    ) -> Answer | None:
        """None if the call ran too long."""
        loop, attempt = asyncio.get_running_loop(), _Attempt(call, listen)
        future = self._pool.submit(attempt.run)

        # A timer, so that it goes on watching a call that nobody waits for.
        def watch() -> None:
            if not future.done():
                attempt.interrupt_if_long()
                loop.call_later(WATCH_SECONDS, watch)

        loop.call_later(WATCH_SECONDS, watch)
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
