"""Processes for large jobs. Each keeps its last table in memory, and is ended if its job is abandoned."""

import asyncio
import multiprocessing
from collections.abc import Callable, Hashable

from treestep.app.core.progress import Progress
from treestep.app.web.jobs.answers import Answer
from treestep.app.web.jobs.child import serve_jobs
from treestep.engine import LimitError

MOST_PROCESSES = 3
IDLE_SECONDS = 600
# An abandoned job may finish within this time: that is cheaper than reading its table again.
GRACE_SECONDS = 1.0
STOPPED = "The work was stopped, most likely for want of memory. Try a smaller table."


class _Process:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=serve_jobs, args=(far_end,), daemon=True)
        self._process.start()
        far_end.close()
        self._ended = False
        # The table that it has in memory.
        self.table: Hashable = None
        self.expiry: asyncio.TimerHandle | None = None

    @property
    def alive(self) -> bool:
        return not self._ended and self._process.is_alive()

    def call(self, work: bytes, listen: Callable[[Progress], None]) -> Answer | Exception | None:
        """None if the process ended before it took up the work."""
        begun = False
        try:
            self._pipe.send_bytes(work)
            while isinstance(message := self._pipe.recv(), dict):
                begun = True
                listen(Progress(phase=message["phase"], fraction=message["fraction"]))
        except (EOFError, OSError):
            self.end()
            return LimitError(STOPPED) if begun else None
        assert isinstance(message, Answer | Exception)
        return message

    def end(self) -> None:
        self._ended = True
        self._process.kill()


class Processes:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(MOST_PROCESSES)
        # The longest idle comes first.
        self._idle: list[_Process] = []
        self._busy: set[_Process] = set()

    def keep_one_ready(self) -> None:
        """Start a process ahead of need, so that the next large table does not wait for its imports."""
        self._forget_ended()
        ready = any(process.table is None for process in self._idle)
        if not ready and len(self._idle) + len(self._busy) < MOST_PROCESSES:
            self._idle.append(_Process())

    async def run(self, work: bytes, table: Hashable, listen: Callable[[Progress], None]) -> Answer:
        """Call the pickled function, in the process that last had this table if it is free."""
        # A process that died while it started or waited is no fault of this work, so another gets a try.
        outcome = await self._try(work, table, listen) or await self._try(work, table, listen)
        if isinstance(outcome, Answer):
            return outcome
        raise outcome or RuntimeError("No process for large jobs could be started.")

    async def _try(
        self, work: bytes, table: Hashable, listen: Callable[[Progress], None]
    ) -> Answer | Exception | None:
        async with self._turns:
            process = self._take(table)
            listen(Progress(phase="Working", fraction=None))
            call = asyncio.ensure_future(asyncio.to_thread(process.call, work, listen))
            try:
                return await asyncio.shield(call)
            except asyncio.CancelledError:
                await asyncio.wait([call], timeout=GRACE_SECONDS)
                raise
            finally:
                self._busy.remove(process)
                if call.done():
                    self._rest(process)
                else:
                    process.end()

    def close(self) -> None:
        for process in [*self._idle, *self._busy]:
            process.end()

    def _forget_ended(self) -> None:
        self._idle = [process for process in self._idle if process.alive]

    def _take(self, table: Hashable) -> _Process:
        self._forget_ended()
        fitting = [process for process in self._idle if process.table == table]
        # One without a table is new, or has just read an upload: the latest is the likeliest to have this.
        free = [process for process in reversed(self._idle) if process.table is None]
        full = len(self._idle) + len(self._busy) >= MOST_PROCESSES
        process = next(iter(fitting or free or (self._idle if full else [])), None) or _Process()
        if process in self._idle:
            self._idle.remove(process)
        if process.expiry:
            process.expiry.cancel()
        process.table = table
        self._busy.add(process)
        return process

    def _rest(self, process: _Process) -> None:
        self._idle.append(process)
        process.expiry = asyncio.get_running_loop().call_later(IDLE_SECONDS, process.end)
        self.keep_one_ready()
