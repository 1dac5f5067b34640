"""Timing beside a peer, shared by the benchmarks."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    ours: float
    peer: str
    theirs: float
    target: float

    def __str__(self) -> str:
        ratio = self.theirs / self.ours
        cells = (f"{self.ours * 1000:,.1f} ms", self.peer, f"{self.theirs * 1000:,.1f} ms", f"{ratio:.1f}×")
        verdict = "" if ratio >= self.target else ", missed"
        return f"| {self.work} | {' | '.join(cells)} | {self.target:g}×{verdict} |"


HEADER = "| Work | treestep | Peer | Its time | Ratio | Target |\n| --- | --- | --- | --- | --- | --- |"


def best_time(work: Callable[[], object], budget: float = 2.0) -> float:
    """The best of the runs that fit the budget in seconds: at least two, or one if it alone takes longer."""
    times: list[float] = []
    while len(times) < 30 and (sum(times) < budget or (len(times) < 2 and sum(times) < 2 * budget)):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def in_turn(ours: Callable[[], object], theirs: Callable[[], object]) -> tuple[float, float]:
    """Each one's best time. They take turns, so that a busy spell of the machine falls on both."""
    turns, start = [], time.perf_counter()
    while len(turns) < 2 or time.perf_counter() - start < 4:
        turns.append((best_time(ours, 0.3), best_time(theirs, 0.3)))
    our_times, their_times = zip(*turns, strict=True)
    return min(our_times), min(their_times)
