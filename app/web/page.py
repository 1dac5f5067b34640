"""Turns a template that extends base.html into a response."""

from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse

from treestep.app.assets import is_library, static_url
from treestep.app.pages import TEMPLATES, page_config
from treestep.app.web.bundles import MODULES, SHEETS, front_end
from treestep.app.web.hosting import Hosting, is_loopback

NAVIGATION = {"": "Explore", "learn": "Learn", "practice": "Practice"}


async def explorer_page(request: Request) -> HTMLResponse:
    """Its script reads the table, the settings and the step from the address."""
    return render_page(request, "explorer.html")


def render_page(request: Request, template: str, **context: Any) -> HTMLResponse:
    path = request.scope["path"]
    # Every address in a page is relative, so that a proxy can serve it under any prefix.
    root = "../" * (path.count("/") - 1) or "./"
    files = front_end()
    library_sheets = [static_url(sheet) for sheet in files.assets.sheets if is_library(sheet)]
    # Plotly alone can wait until after the first picture.
    libraries = [file for name, file in files.assets.modules.items() if is_library(file) and name != "plotly"]
    config = {
        **page_config(files.assets),
        "root": root,
        "hosting": _hosting_config(request),
    }
    html = TEMPLATES.get_template(template).render(
        root=root,
        nonce=request.scope["nonce"],
        modules=root + files.url(MODULES),
        sheets=[root + url for url in (*library_sheets, files.url(SHEETS))],
        libraries=[root + static_url(file) for file in libraries],
        config=config,
        navigation=NAVIGATION,
        section=path.split("/")[1],
        **context,
    )
    return HTMLResponse(html)


def _hosting_config(request: Request) -> dict[str, Any]:
    """The adapters are read for each page, since a laptop changes network while the server runs."""
    hosting: Hosting = request.app.state.hosting
    on_this_machine = request.client is not None and is_loopback(request.client.host)
    if not on_this_machine and not is_loopback(hosting.host):
        # A visitor has an address that works, and need not learn this machine's other networks.
        return {"local": False, "addresses": []}
    addresses = hosting.addresses()
    return {"local": not addresses, "addresses": [address._asdict() for address in addresses]}
