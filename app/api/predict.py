"""Using the tree: predictions for one row or a file, and the rules."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from treestep.app.scene import predicting, predictions
from treestep.app.web.asking import Asked
from treestep.app.web.spec import UPLOAD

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


@router.post("/api/predictions", openapi_extra={"requestBody": UPLOAD["requestBody"]})
async def predict_file(asked: Asked, name: str = "rows.csv") -> Response:
    """The finished tree's prediction for each row of the file in the body. The file is not stored."""
    return await asked.file_reply(predictions.predictions, name=name)


@router.get("/api/rules")
async def rules(asked: Asked) -> Response:
    """Each node's if-then rule, with its support and accuracy."""
    return await asked.reply(predicting.rules)
