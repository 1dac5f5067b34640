"""Serves the HTML pages."""

from functools import partial
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from treestep.app.api.pages import render_page
from treestep.app.web.hosting import Hosting, is_loopback


async def page(request: Request) -> Response:
    path = request.scope["path"]
    render = partial(render_page, path, _hosting_config(request), request.scope["nonce"])
    # The explorer's page is quick, and a whole class asks for it at once. A lesson's grows trees.
    rendered = render() if path == "/" else await run_in_threadpool(render)
    return Response(rendered.content, rendered.status, media_type=rendered.media_type)


def _hosting_config(request: Request) -> dict[str, Any]:
    """The adapters are read for each page, since a laptop changes network while the server runs."""
    hosting: Hosting = request.app.state.hosting
    on_this_machine = request.client is not None and is_loopback(request.client.host)
    if not on_this_machine and not is_loopback(hosting.host):
        # A visitor has an address that works, and need not learn this machine's other networks.
        return {"local": False, "addresses": []}
    addresses = hosting.addresses()
    return {"local": not addresses, "addresses": [address._asdict() for address in addresses]}
