"""Writes files so that a failure, such as a full disk, leaves the old ones as they were."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path


def save_files(files: Mapping[Path, bytes]) -> None:
    """Each is written under a temporary name, and none replaces an old file until all are on the disk."""
    with ExitStack() as cleanup:
        written = []
        for path, content in files.items():
            with _errors_naming(path):
                if path.exists() and not path.is_file():
                    # A pipe or a device holds nothing to lose, and must not be replaced by a file.
                    path.write_bytes(content)
                    continue
                # A symbolic link stays a link: the file that it points to is replaced.
                target = Path(os.path.realpath(path))
                temporary = target.with_name(f".treestep-{secrets.token_hex(8)}.tmp")
                with temporary.open("xb") as file:
                    cleanup.callback(temporary.unlink, missing_ok=True)
                    _copy_permissions(target, temporary)
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                written.append((path, temporary, target))
        for path, temporary, target in written:
            with _errors_naming(path):
                temporary.replace(target)


def _copy_permissions(old: Path, new: Path) -> None:
    if old.exists():
        # Renaming would replace even a read-only file.
        if not os.access(old, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        shutil.copymode(old, new)


@contextmanager
def _errors_naming(path: Path) -> Iterator[None]:
    """An error names the file that the user asked for, not the temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
