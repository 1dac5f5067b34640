"""Does each job once however many ask, remembers its answer, and stops it when nobody waits."""

import asyncio
import pickle
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

from treestep.app.core.cache import Cache
from treestep.app.core.progress import Progress
from treestep.app.web.jobs.answers import WRITING, Answer
from treestep.app.web.jobs.processes import Processes
from treestep.app.web.jobs.threads import Threads


@dataclass(frozen=True)
class Work:
    # Equal keys give equal answers.
    key: bytes
    # To call in a thread, with the reply function as its first argument; or pickled, for a process.
    call: "partial[Answer] | bytes"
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
    def __init__(self, processes: Processes | None = None) -> None:
        # The least size bounds their number too.
        self.answers: Cache[Answer] = Cache(64_000_000, lambda answer: max(len(answer.gzipped), 16_000))
        self.processes = processes or Processes()
        self._threads = Threads()
        # Lanes, or one reply in a lane, that were too long for a thread.
        self._slow: Cache[bool] = Cache(1000, lambda _: 1)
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
        self._threads.close()

    async def _run(self, work: Work, job: Job) -> Answer:
        call = work.call
        answer = None if isinstance(call, bytes) else await self._try_thread(call, work.lane, job)
        if answer is None:
            async with self._turn(("process", work.lane)):
                pickled = call if isinstance(call, bytes) else pickle.dumps(call)
                answer = await self.processes.run(pickled, work.table, job.note)
        return self.answers.put(work.key, answer) if work.pure else answer

    async def _try_thread(self, call: "partial[Answer]", lane: Hashable, job: Job) -> Answer | None:
        reply_in_lane = (call.args[0], lane)
        async with self._turn(lane):
            if self._slow.get(lane) or self._slow.get(reply_in_lane):
                return None
            phases = set()

            def note(progress: Progress) -> None:
                phases.add(progress["phase"])
                job.note(progress)

            note(Progress(phase="Working", fraction=None))
            answer = await self._threads.run(call, note)
            if answer is None:
                # A slow export must not send the quick replies about its tree away too.
                self._slow.put(reply_in_lane if WRITING in phases else lane, True)
            return answer

    def _turn(self, lane: Hashable) -> asyncio.Lock:
        return self._lanes.setdefault(lane, asyncio.Lock())
