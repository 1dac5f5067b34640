"""A file that is being replaced survives whatever goes wrong."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from serving import TREESTEP

from treestep.app.core.saving import save_files

resource = pytest.importorskip("resource", reason="these tests use POSIX's limits, links and permissions")

NOTEBOOK = "from treestep.app import explore; explore('iris').save('key.md')"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def run_out_of_space(command, folder):
    """Runs a command that can write only the first 1,000 bytes of any file."""
    return subprocess.run(
        command,
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )


@pytest.mark.parametrize(
    "command",
    [[*TREESTEP, "export", "iris", "--out", "key.md"], [sys.executable, "-c", NOTEBOOK]],
    ids=["command", "notebook"],
)
def test_an_export_that_fails_halfway_leaves_the_old_file(command, tmp_path):
    (tmp_path / "key.md").write_text("last week's key")
    failed = run_out_of_space(command, tmp_path)
    assert (failed.returncode, "key.md" in failed.stderr, "too large" in failed.stderr) == (1, True, True)
    assert contents(tmp_path) == {"key.md": b"last week's key"}


def test_no_file_is_replaced_unless_all_can_be(tmp_path):
    (tmp_path / "sheet").write_text("old")
    with pytest.raises(FileNotFoundError) as failure:
        save_files({tmp_path / "sheet": b"new", tmp_path / "absent" / "key": b"new"})
    assert failure.value.filename == str(tmp_path / "absent" / "key")
    assert contents(tmp_path) == {"sheet": b"old"}


def test_a_replaced_file_keeps_its_permissions_and_the_links_to_it(tmp_path):
    key, link, new, usual = (tmp_path / name for name in ("key", "link", "n" * 255, "usual"))
    key.write_text("old")
    key.chmod(0o600)
    link.symlink_to("key")
    usual.touch()
    save_files({link: b"new", new: b"new"})
    assert (link.is_symlink(), key.read_text(), stat.S_IMODE(key.stat().st_mode)) == (True, "new", 0o600)
    assert new.stat().st_mode == usual.stat().st_mode


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (tmp_path / "key").write_text("old")
    # The tests may run as root, who can write to any file.
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(PermissionError, match="key"):
        save_files({tmp_path / "key": b"new"})
    assert contents(tmp_path) == {"key": b"old"}


def test_a_pipe_is_written_to():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as source:
        with os.fdopen(writing, "wb"):
            save_files({Path(f"/dev/fd/{writing}"): b"new"})
        assert source.read() == b"new"
