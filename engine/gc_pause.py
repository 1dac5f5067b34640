"""Pauses Python's garbage collector while many records are made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

# Without it, a thread could find the collector stopped, and stop it for good just after another restarts it.
_lock = Lock()


@contextmanager
def gc_paused() -> Iterator[None]:
    """Nodes and steps form no cycles, yet searching them for some takes a quarter of a large tree's time."""
    with _lock:
        was_running = gc.isenabled()
        gc.disable()
    try:
        yield
    finally:
        if was_running:
            with _lock:
                gc.enable()
