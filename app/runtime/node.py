"""Runs a Python script in Pyodide, under Node."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from treestep.app.runtime.downloads import program, run


def run_in_pyodide(pyodide: Mapping[str, bytes], files: Mapping[str, bytes], script: str, out: Path) -> None:
    """The script finds `files` at their paths. What it writes to /tmp/out is saved as `out`."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, content in {**pyodide, "script.py": script.encode()}.items():
            (folder / name).write_bytes(content)
        with ZipFile(folder / "files.zip", "w") as archive:
            for path, content in files.items():
                archive.writestr(path.removeprefix("/"), content)
        run(
            [program("node"), Path(__file__).with_name("node.mjs"), folder, out], "Node could not run Pyodide"
        )
