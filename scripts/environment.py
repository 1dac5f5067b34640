"""Makes `.venv` and installs the project there. Uses the standard library alone."""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def run(*command):
    """Run one step of setting up, and stop if it fails: it has printed why."""
    if code := subprocess.call([str(part) for part in command], cwd=ROOT):
        sys.exit(code)


def install(extra=None):
    """Does nothing, and needs no network, when pyproject.toml is as it was at the last install."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"treestep needs Python 3.11 or later, but this is {sys.version.split()[0]}.")
    digest = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    stamp = VENV / f"installed-{extra or 'app'}-{digest}"
    if stamp.exists() and PYTHON.exists():
        return
    print("Installing into .venv. This happens once.", file=sys.stderr, flush=True)
    # An interrupted first attempt can leave an environment without pip.
    if not (PYTHON.exists() and list(PYTHON.parent.glob("pip*"))):
        run(sys.executable, "-m", "venv", VENV)
    target = f".[{extra}]" if extra else "."
    run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target)
    stamp.touch()


def hand_over(*arguments, folder=None):
    """Run the environment's Python in place of this script."""
    command = [str(PYTHON), *arguments]
    if folder:
        os.chdir(folder)
    if sys.platform != "win32":
        os.execv(PYTHON, command)
    # Windows has no true exec. Ctrl+C reaches the child too, and it decides when to end.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))
