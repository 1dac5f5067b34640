"""The Code panel's listing, highlighted."""

from typing import Any

from treestep.app.study import Study
from treestep.engine.textbook import listing_of

# Longer lists of rows or categories are left plain: their colours would cost more than all the code's.
_MOST_COLOURED_CHARACTERS = 2500


def code(study: Study) -> dict[str, Any]:
    """Each line as runs of (kind, text), and the line (from 1) of each mark."""
    listing = listing_of(study.trace)
    return {"lines": highlighted(listing.text), "marks": listing.marks}


def highlighted(program: str) -> list[list[tuple[str, str]]]:
    # Imported on first use, since most visits never show the code.
    from treestep.app.scene.highlighting import coloured

    lines: list[list[tuple[str, str]]] = []
    for paragraph in program.removesuffix("\n").split("\n\n"):
        lines += [*(coloured if len(paragraph) <= _MOST_COLOURED_CHARACTERS else _plain)(paragraph), []]
    return lines[:-1]


def _plain(paragraph: str) -> list[list[tuple[str, str]]]:
    return [[("", line)] for line in paragraph.split("\n")]
