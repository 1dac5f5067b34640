"""Long work reports its progress; whoever started it may listen."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypedDict


class Progress(TypedDict):
    phase: str
    fraction: float | None


Listener = Callable[[Progress], None]
# Of a job that has begun, but has not yet reported anything.
WORKING = Progress(phase="Working", fraction=None)

listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(phase: str, fraction: float | None = None) -> None:
    if listen := listener.get():
        listen({"phase": phase, "fraction": fraction})
