"""The Code panel's listing, highlighted."""

from functools import lru_cache
from itertools import groupby
from typing import Any

from pygments import token
from pygments.lexers.python import PythonLexer

from treestep.app.study import Study
from treestep.engine.textbook import listing_of

# The first that a token belongs to names its colour.
_KINDS = (
    (token.Comment, "comment"),
    (token.String.Doc, "comment"),
    (token.String, "string"),
    (token.Number, "number"),
    (token.Keyword.Constant, "number"),
    (token.Keyword, "keyword"),
    (token.Operator.Word, "keyword"),
    (token.Name.Function, "definition"),
    (token.Name.Class, "definition"),
    (token.Name.Decorator, "definition"),
    (token.Name.Builtin.Pseudo, ""),
    (token.Name.Builtin, "builtin"),
)
# Longer lists of rows or categories are left plain: their colours would cost more than all the code's.
_MOST_COLOURED_CHARACTERS = 2500


def code(study: Study) -> dict[str, Any]:
    """Each line as runs of (kind, text), and the line (from 1) of each mark."""
    listing = listing_of(study.trace)
    return {"lines": highlighted(listing.text), "marks": listing.marks}


def highlighted(program: str) -> list[list[tuple[str, str]]]:
    lines: list[list[tuple[str, str]]] = []
    for paragraph in program.removesuffix("\n").split("\n\n"):
        lines += [*(_coloured if len(paragraph) <= _MOST_COLOURED_CHARACTERS else _plain)(paragraph), []]
    return lines[:-1]


def _plain(paragraph: str) -> list[list[tuple[str, str]]]:
    return [[("", line)] for line in paragraph.split("\n")]


@lru_cache(maxsize=256)
def _coloured(paragraph: str) -> list[list[tuple[str, str]]]:
    lines: list[list[tuple[str, str]]] = [[]]
    for kind, run in groupby(PythonLexer(ensurenl=False).get_tokens(paragraph), lambda pair: _kind(pair[0])):
        first, *rest = "".join(text for _, text in run).split("\n")
        lines[-1].append((kind, first))
        lines += [[(kind, text)] for text in rest]
    return lines


def _kind(found: Any) -> str:
    return next((kind for family, kind in _KINDS if found in family), "")
