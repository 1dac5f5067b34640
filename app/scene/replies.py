"""Every reply that the page can ask for without a server, for a copy that embeds them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from treestep.app.scene import details, predicting
from treestep.app.scene.accuracy import accuracy
from treestep.app.scene.code import code
from treestep.app.scene.code_steps import code_pages, code_steps
from treestep.app.scene.details import MOST_CUTS, reply_key
from treestep.app.scene.ensembles import rates, stages
from treestep.app.scene.outline import bare_scene
from treestep.app.study import Study
from treestep.engine.ensembles import Ensemble

# The steps of all the members that a copy of an ensemble holds.
MOST_MEMBER_STEPS = 1_500
_MOST_MEMBER_CUTS = 10
# Each prediction lists a path or every vote so far, so a longer run holds only a few.
MOST_PREDICTIONS = 300


class OnShow(NamedTuple):
    """What was on the screen when the copy was made, and needs replies of its own."""

    # From 1.
    step: int = 1
    # The row in Predict, as `api/predict` takes it.
    row: str | None = None
    # The columns that the split being tried may be on.
    tried: tuple[int, ...] = ()


NOTHING = OnShow()


def all_replies(
    study: Study, most_cuts: int = MOST_CUTS, on_show: OnShow = NOTHING
) -> Iterator[tuple[str, object]]:
    """Each with its `Source` key: together they are the `replies` of `outline.bare_scene`.

    The curves come last and are most of the bytes. Each is thinned to `most_cuts`, and says so in `total`.
    """
    if on_show.row is not None:
        for step in _predicted_steps(study, on_show.step):
            yield reply_key("predict", step=step), predicting.predict(study, on_show.row, step)
    if study.whole:
        yield from _ensemble_replies(study, study.whole, most_cuts, on_show.row)
        return
    trace = study.trace
    yield "rules", predicting.rules(study)
    yield "accuracy", accuracy(study)
    yield "code", code(study)
    for page in code_pages(trace):
        yield reply_key("code_steps", page=page), code_steps(study, page=page)
    nodes = range(details.shown_nodes(trace))
    for node in nodes:
        yield reply_key("node", node=node), details.node_detail(study, node)
    stepped = trace.steps[min(max(on_show.step, 1), len(trace.steps)) - 1].node
    for node in nodes:
        # Pruning may have put another node in the step's place.
        may_show = node == stepped or trace.nodes[node].replaces is not None
        for column in details.swept_columns(trace.nodes[node]):
            most = MOST_CUTS if may_show and column in on_show.tried else most_cuts
            yield reply_key("sweep", node=node, column=column), details.sweep(study, node, column, most)


def _predicted_steps(study: Study, shown: int) -> list[int]:
    """The first step, and those that change the tree or make a leaf. The page asks about no others."""
    outline = bare_scene(study)["steps"]
    steps = [
        at for at, step in enumerate(outline, 1) if at == 1 or step["reshapes"] or step["kind"] == "leaf"
    ]
    if len(steps) <= MOST_PREDICTIONS:
        return steps
    return sorted({1, max(step for step in steps if step <= max(shown, 1)), steps[-1]})


def _ensemble_replies(
    study: Study, ensemble: Ensemble, most_cuts: int, row: str | None
) -> Iterator[tuple[str, object]]:
    """A member is a scene of its own, with its replies. The first ones are held, as many as fit."""
    for step in range(1, len(ensemble.members) + 1):
        yield from stages.step_replies(study, ensemble, step).items()
    yield reply_key("stage", step=len(ensemble.steps)), stages.stage(study, len(ensemble.steps))
    if not ensemble.is_bagged:
        yield "rates", rates.rates(study)
    steps = 0
    for number, trace in enumerate(ensemble.members, 1):
        steps += len(trace.steps)
        if steps > MOST_MEMBER_STEPS:
            return
        member = replace(study, member=number)
        replies = dict(all_replies(member, min(most_cuts, _MOST_MEMBER_CUTS), OnShow(row=row)))
        # The table's id and notes are the ensemble's to give.
        scene = bare_scene(member)
        scene["target"] = scene.pop("table")["target"]
        yield reply_key("member", number=number), {**scene, "replies": replies}
