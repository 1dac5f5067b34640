"""Spreads large chunks of work over threads. NumPy releases the GIL while it works."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent import futures
from contextvars import copy_context
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

# With less to do for each item, the threads spend longer waiting for the GIL than they save.
_FEWEST_CELLS_AN_ITEM = 40_000
# Python in a browser cannot start a thread.
_THREADS = 1 if sys.platform == "emscripten" else min(os.cpu_count() or 1, 4)


def parallel_map(function: Callable[[Item], Result], items: Sequence[Item], cells: int) -> list[Result]:
    """`cells` is the size of the whole work, in rows × columns."""
    if min(_THREADS, len(items)) < 2 or cells < _FEWEST_CELLS_AN_ITEM * len(items):
        return [function(item) for item in items]
    # Freeing one large block tells glibc to keep that much. Otherwise each thread hands its arrays back to
    # the system after every item, and a fifth of the time goes on page faults.
    np.empty(30 * 2**20, dtype=np.uint8)
    with futures.ThreadPoolExecutor(_THREADS) as pool:
        # `np.errstate` is a context variable, which a new thread would not inherit.
        contexts = [copy_context() for _ in items]
        return list(pool.map(lambda item, context: context.run(function, item), items, contexts))
