"""Puts the routes, the files and the guard together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from treestep.app.jobs.processes import Processes
from treestep.app.jobs.runner import Runner
from treestep.app.routes import routers
from treestep.app.server.admission import Admission
from treestep.app.server.errors import handle_errors
from treestep.app.server.guard import Guard
from treestep.app.server.hosting import Hosting
from treestep.app.server.spec import with_settings
from treestep.app.server.static import static_file
from treestep.app.tables import MOST_BYTES


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        return with_settings(super().openapi())


def create_app(
    hosting: Hosting | None = None, processes: Processes | None = None, *, warm: bool = False
) -> FastAPI:
    """With `warm`, a process for large jobs is started once the first page has had time to load."""

    @asynccontextmanager
    async def running(app: FastAPI) -> AsyncIterator[None]:
        with closing(Runner(processes)) as runner:
            app.state.runner = runner
            if warm:
                asyncio.get_running_loop().call_later(2, runner.processes.keep_one_ready)
            yield

    hosting = hosting or Hosting()
    app = _Application(
        title="treestep",
        version=version("treestep"),
        lifespan=running,
        # FastAPI's own documentation pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
        # A redirect would lose a proxy's path prefix.
        redirect_slashes=False,
        servers=[{"url": "."}],
    )
    app.add_route("/static/{name:path}", static_file, include_in_schema=False)
    app.state.addresses = hosting.addresses()
    app.state.paths = set()
    for router in routers():
        app.include_router(router)
        app.state.paths |= {getattr(route, "path", None) for route in router.routes}
    handle_errors(app)
    # The guard refuses a declared length. This counts the bytes of a body that declares none.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MOST_BYTES)
    app.add_middleware(Admission)
    app.add_middleware(GZipMiddleware, compresslevel=3)
    app.add_middleware(Guard, hosting=hosting)
    return app
