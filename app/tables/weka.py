"""ARFF, Weka's format, which declares each column's type and categories."""

import re
from dataclasses import replace

import arff
import numpy as np

from treestep.app.tables.grid import Form, Grid, distinct_names, texts, tidy
from treestep.app.tables.limits import check_shape
from treestep.app.tables.numbers import write_number
from treestep.app.tables.phrases import shorten
from treestep.engine.errors import InputError

_DATA = re.compile(r"^[ \t]*@data\b.*", re.IGNORECASE | re.MULTILINE)
# Declarations that Weka takes, each with what the library needs in its place.
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"^[ \t]*(@\w+)[ \t]+", r"\1 "),
        (r"^(@attribute .*(?:\}|numeric|real|integer|string))[ \t]*%[^'\"}\n]*$", r"\1"),
        (r"^(@attribute [^{\n]*[^\s{])\{", r"\1 {"),
        (r"^(@attribute .*\S)[ \t]+date(?:[ \t]+[\"'y].*)?[ \t]*$", r"\1 string"),
        # The library would round these down.
        (r"^(@attribute .*\S)[ \t]+integer[ \t]*$", r"\1 numeric"),
    )
]


def read_arff(text: str, encoding: str) -> Grid:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    data = _DATA.search(text)
    if data is None:
        raise InputError("The ARFF file has no @data line.")
    head, body = text[: data.end()], text[data.end() :]
    for pattern, replacement in _REWRITES:
        head = pattern.sub(replacement, head)
    lines = [
        number
        for number, line in enumerate(body.split("\n"), head.count("\n") + 1)
        if line.strip() and not line.lstrip().startswith("%")
    ]
    if not lines:
        raise InputError("The ARFF file has no rows below @data.")
    check_shape(len(lines), head.lower().count("\n@attribute "))
    try:
        file = arff.loads(head + body, return_type=arff.DENSE_GEN)
        cells = texts([[_text(value) for value in row] for row in file["data"]])
    except (arff.ArffException, ValueError, IndexError, TypeError, OverflowError) as error:
        raise InputError(f"The ARFF file cannot be read: {_cause(error)}") from None
    if cells.shape != (len(lines), len(file["attributes"])):
        raise InputError("The ARFF file cannot be read: its rows do not match its @attribute lines.")
    names, notes = distinct_names([name for name, _ in file["attributes"]])
    grid = Grid(names, cells, np.array(lines), Form("ARFF", encoding, decimal="."), tuple(notes))
    declared = {
        index: tuple(dict.fromkeys(tidy(label) for label in kind if label))
        if isinstance(kind, list)
        else None
        for index, (_, kind) in enumerate(file["attributes"])
        if kind != "STRING"
    }
    return replace(grid, declared=declared)


def _text(value: str | float | None) -> str:
    return "?" if value is None else value if isinstance(value, str) else write_number(value)


def _cause(error: Exception) -> str:
    # The library formats its messages with %, which a % in the file's own text can break.
    try:
        return shorten(str(error).replace(" at line -1", "").replace(" in line -1", ""), 200)
    except (TypeError, ValueError):
        return "a row does not match its @attribute lines."
