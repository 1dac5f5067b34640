"""The Accuracy panel's figures."""

from fastapi import APIRouter, Response

from treestep.app.scene.accuracy import accuracy
from treestep.app.web.asking import Asked

router = APIRouter()


@router.get("/api/accuracy")
async def accuracy_by_stage(asked: Asked) -> Response:
    """Scores, confusions and importance after each step that changes the tree."""
    return await asked.reply(accuracy)
