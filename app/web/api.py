"""Puts the routes together, and turns their errors into refusals."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import State
from starlette.requests import ClientDisconnect

from treestep.app.api import routers
from treestep.app.tables.limits import TOO_LARGE
from treestep.app.web.errors import refusal, status_of
from treestep.app.web.spec import with_settings
from treestep.engine import InputError


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        return with_settings(super().openapi())


def create_api(state: State) -> FastAPI:
    api = _Api(
        title="treestep",
        version=version("treestep"),
        # FastAPI's own documentation pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        # A redirect would lose a proxy's path prefix.
        redirect_slashes=False,
        servers=[{"url": "."}],
    )
    api.state = state
    for router in routers():
        api.include_router(router)
    _handle_errors(api)
    return api


def _handle_errors(api: FastAPI) -> None:
    @api.exception_handler(InputError)
    async def bad_input(_: Request, error: InputError) -> Response:
        return refusal(status_of(error), str(error), error.setting)

    @api.exception_handler(RequestValidationError)
    async def bad_parameter(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"][1:])) or first["loc"][0]
        if first["type"] == "missing":
            return refusal(400, f"The request needs a value for {name}.")
        return refusal(400, f"The value of {name} cannot be used: {first['msg']}.")

    @api.exception_handler(413)
    async def body_too_large(_: Request, __: Exception) -> Response:
        return refusal(413, TOO_LARGE)

    @api.exception_handler(ClientDisconnect)
    async def nobody_listening(_: Request, __: ClientDisconnect) -> Response:
        return refusal(400, "The request was cancelled.")
