"""Turns a template that extends base.html into a response."""

from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from treestep.app.assets import is_library, static_url
from treestep.app.pages import TEMPLATES, page_config
from treestep.app.server.bundles import MODULES, SHEETS, front_end

NAVIGATION = {"": "Explore", "learn": "Learn", "practice": "Practice"}


def render_page(request: Request, template: str, **context: Any) -> HTMLResponse:
    state = request.app.state
    path = request.scope["path"]
    # Every address in a page is relative, so that a proxy can serve it under any prefix.
    root = "../" * (path.count("/") - 1) or "./"
    files = front_end()
    library_sheets = [static_url(sheet) for sheet in files.assets.sheets if is_library(sheet)]
    config = {
        **page_config(files.assets),
        "root": root,
        "hosting": {"local": not state.addresses, "address": next(iter(state.addresses), None)},
    }
    html = TEMPLATES.get_template(template).render(
        root=root,
        nonce=request.scope["nonce"],
        modules=root + files.url(MODULES),
        sheets=[root + url for url in (*library_sheets, files.url(SHEETS))],
        config=config,
        navigation={link: title for link, title in NAVIGATION.items() if f"/{link}" in state.paths},
        section=path.split("/")[1],
        **context,
    )
    return HTMLResponse(html)
