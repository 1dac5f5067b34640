"""The page's own modules as one file, and its sheets as another, in place of hundreds of requests."""

from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakValueDictionary
from zlib import crc32

from treestep.app.assets import Assets, find_assets, is_library, stamps, static_text, static_url
from treestep.app.pages import TEMPLATES

MODULES, SHEETS = "modules.js", "sheets.css"


@dataclass(frozen=True)
class Bundle:
    content: bytes
    version: str


@dataclass(frozen=True)
class FrontEnd:
    assets: Assets
    # By the name that each is served under.
    bundles: dict[str, Bundle]

    def url(self, name: str) -> str:
        """Relative to the application's root."""
        return f"static/{name}?v={self.bundles[name].version}"


_by_version: WeakValueDictionary[str, Bundle] = WeakValueDictionary()


def find_bundle(name: str, wanted: str | None) -> Bundle:
    """The version that a page has just named is found without a look at every file."""
    return _by_version.get(f"{name} {wanted}") or front_end().bundles[name]


def front_end() -> FrontEnd:
    """As the files are now."""
    return _gathered(stamps())


@lru_cache(maxsize=1)
def _gathered(_stamps: object) -> FrontEnd:
    assets = find_assets()
    modules = TEMPLATES.get_template("modules.js.jinja").render(
        libraries={name: static_url(file) for name, file in assets.modules.items() if is_library(file)},
        modules={name: static_text(file) for name, file in assets.modules.items() if not is_library(file)},
    )
    sheets = "\n".join(static_text(file) for file in assets.sheets if not is_library(file))
    return FrontEnd(assets, {MODULES: _bundle(MODULES, modules), SHEETS: _bundle(SHEETS, sheets)})


def _bundle(name: str, text: str) -> Bundle:
    content = text.encode()
    bundle = Bundle(content, f"{crc32(content):08x}")
    _by_version[f"{name} {bundle.version}"] = bundle
    return bundle
