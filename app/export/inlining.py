"""Prepares static files to be embedded in one HTML file."""

import re
from base64 import b64encode
from functools import cache
from importlib.metadata import distributions

from treestep.app.core.assets import static_bytes, static_text

_FONT_FACE = re.compile(r"@font-face\s*\{[^}]*?url\((?P<file>fonts/[\w.-]+)\)[^}]*\}")
# None of our formulas uses these.
_UNUSED_FONT = re.compile(r"KaTeX_(AMS|Caligraphic|Fraktur|SansSerif|Script|Typewriter|\w+-BoldItalic)")


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def sheet_with_fonts(name: str) -> str:
    """A style sheet with its fonts embedded, less the unused ones."""
    return _FONT_FACE.sub(_embedded, static_text(name))


def _embedded(face: re.Match[str]) -> str:
    return "" if _UNUSED_FONT.search(face["file"]) else face[0].replace(face["file"], _font(face["file"]))


@cache
def _font(file: str) -> str:
    return data_url(static_bytes(f"vendor/{file}"), "font/woff2")


def licences(*packages: str) -> str:
    """Those of the vendored packages that are named, or all of them."""
    sections = re.split(r"^(?==== )", static_text("vendor/LICENSES.txt"), flags=re.MULTILINE)
    return "".join(text for text in sections if text and (not packages or text.split()[1] in packages))


def own_licence() -> str:
    # A clone also has an egg-info folder, which is found first and lacks it.
    texts = (installed.read_text("licenses/LICENSE") for installed in distributions(name="treestep"))
    return next(filter(None, texts), "")
