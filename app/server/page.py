"""Turns a template that extends base.html into a response."""

from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from treestep.app.assets import PLOTLY, find_assets, static_url
from treestep.app.pages import TEMPLATES, page_config

NAVIGATION = {"": "Explore", "learn": "Learn", "practice": "Practice"}


def render_page(request: Request, template: str, **context: Any) -> HTMLResponse:
    state = request.app.state
    path = request.scope["path"]
    # Every address in a page is relative, so that a proxy can serve it under any prefix.
    root = "../" * (path.count("/") - 1) or "./"
    assets = find_assets()
    config = {
        **page_config(assets),
        "root": root,
        "plotly": root + static_url(PLOTLY),
        "hosting": {"local": not state.addresses, "address": next(iter(state.addresses), None)},
    }
    html = TEMPLATES.get_template(template).render(
        root=root,
        nonce=request.scope["nonce"],
        imports={name: root + static_url(file) for name, file in assets.modules.items()},
        sheets=[root + static_url(sheet) for sheet in assets.sheets],
        config=config,
        navigation={link: title for link, title in NAVIGATION.items() if f"/{link}" in state.paths},
        section=path.split("/")[1],
        **context,
    )
    return HTMLResponse(html)
