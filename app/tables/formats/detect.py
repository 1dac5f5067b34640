"""From a file's bytes to its grid. The content decides the format, whatever the name says."""

import re
from dataclasses import replace

from treestep.app.tables.formats.archives import GZIP, ZIP, unpack
from treestep.app.tables.formats.arff import ARFF, read_arff
from treestep.app.tables.formats.delimited import decode, read_delimited
from treestep.app.tables.formats.latex import TABULAR, tabular_lines
from treestep.app.tables.formats.orange import read_flags
from treestep.app.tables.formats.snapshot import SNAPSHOT, Snapshot
from treestep.app.tables.grid import FileFormat, Grid
from treestep.app.tables.layout.rows import lay_out
from treestep.app.tables.limits import check_bytes
from treestep.app.tables.quoting import quote
from treestep.app.tables.reading import Reading
from treestep.engine import InputError, SettingError

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def is_packed(data: bytes) -> bool:
    """A workbook or an archive, whose size says little about the table's."""
    return data.startswith((ZIP, GZIP, _OLD_EXCEL))


def read_grid(data: bytes, reading: Reading) -> Grid:
    if data.startswith(SNAPSHOT):
        return Snapshot.from_bytes(data).grid()
    return read_flags(_by_format(data, reading))


def _by_format(data: bytes, reading: Reading) -> Grid:
    check_bytes(len(data))
    data = unpack(data)
    if not data.strip():
        raise InputError("The file is empty: it has no rows.")
    if is_packed(data):
        # Imported on first use, since few files need its libraries.
        from treestep.app.tables.formats.workbook import read_workbook

        return read_workbook(data, reading, lay_out)
    if reading.sheet:
        raise SettingError("sheet: the file is not a workbook, so it has no sheets.", setting="sheet")
    text, encoding = decode(data, reading.encoding)
    if ARFF.search(text, 0, 100_000):
        grid = read_arff(text, encoding)
    elif TABULAR.search(text, 0, 100_000):
        grid = lay_out(tabular_lines(text), FileFormat("LaTeX", encoding), reading.header)
    else:
        grid = read_delimited(text, encoding, reading)
    if reading.encoding or encoding.startswith("utf") or text.isascii():
        return grid
    word = next(word for word in re.finditer(r"[^\x00-@]+", text) if not word[0].isascii())[0]
    note = f"The text was read as {encoding}, which gives {quote(word)}. If that is wrong, set the encoding."
    return replace(grid, notes=(note, *grid.notes))
