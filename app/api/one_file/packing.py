"""The data of a one-file copy: its scene and replies, compressed to fit a budget."""

import zlib
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from treestep.app.api.calls import WRITING
from treestep.app.api.one_file.replies import all_replies
from treestep.app.api.routing import Snapshot
from treestep.app.compare.rivals import rival_replies
from treestep.app.core.json_text import to_json
from treestep.app.core.numbers import count
from treestep.app.core.progress import report
from treestep.app.explain.steps import sentences
from treestep.app.scene.details import MOST_CUTS, shown_nodes, steps_by_node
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
    # A tree with more steps is not refused: the copy holds every sentence, but only some nodes' arithmetic.
    in_part: bool = False


def check_steps(study: Study, budget: Budget) -> None:
    steps = len(study.shown.steps)
    if steps > budget.steps and (study.whole or not budget.in_part):
        raise _too_large(study, f"has {steps:,} steps, and a copy holds at most {budget.steps:,}")


def _worked_nodes(study: Study, budget: Budget, step: int) -> Collection[int]:
    """The nodes whose arithmetic a copy holds. If not all: the way down to `step`, and then the largest."""
    if study.whole:
        return ()
    trace = study.trace
    if len(trace.steps) <= budget.steps:
        return range(shown_nodes(trace))
    steps = steps_by_node(trace)
    path = [node.id for node in trace.lineage(trace.steps[step - 1].node)]
    ranked = [*dict.fromkeys([*reversed(path), *sorted(steps, key=lambda node: -trace.nodes[node].samples)])]
    # A step has at most one curve, so the curves of these fit the budget when they are thinnest.
    so_far = np.cumsum([len(steps.get(node, ())) for node in ranked])
    return set(ranked[: max(int(so_far.searchsorted(budget.cuts // _CUT_LIMITS[-1])), 1)])


def left_out_note(study: Study, budget: Budget, step: int) -> str:
    """Empty if the copy holds the arithmetic of every node."""
    if study.whole or len(study.trace.steps) <= budget.steps:
        return ""
    return (
        f"This copy has all {len(study.trace.steps):,} steps, but the candidates and the working of only "
        f"{len(_worked_nodes(study, budget, step)):,} of the {shown_nodes(study.trace):,} nodes: the "
        "largest, and those on the way to the step that it opens at. "
        "For another, set step to one of its steps."
    )


def packed_scene(study: Study, budget: Budget, most_bytes: int, snapshot: Snapshot) -> bytes:
    """The scene as JSON, compressed into at most `most_bytes`."""
    check_steps(study, budget)
    nodes = _worked_nodes(study, budget, snapshot.step)
    cuts = _curve_lengths(study, nodes)
    fitting = [most for most in _CUT_LIMITS if np.minimum(cuts, most).sum() <= budget.cuts]
    rivals = list(rival_replies(study))
    for most_cuts in fitting or _CUT_LIMITS[-1:]:
        scene = _scene(study, most_cuts, cuts, left_out_note(study, budget, snapshot.step))
        replies = chain(rivals, all_replies(study, snapshot._replace(most_cuts=most_cuts), nodes))
        packed, last_key = _compress(_json_chunks(scene, replies), most_bytes)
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


def _curve_lengths(study: Study, nodes: Collection[int]) -> Ints:
    return np.array(
        [each.cuts for node in nodes for each in study.trace.nodes[node].candidates], dtype=np.intp
    )


def _too_large(study: Study, reason: str) -> LimitError:
    if study.whole:
        return LimitError(f"This ensemble {reason}. Grow fewer trees, or pick one with member.")
    return LimitError(f"This tree {reason}. Grow a smaller one, with a lower max_depth or fewer columns.")


def _scene(study: Study, most_cuts: int, cuts: Ints, left_out: str) -> dict[str, Any]:
    scene = bare_scene(study)
    thinned = most_cuts < min(MOST_CUTS, cuts.max(initial=0))
    notes = [left_out, *_notes(study, scene["points"], most_cuts if thinned else None)]
    # With the id, anyone who can reach the server could read the whole file.
    scene["table"] |= {"id": "", "notes": list(filter(None, notes))}
    # A server sends the later sentences with their nodes' arithmetic, which this copy may not hold.
    if untold := [index for index, step in enumerate(scene["steps"]) if step["text"] is None]:
        for index, text in zip(untold, sentences(study.trace, untold), strict=True):
            scene["steps"][index]["text"] = text
    return scene


def _json_chunks(scene: dict[str, Any], replies: Iterator[tuple[str, object]]) -> Iterator[tuple[str, bytes]]:
    """The JSON of `[scene, replies]`, a chunk at a time, each with its reply's key."""
    yield "scene", b"[%b,{" % to_json(scene)
    # There is a reply for each node and each candidate, so about as many as there are steps.
    steps = len(scene["steps"])
    for done, (key, reply) in enumerate(replies):
        report(WRITING, min(done / steps, 1))
        yield key, b"%b%b:%b" % (b"," if done else b"", to_json(key), to_json(reply))
    yield "end", b"}]"


def _notes(study: Study, points: dict[str, Any], most_cuts: int | None) -> list[str]:
    """Notes on the whole file are left out: they name other columns and sheets, and quote stray lines."""
    source = study.source
    used = [role for role in source.roles if role.kind in ("feature", "target")]
    aside = sum(role.kind == "ignored" for role in source.roles)
    unused = len(source.grid.cells) - len(np.unique(source.rows))
    sampled = len(points["rows"]) < points["total"]
    return [
        f"This copy leaves out {count(aside, 'column')} that the tree does not use." if aside else "",
        f"This copy leaves out {count(unused, 'row')} that the tree could not use." if unused else "",
        f"This copy holds {len(points['rows']):,} sampled rows. Its numbers come from all rows."
        if sampled
        else "",
        f"Long gain curves show at most {most_cuts} of their thresholds, the best among them."
        if most_cuts
        else "",
        *(note for role in used for note in role.typed.notes),
        *study.model.notes,
    ]
