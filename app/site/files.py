"""A site's files, by their paths from its root. A path under `assets/` changes whenever its content does."""

import gzip
import hashlib
from collections.abc import Mapping

Files = dict[str, bytes]

ASSETS = "assets/"


def digest(files: Mapping[str, bytes]) -> str:
    whole = hashlib.sha256()
    for name, content in sorted(files.items()):
        whole.update(b"%b\0%d\0%b" % (name.encode(), len(content), content))
    return whole.hexdigest()[:12]


def add_folder(site: Files, name: str, files: Mapping[str, bytes]) -> str:
    """Adds a folder of assets that is named after its content, and gives its path."""
    folder = f"{ASSETS}{name}-{digest(files)}/"
    site.update({folder + file: content for file, content in files.items()})
    return folder


def compressed(content: bytes) -> bytes:
    """Many hosts compress nothing. Name the file `.bin`: some would have the browser unpack a `.gz` first."""
    return gzip.compress(content, mtime=0)
