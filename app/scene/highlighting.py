"""Colours Python, with Pygments."""

from functools import lru_cache
from itertools import groupby
from typing import Any

from pygments import token
from pygments.lexers.python import PythonLexer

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


@lru_cache(maxsize=256)
def coloured(paragraph: str) -> list[list[tuple[str, str]]]:
    lines: list[list[tuple[str, str]]] = [[]]
    for kind, run in groupby(PythonLexer(ensurenl=False).get_tokens(paragraph), lambda pair: _kind(pair[0])):
        first, *rest = "".join(text for _, text in run).split("\n")
        lines[-1].append((kind, first))
        lines += [[(kind, text)] for text in rest]
    return lines


def _kind(found: Any) -> str:
    return next((kind for family, kind in _KINDS if found in family), "")
