"""Worker processes for large jobs.

The usual pools cannot do this job: a table's work must go to the worker that has the table in memory,
a worker reports its progress, and one whose job is cancelled is killed without harm to the others.
"""

import asyncio
import multiprocessing
import pickle
from collections.abc import Callable
from typing import TypeVar, cast

from treestep.app.core.progress import WORKING, Listener
from treestep.app.web.jobs.worker import Outcome, run_jobs
from treestep.engine import LimitError

MAX_WORKERS = 3
IDLE_SECONDS = 600
# A cancelled job may finish within this time: that is cheaper than reading its table again.
GRACE_SECONDS = 1.0
STOPPED = "The work was stopped, most likely for want of memory. Try a smaller table."

Result = TypeVar("Result")


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, child_pipe = context.Pipe()
        self._process = context.Process(target=run_jobs, args=(child_pipe,), daemon=True)
        self._process.start()
        child_pipe.close()
        self._killed = False
        # The id of the table that it has in memory.
        self.table: str | None = None
        self.idle_timer: asyncio.TimerHandle | None = None

    @property
    def alive(self) -> bool:
        return not self._killed and self._process.is_alive()

    def run(self, function: Callable[[], object], on_progress: Listener) -> Outcome | None:
        """Blocks until the job ends. None if the process died before it began the job."""
        begun = False
        try:
            self._pipe.send_bytes(pickle.dumps(function))
            while not isinstance(message := self._pipe.recv(), Outcome):
                begun = True
                on_progress(message)
        except (EOFError, OSError):
            self.kill()
            return Outcome(error=LimitError(STOPPED)) if begun else None
        return message

    def kill(self) -> None:
        self._killed = True
        self._process.kill()


class ProcessPool:
    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(MAX_WORKERS)
        # The longest idle comes first.
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()

    async def run(self, function: Callable[[], Result], table: str | None, on_progress: Listener) -> Result:
        """Call a picklable function, in the worker that last had this table if it is free."""
        # A worker that died while it started or waited is no fault of this job, so another gets a try.
        for _ in range(2):
            if outcome := await self._run_once(function, table, on_progress):
                if outcome.error:
                    raise outcome.error
                return cast(Result, outcome.result)
        raise RuntimeError("No process for large jobs could be started.")

    def start_spare(self) -> None:
        """Keep a worker without a table, so that the next large table does not wait for its imports."""
        self._drop_dead()
        if not self._full and all(worker.table for worker in self._idle):
            self._idle.append(_Worker())

    def close(self) -> None:
        for worker in [*self._idle, *self._busy]:
            worker.kill()

    async def _run_once(
        self, function: Callable[[], object], table: str | None, on_progress: Listener
    ) -> Outcome | None:
        async with self._slots:
            worker = self._acquire(table)
            on_progress(WORKING)
            running = asyncio.ensure_future(asyncio.to_thread(worker.run, function, on_progress))
            try:
                return await asyncio.shield(running)
            except asyncio.CancelledError:
                await asyncio.wait([running], timeout=GRACE_SECONDS)
                raise
            finally:
                self._busy.remove(worker)
                if running.done():
                    self._release(worker)
                else:
                    worker.kill()

    def _acquire(self, table: str | None) -> _Worker:
        self._drop_dead()
        with_table = [worker for worker in self._idle if worker.table == table]
        # One without a table is new, or has just read an upload: the latest is the likeliest to have this.
        spare = [worker for worker in reversed(self._idle) if worker.table is None]
        if candidates := with_table or spare or (self._idle if self._full else []):
            worker = candidates[0]
            self._idle.remove(worker)
        else:
            worker = _Worker()
        if worker.idle_timer:
            worker.idle_timer.cancel()
        worker.table = table
        self._busy.add(worker)
        return worker

    def _release(self, worker: _Worker) -> None:
        self._idle.append(worker)
        worker.idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, worker.kill)
        self.start_spare()

    @property
    def _full(self) -> bool:
        return len(self._idle) + len(self._busy) >= MAX_WORKERS

    def _drop_dead(self) -> None:
        self._idle = [worker for worker in self._idle if worker.alive]
