"""A user's text, made short and printable for notes and errors."""

from collections.abc import Sequence
from pathlib import PureWindowsPath

from treestep.app.core.terminal import printable
from treestep.app.core.text import series


def shorten(text: str, longest: int = 40) -> str:
    return printable(text if len(text) <= longest else f"{text[: longest - 1]}…")


def quote(text: str) -> str:
    return f"“{shorten(text)}”"


def quotes(texts: Sequence[str], most: int = 5) -> str:
    return series([quote(text) for text in texts], most)


def on_lines(lines: Sequence[int]) -> str:
    return f"line{'' if len(lines) == 1 else 's'} {series([str(line) for line in lines], 5)}"


def file_name(name: str) -> str:
    """The name to show: no folders, no control characters."""
    return shorten(PureWindowsPath(name.encode(errors="replace").decode()).name.strip(), 120) or "table"
