"""The page's scripts and styles, found by looking: a new module or sheet needs no list."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from zlib import crc32

STATIC = Path(__file__).resolve().parent / "static"
# No part can start with a dot, so a name cannot lead out of the folder.
_PLAIN_NAME = re.compile(r"([\w-]{1,60}/){0,6}[\w-][\w.-]{0,99}", re.ASCII)


@dataclass(frozen=True)
class Assets:
    """Files are named by their path under `static/`."""

    # By the bare name that imports them.
    modules: dict[str, str]
    sheets: list[str]

    def within(self, folder: str) -> list[str]:
        """The entry modules of `panels` or `tools`, such as `treestep/panels/tree/panel`."""
        pattern = re.compile(f"treestep/{folder}/[^/]+/{folder.removesuffix('s')}")
        return list(filter(pattern.fullmatch, self.modules))


def _entries(folder: str | Path) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                yield from _entries(entry.path)
            elif entry.name.endswith((".js", ".css")):
                yield entry


def stamps() -> frozenset[tuple[str, int, int]]:
    """Changes whenever a module or a sheet is added, edited or removed."""
    return frozenset((file.path, file.stat().st_mtime_ns, file.stat().st_size) for file in _entries(STATIC))


def is_library(name: str) -> bool:
    return name.startswith("vendor/")


def static_text(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def find_assets() -> Assets:
    names = sorted(Path(file).relative_to(STATIC).as_posix() for file in _entries(STATIC))
    modules = {_module_name(name): name for name in names if name.endswith(".js")}
    sheets = [name for name in names if name.endswith(".css")]
    # Later sheets win, so the libraries' come first.
    sheets.sort(key=is_library, reverse=True)
    return Assets(modules, sheets)


def locate(name: str) -> Path | None:
    """The file that is served as `static/NAME`."""
    return STATIC / name if _PLAIN_NAME.fullmatch(name) and (STATIC / name).is_file() else None


def version(path: Path) -> str:
    """Changes whenever the file does."""
    stat = path.stat()
    return _checksum(path, stat.st_mtime_ns, stat.st_size)


def static_url(name: str) -> str:
    """Relative to the application's root."""
    path = locate(name)
    if path is None:
        raise FileNotFoundError(name)
    return f"static/{name}?v={version(path)}"


@lru_cache(maxsize=1024)
def _checksum(path: Path, *_stamp: int) -> str:
    return f"{crc32(path.read_bytes()):08x}"


def _module_name(file: str) -> str:
    name = file.removesuffix(".js")
    return name.removeprefix("vendor/") if name.startswith("vendor/") else f"treestep/{name}"
