"""What the page draws of an ensemble."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from treestep.app.scene.ensembles import rates, stages, surfaces
from treestep.app.web.asking import Asked

router = APIRouter()


@router.get("/api/stage")
async def stage(asked: Asked, step: int) -> Response:
    """An ensemble at one step, from 1: its newest tree, what that does with each row, and the working."""
    return await asked.reply(stages.stage, step=step)


@router.get("/api/surface")
async def surface(
    asked: Asked,
    step: int,
    x: int,
    y: int | None = None,
    row: Annotated[str | None, Query(description="A JSON object of the other columns' values.")] = None,
) -> Response:
    """An ensemble's prediction over one or two columns, with the others held still."""
    return await asked.reply(surfaces.surface, step=step, x=x, y=y, row=row)


@router.get("/api/rates")
async def learning_rates(asked: Asked) -> Response:
    """Boosting's loss after each tree, at several learning rates."""
    return await asked.reply(rates.rates)
