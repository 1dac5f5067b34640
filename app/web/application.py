"""The application. It serves the explorer's page and files itself, and passes the rest to the API.

FastAPI and the routes take as long to import as the browser takes to load the page, so both happen at once.
"""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from functools import cache

from starlette.applications import Starlette
from starlette.datastructures import State
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from treestep.app.core.importing import importing
from treestep.app.tables import MOST_BYTES
from treestep.app.web.admission import Admission
from treestep.app.web.errors import refusal
from treestep.app.web.guard import Guard
from treestep.app.web.hosting import Hosting
from treestep.app.web.jobs.processes import Processes
from treestep.app.web.jobs.runner import Runner
from treestep.app.web.page import explorer_page
from treestep.app.web.static import static_file

# A browser that is already waiting gets its page first: beside an import, each file read waits its turn.
HEAD_START_SECONDS = 0.02


def create_app(
    hosting: Hosting | None = None, processes: Processes | None = None, *, warm: bool = False
) -> Starlette:
    """With `warm`, a process for large jobs is started once the first page has had time to load."""

    @asynccontextmanager
    async def running(app: Starlette) -> AsyncIterator[None]:
        with closing(Runner(processes)) as runner:
            app.state.runner = runner
            loop = asyncio.get_running_loop()
            loop.call_later(HEAD_START_SECONDS, loading)
            if warm:
                loop.call_later(2, runner.processes.keep_one_ready)
            yield

    @cache
    def loading() -> Future[ASGIApp]:
        return ThreadPoolExecutor(1).submit(_load_api, app.state)

    async def api(scope: Scope, receive: Receive, send: Send) -> None:
        if not loading().done():
            await asyncio.shield(asyncio.wrap_future(loading()))
        await loading().result()(scope, receive, send)

    hosting = hosting or Hosting()
    app = Starlette(
        routes=[Route("/", explorer_page), Route("/static/{name:path}", static_file)],
        exception_handlers={HTTPException: _refused},
        lifespan=running,
    )
    app.router.default = api
    # A redirect would lose a proxy's path prefix.
    app.router.redirect_slashes = False
    app.state.hosting = hosting
    app.state.api = loading
    # The guard refuses a declared length. This counts the bytes of a body that declares none.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MOST_BYTES)
    app.add_middleware(Admission)
    app.add_middleware(GZipMiddleware, compresslevel=3)
    app.add_middleware(Guard, hosting=hosting)
    return app


def _load_api(state: State) -> ASGIApp:
    with importing():
        from treestep.app.web.api import create_api

        return create_api(state)


async def _refused(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    response = refusal(error.status_code, error.detail)
    response.headers.update(error.headers or {})
    return response
