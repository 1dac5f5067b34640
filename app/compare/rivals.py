"""A replayed tree beside treestep's own algorithms, worked out ahead for an explorer that has no server."""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote

from treestep.app.compare.versus import side_by_side
from treestep.app.scene.details import reply_key
from treestep.app.scene.scene_json import picture_scene
from treestep.app.study import Study, node_limit
from treestep.engine import InputError, Trace, grow_table
from treestep.engine.trace import ReplayedTrace

# A rival is given these of the model's limits. C4.5 keeps its own.
_SHARED_LIMITS = ("max_depth", "min_samples_leaf", "min_samples_split", "max_leaves")


def rival(trace: Trace, algorithm: str) -> Trace:
    """treestep's own tree on the same rows and weights."""
    settings: dict[str, object] = {"algorithm": algorithm}
    if algorithm != "c45":
        settings |= {name: getattr(trace.settings, name) for name in _SHARED_LIMITS}
    if algorithm == "cart":
        assert trace.context.estimator
        settings["criterion"] = trace.settings.criterion
        if alpha := trace.context.estimator.params["ccp_alpha"]:
            settings |= {"prune": "cost_complexity", "alpha": float(alpha)}
    return grow_table(
        replace(trace.table, parts=trace.parts), settings, node_limit(len(trace.table.features))
    )


def rival_replies(study: Study) -> Iterator[tuple[str, object]]:
    """What `api/compare` would reply, each with the second tree's picture. Only a replayed tree has any."""
    if not isinstance(trace := study.model, ReplayedTrace):
        return
    for algorithm in ("cart", "id3", "c45") if trace.classes else ("cart", "id3"):
        try:
            other = rival(trace, algorithm)
            reply = {**side_by_side(trace, other), "settings": {}, "scene": picture_scene(other)}
        except InputError as error:
            reply = {"error": f"The second tree: {error}"}
        yield reply_key("compare", versus=quote(f"algorithm={algorithm}")), reply
