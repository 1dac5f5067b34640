"""What the page draws."""

from fastapi import APIRouter, Response

from treestep.app.scene import details, outline
from treestep.app.web.asking import Asked

router = APIRouter()


@router.get("/api/scene")
async def scene(asked: Asked) -> Response:
    """The nodes, the points and each step's sentence."""
    return await asked.reply(outline.scene)


@router.get("/api/node")
async def node(asked: Asked, node: int) -> Response:
    """One node's candidates, and the working of its steps."""
    return await asked.reply(details.node_detail, node=node)


@router.get("/api/sweep")
async def sweep(asked: Asked, node: int, column: int) -> Response:
    """Every way to split a node on one column, worked out. A long list is thinned."""
    return await asked.reply(details.sweep, node=node, column=column)
