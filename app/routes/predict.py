"""Using the tree: one row's prediction, and the rules."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from treestep.app.scene import predicting
from treestep.app.server.asking import Asked

router = APIRouter()


@router.get("/api/predict")
async def predict(
    asked: Asked,
    row: Annotated[
        str, Query(description="A JSON object of values by column name. One left out is missing.")
    ],
    step: Annotated[int | None, Query(description="Use the tree grown up to this step, from 1.")] = None,
) -> Response:
    """One row's prediction, and its way down the tree."""
    return await asked.reply(predicting.predict, row=row, step=step)


@router.get("/api/rules")
async def rules(asked: Asked) -> Response:
    """Each node's if-then rule, with its support and accuracy."""
    return await asked.reply(predicting.rules)
