"""Pieces of the notes and errors that quote a user's text."""

from collections.abc import Sequence

from treestep.app.terminal import printable

LONGEST_QUOTE = 40


def shorten(text: str, longest: int = LONGEST_QUOTE) -> str:
    return printable(text if len(text) <= longest else f"{text[: longest - 1]}…")


def quote(text: str) -> str:
    return f"“{shorten(text)}”"


def listing(items: Sequence[str], most: int = 4) -> str:
    if len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def quotes(texts: Sequence[str], most: int = 4) -> str:
    return listing([quote(text) for text in texts], most)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def on_lines(lines: Sequence[int]) -> str:
    return f"line{'' if len(lines) == 1 else 's'} {listing([str(line) for line in lines])}"
