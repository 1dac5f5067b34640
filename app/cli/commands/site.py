from pathlib import Path
from typing import Annotated

import typer

from treestep.app.core.terminal import note, printable, show

Out = Annotated[
    Path, typer.Option(help="Where the site goes. An earlier build there is replaced.", metavar="FOLDER")
]
Tables = Annotated[
    list[Path] | None, typer.Argument(help="Tables to offer as its first examples.", metavar="[FILE ...]")
]


def command(out: Out, tables: Tables = None) -> None:
    """Write the whole app as files for any static host. Python then runs in the visitor's browser."""
    # Imported here, so that `treestep --help` does not wait for it.
    from treestep.app.site.build import build_site

    site = build_site(out, tables or [], lambda text: note(printable(text)))
    megabytes = sum(map(len, site.values())) / 1e6
    show(f"The site is in {printable(str(out))}: {len(site)} files, {megabytes:.0f} MB.")
    note("To try it, run `python -m http.server --bind 127.0.0.1` in that folder.")
