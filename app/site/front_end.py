"""The page's scripts, styles, fonts and icons, as a site holds them."""

from dataclasses import dataclass
from importlib.resources import files

from treestep.app.api.bundles import SHEETS, front_end, modules_script
from treestep.app.core.assets import STATIC, is_library, static_bytes, static_text
from treestep.app.core.json_text import to_json
from treestep.app.site.files import Files, add_folder, compressed

_ICON_SIZES = (192, 512)
# Stands in for Plotly, which can wait until after the first picture.
_LOAD_PLOTLY = 'import { importAsset } from "treestep/core/site/assets"; await importAsset("%s");\n'


@dataclass(frozen=True)
class FrontEndPaths:
    modules: str
    sheets: list[str]
    icon: str
    home_screen_icon: str


def add_front_end(site: Files) -> FrontEndPaths:
    built = front_end()
    # The libraries have a folder of their own, so that a browser keeps them from one build to the next.
    vendor = add_folder(site, "vendor", _vendor_files())
    modules = {name: static_text(file) for name, file in built.assets.modules.items() if name != "plotly"}
    modules["plotly"] = _LOAD_PLOTLY % f"{vendor}plotly.bin"
    own = {"modules.bin": compressed(modules_script(modules)), SHEETS: built.bundles[SHEETS]}
    page = add_folder(site, "page", own)
    icons = add_folder(site, "icons", _icon_files())
    site["manifest.webmanifest"] = _manifest(icons)
    site["service-worker.js"] = _resource("service-worker.js")
    sheets = [vendor + file.removeprefix("vendor/") for file in built.assets.sheets if is_library(file)]
    return FrontEndPaths(
        modules=f"{page}modules.bin",
        sheets=[*sheets, page + SHEETS],
        icon=f"{icons}icon.svg",
        home_screen_icon=f"{icons}{_ICON_SIZES[0]}.png",
    )


def _resource(name: str) -> bytes:
    return files("treestep.app.site").joinpath(name).read_bytes()


def _vendor_files() -> Files:
    folder = STATIC / "vendor"
    found = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".js"]
    copied = {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}
    return {**copied, "plotly.bin": compressed(static_bytes("vendor/plotly.js"))}


def _icon_files() -> Files:
    pictures = {f"{size}.png": _resource(f"icons/{size}.png") for size in _ICON_SIZES}
    return {**pictures, "icon.svg": static_bytes("icon.svg")}


def _manifest(icons: str) -> bytes:
    """What a browser needs to install the site. The icons have the margin that a round mask takes."""
    return to_json(
        {
            "name": "treestep",
            "description": "Watch a decision tree being built, one step at a time.",
            "start_url": "./",
            "scope": "./",
            "display": "standalone",
            "background_color": "#ffffff",
            "icons": [
                {"src": f"{icons}{size}.png", "sizes": f"{size}x{size}", "type": "image/png", "purpose": use}
                for size in _ICON_SIZES
                for use in ("any", "maskable")
            ],
        }
    )
