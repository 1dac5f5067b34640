"""Spreads large jobs over threads. NumPy releases the interpreter's lock while it works."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

Job = TypeVar("Job")
Result = TypeVar("Result")

# Below this many cells, handing work over costs more than it saves.
_FEWEST_CELLS = 100_000
_THREADS = min(os.cpu_count() or 1, 4)


def map_jobs(work: Callable[[Job], Result], jobs: Sequence[Job], cells: int) -> list[Result]:
    if cells < _FEWEST_CELLS or len(jobs) < 2:
        return [work(job) for job in jobs]
    # Freeing one large block tells glibc to keep that much. Otherwise each thread hands its arrays back to
    # the system after every job, and a fifth of the time goes on page faults.
    np.empty(30 * 2**20, dtype=np.uint8)
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(work, jobs))
