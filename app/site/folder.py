"""Replaces one build with another in a folder that may hold other files too.

A build records the hash of each file that it wrote. Only a file that still has such a hash is ever
overwritten or removed.
"""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from treestep.app.core.json_text import to_json
from treestep.app.core.saving import save_files
from treestep.app.site.files import ASSETS, Files
from treestep.engine import InputError

RECORD = ".treestep-site.json"

# By path. A file has two hashes while a build is replacing it.
_Record = dict[str, list[str]]


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Refuses if any of these names is taken by a file that no build wrote."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"“{folder}” is a file, not a folder.")
    record = _read_record(folder)
    for name in names:
        if (folder / name).exists() and not _is_own(folder, name, record):
            raise InputError(
                f"“{folder / name}” is in the way: treestep did not write it, or it has been changed since. "
                "Move it, or choose another folder."
            )


def replace_build(folder: Path, site: Files) -> None:
    """A host may be serving the folder, so a page never names an asset that is not there."""
    new = {name: [_hash(content)] for name, content in site.items()}
    changed = [name for name in site if not _has_hash(folder / name, new[name])]
    check_folder(folder, changed)
    old = _read_record(folder)
    for parent in {(folder / name).parent for name in site}:
        parent.mkdir(parents=True, exist_ok=True)
    # Both builds are on record until the end, so that the next build can finish an interrupted one.
    both = {name: old.get(name, []) + new.get(name, []) for name in old | new}
    save_files({folder / RECORD: to_json(both)})
    changed.sort(key=lambda name: not name.startswith(ASSETS))
    save_files({folder / name: site[name] for name in changed})
    for name in old.keys() - new.keys():
        if _is_own(folder, name, old):
            _remove(folder, name)
    save_files({folder / RECORD: to_json(new)})


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _has_hash(path: Path, hashes: list[str]) -> bool:
    return path.is_file() and _hash(path.read_bytes()) in hashes


def _is_own(folder: Path, name: str, record: _Record) -> bool:
    path = folder / name
    return path.resolve().is_relative_to(folder.resolve()) and _has_hash(path, record.get(name, []))


def _read_record(folder: Path) -> _Record:
    try:
        return TypeAdapter(_Record).validate_json((folder / RECORD).read_bytes())
    except FileNotFoundError:
        return {}
    except ValidationError:
        raise InputError(f"“{folder / RECORD}” is damaged. Empty the folder, or choose another.") from None


def _remove(folder: Path, name: str) -> None:
    """With the folders that this leaves empty."""
    (folder / name).unlink()
    with suppress(OSError):
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()
