"""Why two settings give different trees."""

from collections.abc import Sequence
from typing import Annotated, Any

from treestep.app.api.routing import Router
from treestep.app.compare.versus import VERSUS_HELP, comparison, second_settings
from treestep.app.query import Query
from treestep.app.study import Study
from treestep.engine import Option

router = Router()

Versus = Annotated[Sequence[str], Option(VERSUS_HELP, "texts")]


@router.get("/api/compare")
def compare(study: Study, query: Query, versus: Versus = ()) -> dict[str, Any]:
    """Where this tree and a second one part, with each cause and both sides' working."""
    return comparison(study, second_settings(dict(query.growing), versus))
