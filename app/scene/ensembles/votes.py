"""`api/predict` of an ensemble: one row, with each member's vote or contribution."""

from collections.abc import Sequence
from typing import Any
from weakref import ref

from treestep.app.core.cache import Cache
from treestep.app.explain.ensembles.votes import Votes
from treestep.engine import Column, Ensemble

# Stepping asks about one row again and again, each time with one more member.
_answers: Cache[list[float]] = Cache(4_000_000, lambda answers: 1_000 + 32 * len(answers))


def votes(ensemble: Ensemble, columns: Sequence[Column], name: str, last: int) -> dict[str, Any]:
    """`name` is the row's cache key."""
    key = (ref(ensemble), name)
    known = _answers.get(key) or []
    more = [float(ensemble.answers(member, columns)[0]) for member in range(len(known), last + 1)]
    result = Votes(ensemble, _answers.put(key, known + more)[: last + 1])
    return {
        "prediction": result.prediction,
        "text": result.verdict(),
        "path": [],
        "turns": [],
        "votes": [
            {"member": member + 1, "answer": answer, "text": text}
            for member, (answer, text) in enumerate(result.lines())
        ],
    }
