"""The replies that a one-file copy holds in place of a server, made from the explorer's routes."""

from collections.abc import Container, Iterator
from dataclasses import replace

from treestep.app.api.explorer import router
from treestep.app.api.routing import Snapshot
from treestep.app.scene.details import MOST_CUTS, reply_key
from treestep.app.scene.scene_json import bare_scene
from treestep.app.study import Study
from treestep.engine.ensembles import Ensemble

# A copy of an ensemble holds its first members, up to this many steps in all.
MOST_MEMBER_STEPS = 1_500
_MOST_MEMBER_CUTS = 10
# A copy holds one row's predictions and one version of each curve, so the page looks them up without these.
_NOT_IN_KEY = ("row", "most_cuts")
_DEFAULT_SNAPSHOT = Snapshot(MOST_CUTS)


def all_replies(
    study: Study, snapshot: Snapshot = _DEFAULT_SNAPSHOT, nodes: Container[int] | None = None
) -> Iterator[tuple[str, object]]:
    """The `replies` of a scene, each with the key that the page looks it up by. `nodes` keeps only theirs."""
    for route in router.routes:
        for arguments in route.embed(study, snapshot) if route.embed else ():
            if nodes is not None and "node" in arguments and arguments["node"] not in nodes:
                continue
            in_key = {name: value for name, value in arguments.items() if name not in _NOT_IN_KEY}
            yield reply_key(route.path.removeprefix("/api/"), **in_key), route.function(study, **arguments)
    if study.whole:
        yield from _member_scenes(study, study.whole, snapshot)


def _member_scenes(study: Study, ensemble: Ensemble, snapshot: Snapshot) -> Iterator[tuple[str, object]]:
    """Each member is a scene of its own, with its own replies."""
    snapshot = Snapshot(min(snapshot.most_cuts, _MOST_MEMBER_CUTS), row=snapshot.row)
    steps = 0
    for number, trace in enumerate(ensemble.members, 1):
        steps += len(trace.steps)
        if steps > MOST_MEMBER_STEPS:
            return
        member = replace(study, member=number)
        replies = dict(all_replies(member, snapshot))
        scene = bare_scene(member)
        # The page takes the table's id and notes from the ensemble's scene.
        scene["target"] = scene.pop("table")["target"]
        yield reply_key("member", number=number), {**scene, "replies": replies}
