"""Builds the FastAPI application from the table of routes."""

from importlib.metadata import version
from inspect import getdoc
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.datastructures import State
from starlette.requests import ClientDisconnect

from treestep.app.api.pages import PAGE_PATHS
from treestep.app.api.parsing import parse_request
from treestep.app.api.responses import status_of
from treestep.app.api.routes import all_routes
from treestep.app.api.routing import Route
from treestep.app.tables.limits import TOO_LARGE
from treestep.app.web.errors import refusal
from treestep.app.web.openapi import add_parameters
from treestep.app.web.page import page
from treestep.app.web.responding import respond
from treestep.engine import InputError


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        return add_parameters(super().openapi())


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
    for route in all_routes():
        add_route(api, route)
    for path in PAGE_PATHS:
        api.add_api_route(path, page, include_in_schema=False)
    _handle_errors(api)
    return api


def add_route(api: FastAPI, route: Route) -> None:
    async def endpoint(request: Request) -> Response:
        body = await request.body() if "body" in route.parameters else b""
        call = parse_request(route, str(request.query_params), body, request.scope["nonce"])
        return await respond(request, call)

    api.add_api_route(
        route.path,
        endpoint,
        methods=[route.method],
        name=route.function.__name__,
        description=getdoc(route.function),
        include_in_schema=route.in_openapi,
    )


def _handle_errors(api: FastAPI) -> None:
    @api.exception_handler(InputError)
    async def bad_input(_: Request, error: InputError) -> Response:
        return refusal(status_of(error), str(error), error.setting)

    @api.exception_handler(413)
    async def body_too_large(_: Request, __: Exception) -> Response:
        return refusal(413, TOO_LARGE)

    @api.exception_handler(ClientDisconnect)
    async def client_gone(_: Request, __: ClientDisconnect) -> Response:
        return refusal(400, "The request was cancelled.")
