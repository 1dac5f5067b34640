"""The first tabular in LaTeX source."""

import re
import unicodedata
from collections.abc import Iterator

from treestep.app.tables.grid import Line
from treestep.app.tables.limits import MOST_COLUMNS, check_shape

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
TABULAR = re.compile(
    r"(?:^|(?<=\r))[^%\n\r,;|\"]{0,80}\\begin\{(tabular[*xy]?|longtable|array)\}"
    # Its width, its position and its columns.
    rf"(?:(?<=[*xy]\}})(?<!array\}}){_GROUP})?\s*+(?:\[\w\])?\s*+{_GROUP}",
    re.MULTILINE,
)
_ROW_END = re.compile(r"\\\\\*?(?:\[[-\d.]+ ?\w\w\])?|\\tabularnewline")
# Commands that only draw lines or set colours and fonts, with their arguments.
_DECORATION = re.compile(
    r"\\(?:hline|(?:top|mid|bottom)rule|addlinespace|end(?:first)?head|end(?:last)?foot)\b(?:\[\w[\w.]*\])?"
    rf"|\\(?:cline|cmidrule|(?:row|cell|text)?color|caption|label)(?:\[\w+\]|\(\w+\))?{_GROUP}"
    r"|\\(?:(?:text|math)(?:bf|it|tt|sf|rm|sc)?|emph|mbox|underline|bf|it|bfseries|itshape|centering|num)\b|\\[()]"
)
_SPAN = re.compile(rf"\\multi(column|row)\{{(\d{{1,3}})\}}(?:{_GROUP}|\*)")
_ACCENTS = {'"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303"}
_SYMBOLS = {
    **{"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "textless": "<", "textgreater": ">", "times": "×"},
    **{"dots": "…", "ldots": "…", "cdots": "…", "vdots": "⋮", "checkmark": "✓", "ss": "ß"},
    **{",": " ", ";": " ", " ": " ", **{mark: mark for mark in "&%$#_{}"}},
}
_MARKUP = re.compile(r"""\\(["'`^~])\{?(\w)|\\([a-zA-Z]+|.)|[${}]""")


def tabular_lines(text: str) -> Iterator[Line]:
    text = re.sub(r"(?<!\\)%.*", "", re.sub(r"\r\n?", "\n", text))
    if (begin := TABULAR.search(text)) is None:
        return
    body = text[begin.end() :].partition(f"\\end{{{begin[1]}}}")[0]
    # Rows are numbered from 1, since rules and line breaks in the source are no gaps in the table.
    spanning: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(_ROW_END.split(_DECORATION.sub("", body)), 1):
        cells: list[str] = []
        for source in re.split(r"(?<!\\)&", row, maxsplit=MOST_COLUMNS) if row.strip() else ():
            span, cell = _SPAN.search(source), _plain(_SPAN.sub("", source))
            if span and span[1] == "row":
                spanning[len(cells)] = number + int(span[2]), cell
            end, above = spanning.get(len(cells), (0, ""))
            cells.append(cell or (above if number < end else ""))
            cells += [""] * (int(span[2]) - 1 if span and span[1] == "column" else 0)
            check_shape(0, len(cells))
        yield number, cells


def _plain(source: str) -> str:
    """The cell as it is printed. An unknown command stays as it is typed."""

    def printed(match: re.Match[str]) -> str:
        if match[1]:
            return unicodedata.normalize("NFC", match[2] + _ACCENTS[match[1]])
        return _SYMBOLS.get(match[3], match[0]) if match[3] else ""

    return " ".join(re.sub(r"(?<=\d)--(?=\d)", "–", _MARKUP.sub(printed, source)).replace("~", " ").split())
