"""Runs in the browser. Fetches a pack when Python first needs one of its modules or files."""

import json
import sys
from collections.abc import Callable
from importlib import invalidate_caches
from pathlib import Path

from treestep.app.core.progress import report

# Given a pack's name, it writes the pack's files and says whether it could.
Install = Callable[[str], bool]


class DownloadError(BaseException):
    """Not an `Exception`, so that no library takes it for a module that does not exist."""


class PackFinder:
    """First on `sys.meta_path`. It finds nothing itself, but puts a module where the others will."""

    def __init__(self, install: Install) -> None:
        absent = json.loads(Path(__file__).with_name("absent.json").read_bytes())
        self._install, self._modules, self._folders = install, absent["modules"], absent["folders"]
        self._installed: set[str] = set()
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in self._modules:
            self._fetch(self._modules[name])

    def fetch_file(self, path: str) -> bool:
        """Whether a pack that may hold this file has now been fetched."""
        return any(self._fetch(pack) for folder, pack in self._folders.items() if path.startswith(folder))

    def _fetch(self, pack: str) -> bool:
        if pack in self._installed:
            return False
        report("Loading more of the app")
        if not self._install(pack):
            raise DownloadError
        self._installed.add(pack)
        invalidate_caches()
        return True
