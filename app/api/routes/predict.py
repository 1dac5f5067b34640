"""Predictions for a file of new rows."""

from typing import Any

from treestep.app.api.routing import Router
from treestep.app.scene.predictions import predictions
from treestep.app.study import Study

router = Router()


@router.post("/api/predictions")
def predict_file(study: Study, body: bytes, name: str = "rows.csv") -> dict[str, Any]:
    """The finished tree's prediction for each row of the file in the body. The file is not stored."""
    return predictions(study, body, name)
