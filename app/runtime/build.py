"""Writes the files that run the API in a browser."""

import json
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from treestep.app.runtime import downloads, sources
from treestep.app.runtime.packs import AT_START, STATIC, compressed, divide, module_name, packed
from treestep.app.store import copy_of_tables
from treestep.app.tables.limits import MOST_BYTES_IN_A_BROWSER, TOO_LARGE_FOR_A_BROWSER, USE_INSTALLED_APP

_WORKER = Path(__file__).with_name("worker")
_HOME = "/store"
_ENVIRONMENT = {
    "TREESTEP_HOME": _HOME,
    "PYTHONPATH": sources.STANDARD_LIBRARY.removesuffix("/"),
    # As the bytecode was compiled. NumPy looks at this before it asks for docstrings.
    "PYTHONOPTIMIZE": "2",
    "PYDANTIC_DISABLE_PLUGINS": "1",
}
_ABSENT = f"{sources.APP}runtime/absent.json"


class Runtime(NamedTuple):
    """Files, by their names under the folder. A name changes with its content, except the licences'."""

    worker: str
    at_start: list[str]
    on_first_use: list[str]


def write_runtime(folder: Path, tables: Iterable[str] = ()) -> Runtime:
    """`tables` are ids in this machine's store. Every visitor's store starts with those."""
    pyodide, wheels = downloads.pyodide_files(), downloads.wheels()
    packs = divide(pyodide, sources.library_files(pyodide, wheels) | sources.own_files())
    if ids := list(tables):
        packs["tables"] = {f"{_HOME}/tables.sqlite": copy_of_tables(ids)}
    later = {name: packed(pack) for name, pack in packs.items() if name not in AT_START}
    absent = {module_name(path): name for name in later for path in packs[name] if name != "page"}
    absent.pop(None, None)
    packs["treestep"][_ABSENT] = json.dumps({"modules": absent, "folders": {STATIC: "page"}}).encode()
    first = {
        "wasm": compressed(pyodide["pyodide.asm.wasm"]),
        "emscripten": compressed(pyodide["pyodide.asm.mjs"]),
        **{name: packed(packs[name]) for name in AT_START if name in packs},
    }
    # Not .gz, which some hosts send with a header that makes the browser unpack it.
    names = {name: f"{name}-{_digest([content])}.bin" for name, content in (first | later).items()}
    manifest = {
        "files": names,
        "packsAtStart": [name for name in AT_START if name in packs],
        "bytesAtStart": sum(map(len, first.values())),
        "lock": {"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}},
        "environment": _ENVIRONMENT,
        "mostBytes": MOST_BYTES_IN_A_BROWSER,
        "tooLarge": TOO_LARGE_FOR_A_BROWSER,
        "useInstalledApp": USE_INSTALLED_APP,
    }
    scripts = {path.name: path.read_bytes() for path in sorted(_WORKER.glob("*.js"))}
    scripts["pyodide.js"] = pyodide["pyodide.mjs"]
    scripts["manifest.js"] = f"export default {json.dumps(manifest)};\n".encode()
    worker = f"worker-{_digest(scripts.values())}"
    at_start = {f"{worker}/{name}": content for name, content in scripts.items()}
    at_start |= {names[name]: content for name, content in first.items()}
    on_first_use = {names[name]: content for name, content in later.items()}
    on_first_use["LICENCES.txt"] = sources.licences(wheels)
    (folder / worker).mkdir(parents=True, exist_ok=True)
    for name, content in (at_start | on_first_use).items():
        (folder / name).write_bytes(content)
    return Runtime(f"{worker}/worker.js", list(at_start), list(on_first_use))


def _digest(contents: Iterable[bytes]) -> str:
    return sha256(b"".join(contents)).hexdigest()[:12]
