"""Long work says how far it is; whoever started it may listen."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypedDict


class Progress(TypedDict):
    phase: str
    fraction: float | None


listener: ContextVar[Callable[[Progress], None] | None] = ContextVar("listener", default=None)


def report(phase: str, fraction: float | None = None) -> None:
    if listen := listener.get():
        listen({"phase": phase, "fraction": fraction})
