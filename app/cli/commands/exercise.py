from pathlib import Path
from typing import Annotated

import typer

from treestep.app.core.saving import save_files
from treestep.app.core.terminal import printable, show
from treestep.app.practice.exercises import OPTIONS
from treestep.app.practice.handouts import files
from treestep.engine import InputError, parse_options

Seed = Annotated[str, typer.Option(help=OPTIONS["seed"].help, metavar="N")]
Out = Annotated[Path, typer.Option(help="Where the files go. It is made if need be.", metavar="FOLDER")]
_PROPERTY_HELP = f"{OPTIONS['property'].help} It is {OPTIONS['property'].expected}."
Property = Annotated[str, typer.Option("--property", help=_PROPERTY_HELP, metavar="CHOICE")]
Variants = Annotated[str, typer.Option(help=OPTIONS["variants"].help, metavar="N")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that are already there.")]


def command(
    seed: Seed, out: Out, property_: Property = "no_ties", variants: Variants = "1", force: Force = False
) -> None:
    """Write an exercise: its table, its sheet and its worked key, as HTML, Markdown and LaTeX."""
    options = parse_options(OPTIONS, {"seed": seed, "property": property_, "variants": variants})
    contents = {out / name: text.encode() for name, text in files(*options.values()).items()}
    try:
        # All are checked first, so that a refusal leaves no sheet beside another exercise's key.
        for path, content in contents.items():
            if not force and path.exists() and path.read_bytes() != content:
                raise InputError(f"“{path}” is already there. Choose another folder, or add --force.")
        for folder in {path.parent for path in contents}:
            folder.mkdir(parents=True, exist_ok=True)
        save_files(contents)
        for path in contents:
            show(printable(str(path)))
    except OSError as error:
        raise InputError(f"Cannot write “{error.filename or out}”: {error.strerror}.") from None
