"""Joins the page's own modules into one file, and its sheets into another.

Fetched one by one, the modules would delay a first visit by about a second on an ordinary network.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

from treestep.app.core.assets import Assets, find_assets, is_library, stamps, static_bytes, static_text
from treestep.app.core.templates import TEMPLATES

MODULES, SHEETS = "modules.js", "sheets.css"


@dataclass(frozen=True)
class FrontEnd:
    assets: Assets
    # The content of `static/modules.js` and `static/sheets.css`, by name. They are not on disk.
    bundles: dict[str, bytes]
    # The addresses that a page links to, relative to the application's root.
    script_url: str
    sheet_urls: list[str]
    preload_urls: list[str]


def front_end() -> FrontEnd:
    """Built again whenever a file has changed, so an edit shows on reload."""
    return _build(stamps())


def version(content: bytes) -> str:
    return f"{crc32(content):08x}"


def modules_script(modules: Mapping[str, str], libraries: Mapping[str, str] | None = None) -> bytes:
    """`modules` are their code, and `libraries` their addresses, by the names that import them."""
    template = TEMPLATES.get_template("modules.js.jinja")
    return template.render(modules=modules, libraries=libraries or {}).encode()


@lru_cache(maxsize=1)
def _build(_stamps: object) -> FrontEnd:
    assets = find_assets()
    libraries = {name: _url(file) for name, file in assets.modules.items() if is_library(file)}
    modules = {name: static_text(file) for name, file in assets.modules.items() if not is_library(file)}
    script = modules_script(modules, libraries)
    styles = b"\n".join(static_bytes(file) for file in assets.sheets if not is_library(file))
    return FrontEnd(
        assets,
        bundles={MODULES: script, SHEETS: styles},
        script_url=_url(MODULES, script),
        sheet_urls=[*(_url(file) for file in assets.sheets if is_library(file)), _url(SHEETS, styles)],
        # Only Plotly can wait until after the first picture.
        preload_urls=[url for name, url in libraries.items() if name != "plotly"],
    )


def _url(name: str, content: bytes | None = None) -> str:
    """The address changes with the content, so browsers may cache it for ever."""
    return f"static/{name}?v={version(static_bytes(name) if content is None else content)}"
