"""Pieces of the notes and errors that quote a user's text."""

from collections.abc import Sequence

from treestep.app.core.terminal import printable
from treestep.app.core.text import series

LONGEST_QUOTE = 40


def shorten(text: str, longest: int = LONGEST_QUOTE) -> str:
    return printable(text if len(text) <= longest else f"{text[: longest - 1]}…")


def quote(text: str) -> str:
    return f"“{shorten(text)}”"


def quotes(texts: Sequence[str], most: int = 5) -> str:
    return series([quote(text) for text in texts], most)


def on_lines(lines: Sequence[int]) -> str:
    return f"line{'' if len(lines) == 1 else 's'} {series([str(line) for line in lines], 5)}"
