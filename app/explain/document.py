"""A document that no format owns. `as_text` renders it for the terminal; exports render it their own way."""

import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from treestep.app.explain.arithmetic import Block
from treestep.app.explain.text import Rich, plain

_PAGE_WIDTH = 80


class Heading(NamedTuple):
    # 1 is the document's title.
    level: int
    text: str


class Paragraph(NamedTuple):
    text: Rich


class Grid(NamedTuple):
    """A small table. The first `labels` columns hold words, and the rest numbers."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1


class Outline(NamedTuple):
    """A nested list: each item's depth, from 0, and its text."""

    items: Sequence[tuple[int, Rich]]


Part = Heading | Paragraph | Block | Grid | Outline


def as_text(document: Iterable[Part]) -> Iterator[str]:
    """The document's lines. A cell's own line breaks and control characters are left to the printer."""
    for position, part in enumerate(document):
        if position:
            yield ""
        match part:
            case Heading(level, text):
                yield text
                yield "=-·"[level - 1] * min(_columns(text), _PAGE_WIDTH)
            case Paragraph(text):
                yield from _wrapped(plain(text), "")
            case Block(title, equations, note):
                yield from _wrapped(plain(title), "  ")
                yield from (f"    {line}" for equation in equations for line in equation.text)
                yield from _wrapped(note, "    ")
            case Grid():
                yield from _grid_lines(part)
            case Outline(items):
                yield from (f"  {'|   ' * depth}{plain(text)}" for depth, text in items)


def _wrapped(text: str, indent: str) -> list[str]:
    return textwrap.wrap(
        text,
        _PAGE_WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _grid_lines(grid: Grid) -> Iterator[str]:
    widths = [max(map(_columns, cells)) for cells in zip(grid.header, *grid.rows, strict=True)]
    for row in (grid.header, ["-" * width for width in widths], *grid.rows):
        gaps = [" " * (width - _columns(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [cell + gaps[at] if at < grid.labels else gaps[at] + cell for at, cell in enumerate(row)]
        yield f"  {'  '.join(cells)}".rstrip()


def _columns(text: str) -> int:
    """How wide a terminal draws the text."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
