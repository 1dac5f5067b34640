"""The explorer's page. Its script reads the table, the settings and the step from the address."""

from fastapi import APIRouter, Request, Response

from treestep.app.server.page import render_page

router = APIRouter()


@router.get("/", include_in_schema=False)
async def explorer(request: Request) -> Response:
    return render_page(request, "explorer.html")
