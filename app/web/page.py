"""Serves the HTML pages."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from treestep.app.api.pages import render_page
from treestep.app.web.hosting import Hosting, is_loopback


def page(request: Request) -> Response:
    rendered = render_page(request.scope["path"], _hosting_config(request), request.scope["nonce"])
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
