"""The whole trace, for scripts."""

from fastapi import APIRouter, Response

from treestep.app.trace_json import trace_json
from treestep.app.web.asking import Asked

router = APIRouter()


@router.get("/api/trace")
async def trace(asked: Asked) -> Response:
    """Every node and step of the tree that these settings grow."""
    return await asked.reply(trace_json)
