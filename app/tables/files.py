"""From a file's bytes to its grid. The content decides the format, whatever the name says."""

import re
from dataclasses import replace

from treestep.app.tables.delimited import decode, read_delimited, split_lone_column
from treestep.app.tables.grid import Grid
from treestep.app.tables.limits import check_bytes
from treestep.app.tables.phrases import quote
from treestep.app.tables.reading import Reading
from treestep.engine.errors import InputError, SettingError

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_ARFF = re.compile(r"^[ \t]*@relation\s", re.IGNORECASE | re.MULTILINE)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_grid(data: bytes, reading: Reading) -> Grid:
    """A format's libraries are imported only once a file needs them."""
    check_bytes(len(data))
    if not data.strip():
        raise InputError("The file is empty: it has no rows.")
    if is_workbook(data):
        from treestep.app.tables.workbook import read_workbook

        return split_lone_column(read_workbook(data, reading, zipped=data.startswith(_ZIP)))
    if reading.sheet:
        raise SettingError("sheet: the file is not a workbook, so it has no sheets.")
    text, encoding = decode(data, reading.encoding)
    if _ARFF.search(text, 0, 100_000):
        from treestep.app.tables.weka import read_arff

        grid = read_arff(text, encoding)
    else:
        grid = read_delimited(text, encoding, reading)
    grid = grid if reading.separator else split_lone_column(grid)
    if reading.encoding or encoding.startswith("utf") or text.isascii():
        return grid
    word = next(word for word in re.finditer(r"[^\x00-@]+", text) if not word[0].isascii())[0]
    note = f"The text was read as {encoding}, which gives {quote(word)}. If that is wrong, set the encoding."
    return replace(grid, notes=(note, *grid.notes))
