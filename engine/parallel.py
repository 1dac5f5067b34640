"""Spreads large jobs over threads. NumPy releases the interpreter's lock while it works."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

import numpy as np

Job = TypeVar("Job")
Result = TypeVar("Result")

# In smaller jobs, the threads spend longer waiting for the interpreter's lock than they save.
_FEWEST_CELLS_IN_A_JOB = 40_000
_THREADS = min(os.cpu_count() or 1, 4)


def map_jobs(work: Callable[[Job], Result], jobs: Sequence[Job], cells: int) -> list[Result]:
    if len(jobs) < 2 or cells < _FEWEST_CELLS_IN_A_JOB * len(jobs):
        return [work(job) for job in jobs]
    # Freeing one large block tells glibc to keep that much. Otherwise each thread hands its arrays back to
    # the system after every job, and a fifth of the time goes on page faults.
    np.empty(30 * 2**20, dtype=np.uint8)
    with ThreadPoolExecutor(_THREADS) as pool:
        # NumPy keeps its handling of errors in the context.
        return list(
            pool.map(lambda job, context: context.run(work, job), jobs, [copy_context() for _ in jobs])
        )
