"""The data of a one-file copy: its scene and replies, compressed to fit a budget."""

import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from treestep.app.api.calls import WRITING
from treestep.app.api.one_file.replies import all_replies
from treestep.app.api.routing import Snapshot
from treestep.app.core.json_text import to_json
from treestep.app.core.numbers import count
from treestep.app.core.progress import report
from treestep.app.scene.details import MOST_CUTS, shown_nodes
from treestep.app.scene.scene_json import bare_scene
from treestep.app.study import Study
from treestep.engine import Ints, LimitError

# Limits on a curve's cuts, tried in turn. Five keeps its ends, its best, a peak and a trough.
_CUT_LIMITS = (MOST_CUTS, 80, 40, 20, 10, 5)


class Budget(NamedTuple):
    megabytes: float
    steps: int
    # Curves are thinned until they have about this many cuts in all: each carries its own working.
    cuts: int


def packed_scene(study: Study, budget: Budget, most_bytes: int, snapshot: Snapshot) -> bytes:
    """The scene as JSON, compressed into at most `most_bytes`."""
    if (steps := len(study.shown.steps)) > budget.steps:
        raise _too_large(study, f"has {steps:,} steps, and a copy holds at most {budget.steps:,}")
    cuts = _curve_lengths(study)
    fitting = [most for most in _CUT_LIMITS if np.minimum(cuts, most).sum() <= budget.cuts]
    for most_cuts in fitting or _CUT_LIMITS[-1:]:
        packed, last_key = _compress(_json_chunks(study, snapshot._replace(most_cuts=most_cuts)), most_bytes)
        if len(packed) <= most_bytes:
            return packed
        # The curves come last. If it overflowed before them, thinning them cannot help.
        if not last_key.startswith(("sweep", "end")):
            break
    raise _too_large(study, f"does not fit in a copy's {budget.megabytes} MB, even with its curves thinned")


def _compress(chunks: Iterator[tuple[str, bytes]], most_bytes: int) -> tuple[bytes, str]:
    """Stops once the output is past `most_bytes`. Also gives the key of the last chunk that it took."""
    compressor, packed, key = zlib.compressobj(), bytearray(), ""
    for key, chunk in chunks:
        packed += compressor.compress(chunk)
        if len(packed) > most_bytes:
            return bytes(packed), key
    return bytes(packed + compressor.flush()), key


def _curve_lengths(study: Study) -> Ints:
    """Empty for an ensemble, since its members' curves have a limit of their own."""
    nodes = [] if study.whole else study.trace.nodes[: shown_nodes(study.trace)]
    return np.array([each.cuts for node in nodes for each in node.candidates], dtype=np.intp)


def _too_large(study: Study, reason: str) -> LimitError:
    if study.whole:
        return LimitError(f"This ensemble {reason}. Grow fewer trees, or pick one with member.")
    return LimitError(f"This tree {reason}. Grow a smaller one, with a lower max_depth or fewer columns.")


def _json_chunks(study: Study, snapshot: Snapshot) -> Iterator[tuple[str, bytes]]:
    """The JSON of `[scene, replies]`, a chunk at a time, each with its reply's key."""
    scene = bare_scene(study)
    # With the id, anyone who can reach the server could read the whole file.
    scene["table"] |= {"id": "", "notes": _notes(study, scene["points"], snapshot.most_cuts)}
    yield "scene", b"[%b,{" % to_json(scene)
    # There is a reply for each node and each candidate, so about as many as there are steps.
    steps = len(study.shown.steps)
    for done, (key, reply) in enumerate(all_replies(study, snapshot)):
        report(WRITING, min(done / steps, 1))
        yield key, b"%b%b:%b" % (b"," if done else b"", to_json(key), to_json(reply))
    yield "end", b"}]"


def _notes(study: Study, points: dict[str, Any], most_cuts: int) -> list[str]:
    """Notes on the whole file are left out: they name other columns and sheets, and quote stray lines."""
    source = study.source
    used = [role for role in source.roles if role.kind in ("feature", "target")]
    aside = sum(role.kind == "ignored" for role in source.roles)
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
