"""Gets Pyodide with npm and the wheels with pip, from wherever this machine has those set up."""

import os
import shutil
import subprocess
import sys
import tarfile
from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256, sha512
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from treestep.engine import InputError

PYODIDE = "314.0.8"
# As npm gives it, under `dist.integrity`.
PYODIDE_SHA512 = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
PYTHON = "3.14"
REQUIREMENTS = Path(__file__).with_name("requirements.txt")
_PLATFORMS = ("pyemscripten_2026_0_wasm32", "win32")
_NO_NPM = (
    "Building a site needs npm, which comes with Node.js. Install that, or let the GitHub Pages workflow "
    "(.github/workflows/pages.yml) build the site for you."
)


def cached(name: str, make: Callable[[Path], None]) -> Path:
    """The cache's file of this name. `make` writes a new one elsewhere first, so it is never half there."""
    path = Path(os.environ.get("TREESTEP_CACHE") or user_cache_path("treestep", appauthor=False), name)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as folder:
            make(new := Path(folder, name))
            new.replace(path)
    return path


def program(name: str) -> str:
    """Where `npm` or `node` is."""
    if found := shutil.which(name):
        return found
    raise InputError(_NO_NPM)


def run(command: list[str | Path], failure: str) -> None:
    ran = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if ran.returncode:
        lines = [line.strip() for line in ran.stderr.splitlines() if line.strip()]
        errors = [line for line in lines if "error" in line.lower()] or lines
        raise InputError(f"{failure}: {' '.join(errors[:3])}")


def pyodide_files() -> dict[str, bytes]:
    """The files of the npm package, by name."""

    def download(path: Path) -> None:
        command: list[str | Path] = [program("npm"), "pack", f"pyodide@{PYODIDE}", "--ignore-scripts"]
        run([*command, "--pack-destination", path.parent], "npm could not get Pyodide")

    path = cached(f"pyodide-{PYODIDE}.tgz", download)
    if b64encode(sha512(path.read_bytes()).digest()).decode() != PYODIDE_SHA512:
        raise _wrong_hash(path)
    with tarfile.open(path) as archive:
        files = {member.name.removeprefix("package/"): archive.extractfile(member) for member in archive}
        return {name: file.read() for name, file in files.items() if file}


def wheels() -> list[Path]:
    pins = [line for line in REQUIREMENTS.read_text("utf-8").splitlines() if not line.startswith("#")]
    digests = [pin.rpartition(":")[2] for pin in pins]
    with TemporaryDirectory() as folder:

        def download(path: Path) -> None:
            # One run of pip gets them all.
            if not any(Path(folder).iterdir()):
                _pip_download(folder)
            by_digest = {_digest(wheel): wheel for wheel in Path(folder).iterdir()}
            shutil.copy(by_digest[path.stem], path)

        paths = [cached(f"{digest}.whl", download) for digest in digests]
    for path in paths:
        if _digest(path) != path.stem:
            raise _wrong_hash(path)
    return paths


def _pip_download(folder: str) -> None:
    options = ["--no-deps", "--only-binary=:all:", "--require-hashes", "--disable-pip-version-check"]
    target = [f"--python-version={PYTHON}", *(f"--platform={platform}" for platform in _PLATFORMS)]
    command: list[str | Path] = [sys.executable, "-m", "pip", "download", "-r", REQUIREMENTS, "-d", folder]
    run([*command, *options, *target], "pip could not get the wheels for the browser")


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def _wrong_hash(path: Path) -> InputError:
    path.unlink()
    return InputError(f"{path} did not have the expected hash, so it was removed. Try again.")
