"""The cells of a file in a store of format 1.

Such a store holds a file's bytes, and edits that count the rows and columns that version 0.1 found in them.
So this package keeps the guesses of that version which the reader has since dropped. They must not change.
"""

import csv
import re
from collections import Counter
from dataclasses import replace

from treestep.app.store.format1.layout import lay_out
from treestep.app.store.format1.lists import plain_rows
from treestep.app.tables.formats.arff import ARFF, read_arff
from treestep.app.tables.formats.delimited import ENCODINGS, decode, split_text
from treestep.app.tables.formats.detect import is_packed
from treestep.app.tables.grid import Grid
from treestep.app.tables.layout.header import is_quantity
from treestep.app.tables.quoting import quote
from treestep.app.tables.reading import Reading

_ENCODINGS = tuple(name for name in ENCODINGS if name != "mac-roman")
_PLAIN_CELL = re.compile(r"(?:[\w .!?()-]+|n/a|\[[^,]+(?:,[^,]+)*\])?", re.IGNORECASE)
_DATE_TYPE = re.compile(r"^([ \t]*@attribute\s.*\S)[ \t]+date(?:[ \t]+[\"'y].*)?[ \t\r]*$", re.I | re.M)


def read_grid(data: bytes, reading: Reading) -> Grid:
    if is_packed(data):
        from treestep.app.tables.formats.workbook import read_workbook

        return _split_lone_column(read_workbook(data, reading, lay_out))
    text, encoding = decode(data, reading.encoding, _ENCODINGS)
    if ARFF.search(text, 0, 100_000):
        # Dates stayed as they were typed.
        return read_arff(_DATE_TYPE.sub(r"\1 string", re.sub(r"\r\n?", "\n", text)), encoding)
    if reading.separator in (None, ",", "comma", " ", "space"):
        text = plain_rows(text)
    grid = lay_out(*split_text(text, encoding, reading.separator, _find_separator, []), reading.header)
    return grid if reading.separator else _split_lone_column(grid)


def _find_separator(sample: list[str]) -> str:
    lines = [line for line in sample if line.strip() and not line.startswith("# ")]
    everywhere = [mark for mark in "\t;|," if all(mark in line for line in lines)]
    if len(everywhere) == 1 and (everywhere != [","] or ", " not in lines[0]):
        return everywhere[0]
    lines = lines[len(lines) // 4 :] if len(lines) > 40 else lines
    marks = [mark for mark in "\t;|,，" if 2 * sum(mark in line for line in lines) >= max(len(lines), 1)]
    if len(marks) > 1:
        return max(marks, key=lambda mark: _consistency(lines[:100], mark))
    return marks[0] if marks else " " if 2 * sum(" " in line.strip() for line in lines) > len(lines) else ","


def _consistency(lines: list[str], mark: str) -> float:
    """The measure of CleverCSV, which chose between marks: long, even rows of numbers and plain words."""
    rows = list(csv.reader(lines, delimiter=mark))
    widths, cells = Counter(map(len, rows)), [cell.strip() for row in rows for cell in row]
    evenness = sum(times * max(width - 1, 0.001) / width for width, times in widths.items()) / len(widths)
    plain = sum(
        bool(_PLAIN_CELL.fullmatch(cell) or (is_quantity(cell) and "(" not in cell)) for cell in cells
    )
    return evenness * max(plain / len(cells), 1e-10)


def _split_lone_column(grid: Grid) -> Grid:
    """A spreadsheet that expected another separator keeps each whole line of a CSV in one cell."""
    if len(grid.names) > 1 or grid.form.header is None:
        return grid
    mark = next((mark for mark in ";," if mark in grid.names[0] and mark in grid.cells[0, 0]), None)
    if mark is None:
        return grid
    lines = dict(zip(grid.lines.tolist(), grid.cells[:, 0].tolist(), strict=True))
    lines[grid.form.header] = grid.names[0]
    text = "\n".join(lines.get(number + 1, "") for number in range(max(lines)))
    cells, _ = split_text(text, "", mark, _find_separator, [])
    split = lay_out(cells, replace(grid.form, header=None, decimal=None), "auto")
    note = f"Each line was one cell, so it was split at {quote(mark)}."
    return replace(split, notes=(*grid.notes, note, *split.notes))
