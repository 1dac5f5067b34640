"""The Code panel's listing, and where it stands at each step."""

from fastapi import APIRouter, Response

from treestep.app.scene.code import code
from treestep.app.scene.code_steps import code_steps
from treestep.app.web.asking import Asked

router = APIRouter()


@router.get("/api/code")
async def get_code(asked: Asked) -> Response:
    """A plain Python program that grows this tree, as highlighted lines."""
    return await asked.reply(code)


@router.get("/api/code_steps")
async def get_code_steps(asked: Asked, page: int = 0) -> Response:
    """The program's line, variables and formula at 200 steps, from step 200 × page."""
    return await asked.reply(code_steps, page=page)
