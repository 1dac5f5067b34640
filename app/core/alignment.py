"""Cells lined up for a terminal."""

from collections.abc import Sequence
from unicodedata import combining, east_asian_width

from treestep.app.core.terminal import printable


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    padded = [[cell + " " * (widths[at] - _width(cell)) for at, cell in enumerate(row)] for row in cells]
    return ["  ".join(row).rstrip() for row in padded]


def _width(text: str) -> int:
    return sum(0 if combining(letter) else 2 if east_asian_width(letter) in "WF" else 1 for letter in text)
