"""Serves the page's files, each compressed once."""

import gzip
from collections.abc import Callable
from threading import Lock

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from treestep.app.assets import locate, version
from treestep.app.core.cache import Cache
from treestep.app.web.bundles import MODULES, SHEETS, find_bundle

# Not the system's table of types: on Windows it may call a script plain text, which browsers refuse to run.
MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".woff2": "font/woff2",
    ".json": "application/json",
    ".txt": "text/plain",
}
FOR_GOOD = "public, max-age=31536000, immutable"

# By name and version.
_gzipped: Cache[bytes] = Cache(16_000_000, len)
# A whole class asks for Plotly at once, and only the first should compress it.
_compressing = Lock()


async def static_file(request: Request) -> Response:
    name, wanted = request.path_params["name"], request.query_params.get("v")
    takes_gzip = "gzip" in request.headers.get("accept-encoding", "")
    # A page names the version that it wants, so most requests need not look at the disk.
    if takes_gzip and (content := _gzipped.get((name, wanted))):
        return _compressed_response(name, content, {"Cache-Control": FOR_GOOD})
    current, read = _find(name, wanted)
    headers = {"Cache-Control": FOR_GOOD if wanted == current else "no-cache", "ETag": f'W/"{current}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(None, 304, headers)
    if not takes_gzip or name.endswith((".png", ".woff2")):
        return Response(read(), 200, headers, _media_type(name))
    content = _gzipped.get((name, current)) or await run_in_threadpool(_compress, read, (name, current))
    return _compressed_response(name, content, headers)


def _find(name: str, wanted: str | None) -> tuple[str, Callable[[], bytes]]:
    """A file's version, and a way to read it."""
    if name in (MODULES, SHEETS):
        bundle = find_bundle(name, wanted)
        return bundle.version, lambda: bundle.content
    path = locate(name)
    if path is None or path.suffix not in MEDIA_TYPES:
        raise HTTPException(404)
    return version(path), path.read_bytes


def _media_type(name: str) -> str:
    return MEDIA_TYPES[name[name.rindex(".") :]]


def _compress(read: Callable[[], bytes], key: tuple[str, str]) -> bytes:
    with _compressing:
        return _gzipped.get(key) or _gzipped.put(key, gzip.compress(read(), 6))


def _compressed_response(name: str, content: bytes, headers: dict[str, str]) -> Response:
    headers = {**headers, "Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    return Response(content, 200, headers, _media_type(name))
