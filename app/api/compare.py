"""Why two settings give different trees."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from treestep.app.compare.versus import VERSUS_HELP, comparison, second_settings
from treestep.app.web.asking import Asked

router = APIRouter()


@router.get("/api/compare")
async def compare(
    asked: Asked, versus: Annotated[list[str], Query(default_factory=list, description=VERSUS_HELP)]
) -> Response:
    """Where this tree and a second one part, with each cause and both sides' working."""
    return await asked.reply(comparison, settings=second_settings(dict(asked.query.growing), versus))
