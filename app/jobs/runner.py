"""Does each job once however many ask, remembers its answer, and stops it when nobody waits."""

import asyncio
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from treestep.app.cache import Cache
from treestep.app.jobs.answers import Answer
from treestep.app.jobs.processes import Processes
from treestep.app.progress import Progress

# More threads would only take the interpreter away from the one that answers requests.
THREADS = 2


@dataclass(frozen=True)
class Work:
    # Equal keys give equal answers.
    key: bytes
    # A function to call in a thread, or a pickled one for a process.
    call: Callable[[], Answer] | bytes
    # Work in one lane takes turns, so that the second finds the table and the trace that the first made.
    lane: Hashable
    # The id of the table that it reads; None for an upload.
    table: str | None
    # Whether the answer may be remembered. Work that stores a table must really run.
    pure: bool


@dataclass(eq=False)
class Job:
    task: "asyncio.Future[Answer]" = field(init=False)
    progress: Progress = field(default_factory=lambda: Progress(phase="Waiting for a turn", fraction=None))
    waiting: int = 0

    def note(self, progress: Progress) -> None:
        self.progress = progress


class Runner:
    def __init__(self) -> None:
        # The least size bounds their number too.
        self.answers: Cache[Answer] = Cache(64_000_000, lambda answer: max(len(answer.gzipped), 16_000))
        self.processes = Processes()
        self._threads = ThreadPoolExecutor(THREADS)
        self._jobs: dict[bytes, Job] = {}
        self._lanes: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    @contextmanager
    def join(self, work: Work) -> Iterator[Job]:
        """The job that does this work. It is cancelled when the last one to have joined leaves."""
        job = self._jobs.get(work.key)
        if job is None:
            job = self._jobs[work.key] = Job()
            job.task = asyncio.ensure_future(self._run(work, job))
        job.waiting += 1
        try:
            yield job
        finally:
            job.waiting -= 1
            if not job.waiting:
                del self._jobs[work.key]
                job.task.cancel()

    def close(self) -> None:
        self.processes.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _run(self, work: Work, job: Job) -> Answer:
        async with self._lanes.setdefault(work.lane, asyncio.Lock()):
            if isinstance(work.call, bytes):
                answer = await self.processes.run(work.call, work.table, job.note)
            else:
                job.note(Progress(phase="Working", fraction=None))
                answer = await asyncio.get_running_loop().run_in_executor(self._threads, work.call)
        return self.answers.put(work.key, answer) if work.pure else answer
