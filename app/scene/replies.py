"""Every reply that the page can ask for without a server, for a copy that embeds them."""

from collections.abc import Iterator
from typing import Any

from treestep.app.explain.listing import code
from treestep.app.explain.listing_steps import code_pages, code_steps
from treestep.app.scene import details, predicting
from treestep.app.scene.accuracy import accuracy
from treestep.app.scene.details import MOST_CUTS, reply_key
from treestep.app.study import Study


def all_replies(study: Study, most_cuts: int = MOST_CUTS) -> Iterator[tuple[str, Any]]:
    """Each with its `Source` key: together they are the `replies` of `outline.bare_scene`.

    The curves come last and are most of the bytes. Each is thinned to `most_cuts`, and says so in `total`.
    """
    trace = study.trace
    yield "rules", predicting.rules(study)
    yield "accuracy", accuracy(study)
    yield "code", code(study)
    for page in code_pages(trace):
        yield reply_key("code_steps", page=page), code_steps(study, page=page)
    nodes = range(details.shown_nodes(trace))
    for node in nodes:
        yield reply_key("node", node=node), details.node_detail(study, node)
    for node in nodes:
        for candidate in trace.nodes[node].candidates:
            column = candidate.question.column
            yield reply_key("sweep", node=node, column=column), details.sweep(study, node, column, most_cuts)
