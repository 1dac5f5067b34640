"""Every file that Python has in the browser, by its path there, and the licences that go with them."""

import re
from collections.abc import Iterable, Mapping
from importlib import import_module
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from treestep.app.export.inlining import own_licence
from treestep.app.runtime.downloads import PYODIDE, PYTHON

Files = dict[str, bytes]

STANDARD_LIBRARY = f"/lib/python{PYTHON}/"
PACKAGES = f"{STANDARD_LIBRARY}site-packages/"
APP = f"{PACKAGES}treestep/app/"

# What nothing in treestep can lead to: tests, headers, type stubs, and the languages that are not Python.
_LEFT_OUT = re.compile(
    r"""\.dist-info/ | /tests?/ | /doc/ | \.(pyi|pxd|pyx|pyd|h|c|a|ini|pc|md|txt|typed|yaml)$
    | ^numpy/(f2py|_pyinstaller|random/_examples)/ | ^pydantic/v1/
    | ^pygments/(styles|formatters|lexers)/(?!__init__|_mapping|python)""",
    re.VERBOSE,
)
_OWN_LEFT_OUT = re.compile(r"__pycache__/|\.d\.ts$|^app/(cli|site|web|runtime/(worker|licences))/")
_LICENCES = Path(__file__).with_name("licences")
_RUNTIME_NOTICE = f"""\
This site runs Pyodide {PYODIDE}, which is Python {PYTHON} compiled with Emscripten (MIT licence). Its
standard library is compiled to bytecode, and is otherwise unchanged. Pyodide's source, with that of the
libraries that are built into it, is at https://github.com/pyodide/pyodide.
"""


def library_files(pyodide: Mapping[str, bytes], wheels: Iterable[Path]) -> Files:
    standard = _unzipped(BytesIO(pyodide["python_stdlib.zip"]))
    files = {STANDARD_LIBRARY + name: content for name, content in standard.items()}
    for wheel in wheels:
        files |= {PACKAGES + name: content for name, content in _unzipped(wheel).items() if _is_kept(name)}
    return files


def own_files() -> Files:
    files = {}
    for package in ("app", "engine"):
        folder = Path(import_module(f"treestep.{package}").__path__[0])
        for path in sorted(folder.rglob("*")):
            name = f"{package}/{path.relative_to(folder).as_posix()}"
            if path.is_file() and not _OWN_LEFT_OUT.search(name):
                files[f"{PACKAGES}treestep/{name}"] = path.read_bytes()
    # A one-file copy quotes the licence from here.
    installed = distribution("treestep")
    folder_name = f"{PACKAGES}treestep-{installed.version}.dist-info"
    files[f"{folder_name}/METADATA"] = f"Name: treestep\nVersion: {installed.version}\n".encode()
    files[f"{folder_name}/licenses/LICENSE"] = own_licence().encode()
    return files


def licences(wheels: Iterable[Path]) -> bytes:
    texts = {path.stem: path.read_bytes() for path in sorted(_LICENCES.iterdir())}
    for wheel in wheels:
        with ZipFile(wheel) as archive:
            for name in archive.namelist():
                if re.search(r"\.dist-info/(licenses/.*[^/]|LICENSE[^/]*)$", name):
                    texts[re.sub(r"\.dist-info/(licenses/)?", ": ", name)] = archive.read(name)
    sections = (b"\n=== %b ===\n\n%b\n" % (name.encode(), text) for name, text in texts.items())
    return _RUNTIME_NOTICE.encode() + b"".join(sections)


def _is_kept(name: str) -> bool:
    return not _LEFT_OUT.search(name)


def _unzipped(file: Path | BytesIO) -> Files:
    with ZipFile(file) as archive:
        return {entry.filename: archive.read(entry) for entry in archive.infolist() if not entry.is_dir()}
