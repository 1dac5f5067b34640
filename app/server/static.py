"""Serves the page's files, each compressed once."""

import gzip
from functools import lru_cache
from pathlib import Path
from threading import Lock

from fastapi import HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool

from treestep.app.assets import locate, version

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
# A whole class asks for Plotly at once, and only the first should compress it.
_compressing = Lock()


async def static_file(request: Request) -> Response:
    path = locate(request.path_params["name"])
    if path is None or path.suffix not in MEDIA_TYPES:
        raise HTTPException(404)
    current = version(path)
    # A page names the version that it wants, so a changed file has a new address.
    lasting = request.query_params.get("v") == current
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable" if lasting else "no-cache",
        "ETag": f'W/"{current}"',
    }
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(None, 304, headers)
    if path.suffix in (".png", ".woff2") or "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(path.read_bytes(), 200, headers, MEDIA_TYPES[path.suffix])
    if path.stat().st_size < 100_000:
        content = _compressed(path, current)
    else:
        content = await run_in_threadpool(_compressed_in_turn, path, current)
    headers |= {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    return Response(content, 200, headers, MEDIA_TYPES[path.suffix])


@lru_cache(maxsize=512)
def _compressed(path: Path, _version: str) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


def _compressed_in_turn(path: Path, current: str) -> bytes:
    with _compressing:
        return _compressed(path, current)
