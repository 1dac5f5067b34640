"""ARFF, Weka's format, which declares each column's type and categories."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import lru_cache, partial

from treestep.app.tables.cells.labels import tidy
from treestep.app.tables.cells.numbers import write_number
from treestep.app.tables.grid import FileFormat, Grid, Line, distinct_names
from treestep.app.tables.layout.rows import collect_rows
from treestep.app.tables.limits import check_shape
from treestep.app.tables.quoting import quote
from treestep.engine import InputError

ARFF = re.compile(r"(?:^|\r)[ \t]*@relation\s", re.IGNORECASE | re.MULTILINE)
# As in Weka, commas and white space separate alike. Other programs also write O'Neil, 5% and empty cells.
_TOKEN = re.compile(
    r"""[^ \t,{}%'"](?:[^ \t,{}%]++|%(?=[,}]|$))*+|'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|%.*|[{}]"""
    r"|(?<![^,])(?=[ \t]*+,)|(?<=,)(?=[ \t]*+$)"
)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
# Java's date fields, and strptime's for each.
_DATE_FIELDS = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"},
    **{"HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p"},
    **{"EEE": "%a", "EEEE": "%A", "Z": "%z", "X": "%z", "XXX": "%z"},
}


def read_arff(text: str, encoding: str) -> Grid:
    lines = _lines(text)
    attributes: list[Line] = []
    for number, tokens in lines:
        if tokens[0].lower() == "@data":
            break
        if tokens[0].lower() == "@attribute":
            attributes.append((number, [token for token in tokens[1:] if token]))
            check_shape(0, len(attributes))
    else:
        raise InputError("The ARFF file has no @data line.")
    if not attributes:
        raise InputError("The ARFF file has no @attribute lines.")
    readers: list[Callable[[str], str]] = [lru_cache(1000)(_reader(*attribute)) for attribute in attributes]
    declared = {
        index: _categories(tokens) if tokens[1] == "{" else None
        for index, (_, tokens) in enumerate(attributes)
        if tokens[1].lower() not in ("string", "date")
    }
    # A sparse row leaves out zeros, and first categories.
    zeros = [{"{": [*tokens, ""][2], "date": "?"}.get(tokens[1].lower(), "0") for _, tokens in attributes]
    given = [*(_unquoted(tokens[0]) for _, tokens in attributes), "weight"]
    rows = ((number, _row(number, tokens, readers, zeros)) for number, tokens in lines)
    cells, numbers, _ = collect_rows(rows, given)
    if not len(cells):
        raise InputError("The ARFF file has no rows below @data.")
    weight = len(attributes) if (cells[:, -1] != "1").any() else None
    names, notes = distinct_names(given if weight else given[:-1])
    form = FileFormat("ARFF", encoding, decimal=".")
    return Grid(names, cells[:, : len(names)], numbers, form, tuple(notes), declared, weight=weight)


def _lines(text: str) -> Iterator[Line]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        tokens = _TOKEN.findall(line)
        if tokens and tokens[-1].startswith("%"):
            tokens.pop()
        if tokens:
            yield number, tokens


def _unquoted(token: str) -> str:
    if not token.startswith(("'", '"')):
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:].removesuffix(token[0]))


def _categories(tokens: list[str]) -> tuple[str, ...]:
    labels = (tidy(_unquoted(token)) for token in tokens[2 : tokens.index("}")] if token != "?")
    return tuple(dict.fromkeys(filter(None, labels)))


def _line_error(number: int, cause: str) -> InputError:
    return InputError(f"The ARFF file cannot be read: line {number} {cause}.")


def _reader(number: int, tokens: list[str]) -> Callable[[str], str]:
    """A function that turns a value of this attribute into its cell, or raises a ValueError."""
    kind = tokens[1].lower() if len(tokens) > 1 else ""
    if kind == "{" and "}" in tokens:
        return partial(_category, {"", *_categories(tokens)})
    if kind in ("numeric", "real", "integer"):
        return _number
    if kind == "date":
        pattern = _unquoted(tokens[2]) if tokens[2:3] not in ([], ["{"]) else "yyyy-MM-dd'T'HH:mm:ss"
        pattern = re.sub(r"'(.*?)'|(\w)\2*", lambda m: m[1] or _DATE_FIELDS.get(m[0], m[0]), pattern)
        return partial(_date, pattern)
    if kind == "string":
        return str
    raise _line_error(number, "needs a name and a type: numeric, string, date, or categories in { }")


def _number(text: str) -> str:
    return write_number(float(text))


def _category(labels: set[str], text: str) -> str:
    if tidy(text) not in labels:
        raise ValueError
    return text


def _date(pattern: str, text: str) -> str:
    return str(datetime.strptime(text, pattern)).removesuffix(" 00:00:00")


def _row(number: int, tokens: list[str], readers: list[Callable[[str], str]], zeros: list[str]) -> list[str]:
    """The cells, and last the row's weight."""
    weight = "1"
    if len(tokens) > 3 and tokens[-3] == "{":
        weight, tokens = tokens[-2], tokens[:-3]
    if tokens[0] == "{" and tokens[-1] == "}":
        sparse = dict(zip(tokens[1:-1:2], tokens[2:-1:2], strict=False))
        tokens = [sparse.pop(str(index), zero) for index, zero in enumerate(zeros)]
        if sparse:
            raise _line_error(number, f"names the attribute {quote(min(sparse))}, which is not declared")
    elif len(tokens) != len(readers):
        # Weka ignores a spare comma.
        tokens = list(filter(None, tokens))
    if len(tokens) != len(readers):
        raise _line_error(number, f"has {len(tokens)} values for {len(readers)} attributes")
    cells = []
    for token, read in zip([*tokens, weight], [*readers, _number], strict=True):
        try:
            cells.append("?" if token in ("?", "") else read(_unquoted(token)))
        except (ValueError, re.error):
            raise _line_error(
                number, f"has {quote(token)}, which its @attribute line does not allow"
            ) from None
    return cells
