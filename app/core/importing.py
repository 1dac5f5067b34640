"""Speeds up a long run of imports."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def fast_imports() -> Iterator[None]:
    """Modules last as long as the process, so the garbage collector need never look at what they make."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
