"""The data of a one-file explorer: the scene and every reply, within a budget, less what was set aside."""

import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from treestep.app.api.routing import Snapshot
from treestep.app.core.json_text import to_json
from treestep.app.core.numbers import count
from treestep.app.core.progress import report
from treestep.app.scene.details import MOST_CUTS, shown_nodes
from treestep.app.scene.outline import bare_scene
from treestep.app.scene.replies import all_replies
from treestep.app.study import Study
from treestep.engine import Ints, LimitError

# How many of a curve's cuts may be kept. The last leaves its ends, its best, a peak and a trough.
_THINNINGS = (MOST_CUTS, 80, 40, 20, 10, 5)


class Budget(NamedTuple):
    megabytes: float
    steps: int
    # Curves are thinned until they have about this many cuts in all: each carries its own working.
    cuts: int


def packed_scene(study: Study, budget: Budget, room: int, snapshot: Snapshot) -> bytes:
    """The scene as JSON, compressed into `room` bytes."""
    if (steps := len(study.shown.steps)) > budget.steps:
        raise _too_large(study, f"has {steps:,} steps, and a copy holds at most {budget.steps:,}")
    cuts = _curve_lengths(study)
    thinnings = [most for most in _THINNINGS if np.minimum(cuts, most).sum() <= budget.cuts]
    for most in thinnings or _THINNINGS[-1:]:
        packed, ended_at = _packed(_pieces(study, snapshot._replace(most_cuts=most)), room)
        if packed:
            return packed
        if not ended_at.startswith("sweep"):
            break
    raise _too_large(study, f"does not fit in a copy's {budget.megabytes} MB, even with its curves thinned")


def _curve_lengths(study: Study) -> Ints:
    """None for an ensemble, whose replies limit its trees' curves themselves."""
    nodes = [] if study.whole else study.trace.nodes[: shown_nodes(study.trace)]
    return np.array([each.cuts for node in nodes for each in node.candidates], dtype=np.intp)


def _too_large(study: Study, reason: str) -> LimitError:
    if study.whole:
        return LimitError(f"This ensemble {reason}. Grow fewer trees, or pick one with member.")
    return LimitError(f"This tree {reason}. Grow a smaller one, with a lower max_depth or fewer columns.")


def _packed(pieces: Iterator[tuple[str, bytes]], room: int) -> tuple[bytes, str]:
    """The compressed pieces; or else nothing, and the name of the piece that went past the room."""
    packer, packed = zlib.compressobj(), bytearray()
    for name, piece in pieces:
        packed += packer.compress(piece)
        if len(packed) > room:
            return b"", name
    packed += packer.flush()
    return (bytes(packed), "") if len(packed) <= room else (b"", "sweep")


def _pieces(study: Study, snapshot: Snapshot) -> Iterator[tuple[str, bytes]]:
    """JSON for a pair: the scene, then its replies by their keys."""
    scene = bare_scene(study)
    # With the id, anyone who can reach the server could read the whole file.
    scene["table"] |= {"id": "", "notes": _notes(study, scene["points"], snapshot.most_cuts)}
    yield "scene", b"[%b,{" % to_json(scene)
    # A reply for each node and each candidate is about one a step.
    steps = len(study.shown.steps)
    for done, (key, reply) in enumerate(all_replies(study, snapshot)):
        report("Writing out the steps", min(done / steps, 1))
        yield key, b"%b%b:%b" % (b"," if done else b"", to_json(key), to_json(reply))
    yield "sweep", b"}]"


def _notes(study: Study, points: dict[str, Any], most_cuts: int) -> list[str]:
    """Notes on the whole file are left out: they name other columns and sheets, and quote stray lines."""
    source = study.source
    used = [role for role in source.roles if role.job in ("feature", "target")]
    aside = sum(role.job == "ignored" for role in source.roles)
    unused = len(source.grid.cells) - len(np.unique(source.rows))
    sampled = len(points["rows"]) < points["total"]
    thinned = most_cuts < min(MOST_CUTS, _curve_lengths(study).max(initial=0))
    notes = [
        f"This copy leaves out {count(aside, 'column')} that the tree does not use." if aside else "",
        f"This copy leaves out {count(unused, 'row')} that the tree could not use." if unused else "",
        f"This copy holds {len(points['rows']):,} sampled rows. Its numbers come from all rows."
        if sampled
        else "",
        f"Long gain curves show at most {most_cuts} of their thresholds, the best among them."
        if thinned
        else "",
        *(note for role in used for note in role.typed.notes),
        *study.model.notes,
    ]
    return list(filter(None, notes))
