"""Text for a drawing, where nothing wraps by itself and the viewer's font is not known."""

import re
from unicodedata import combining, east_asian_width

from treestep.app.core.terminal import printable

_MOST_LINES = 8
# XML cannot hold these, even as references.
_NOT_XML = re.compile("[\ufffe\uffff]")
_WORD = re.compile(r"[^ _]*_+|[^ _]+ *| +")
# In ems, a little more than Arial's and Inter's.
_WIDTHS = {
    **dict.fromkeys("ijlI.,:;'|!· ", 0.3),
    **dict.fromkeys("frt()[]-/", 0.4),
    **dict.fromkeys("mwMW@%…", 0.95),
}


def drawable(text: str) -> str:
    return _NOT_XML.sub("\ufffd", printable(text))


def ems(text: str) -> float:
    return sum(map(_letter_ems, text))


def _letter_ems(letter: str) -> float:
    if letter in _WIDTHS:
        return _WIDTHS[letter]
    if combining(letter):
        return 0
    return 1.05 if east_asian_width(letter) in "WF" else 0.74 if letter.isupper() else 0.6


def wrapped(text: str, room: float) -> list[str]:
    """Lines of at most `room` ems, broken between words where that is enough."""
    lines, left = [""], room
    for word in _WORD.findall(drawable(text)):
        for piece in word if ems(word.rstrip()) > room else [word]:
            if ems(piece.rstrip()) > left and lines[-1]:
                if len(lines) == _MOST_LINES:
                    return [*lines[:-1], lines[-1][:-1] + "…"]
                lines.append("")
                left = room
            lines[-1] += piece
            left -= ems(piece)
    return list(filter(None, lines))
