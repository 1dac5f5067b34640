"""Serves the page's files, each compressed once."""

import gzip
from pathlib import Path
from threading import Lock

from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool

from treestep.app.assets import locate, version
from treestep.app.cache import Cache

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
    path = locate(name)
    if path is None or path.suffix not in MEDIA_TYPES:
        raise HTTPException(404)
    current = version(path)
    headers = {"Cache-Control": FOR_GOOD if wanted == current else "no-cache", "ETag": f'W/"{current}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(None, 304, headers)
    if not takes_gzip or path.suffix in (".png", ".woff2"):
        return Response(path.read_bytes(), 200, headers, MEDIA_TYPES[path.suffix])
    content = _gzipped.get((name, current)) or await run_in_threadpool(_compress, path, (name, current))
    return _compressed_response(name, content, headers)


def _compress(path: Path, key: tuple[str, str]) -> bytes:
    with _compressing:
        return _gzipped.get(key) or _gzipped.put(key, gzip.compress(path.read_bytes(), 6))


def _compressed_response(name: str, content: bytes, headers: dict[str, str]) -> Response:
    headers = {**headers, "Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    return Response(content, 200, headers, MEDIA_TYPES[name[name.rindex(".") :]])
