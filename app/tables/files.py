"""From a file's bytes to its grid. The content decides the format, whatever the name says."""

from dataclasses import replace

from treestep.app.tables.delimited import decode, read_delimited, split_lone_column
from treestep.app.tables.grid import Grid
from treestep.app.tables.limits import check_bytes
from treestep.app.tables.reading import Reading
from treestep.app.tables.weka import is_arff, read_arff
from treestep.app.tables.workbook import is_workbook, read_workbook
from treestep.engine.errors import InputError, SettingError


def read_grid(data: bytes, reading: Reading) -> Grid:
    check_bytes(len(data))
    if not data.strip():
        raise InputError("The file is empty: it has no rows.")
    if is_workbook(data):
        return split_lone_column(read_workbook(data, reading))
    if reading.sheet:
        raise SettingError("sheet: the file is not a workbook, so it has no sheets.")
    text, encoding = decode(data, reading.encoding)
    grid = read_arff(text, encoding) if is_arff(text) else read_delimited(text, encoding, reading)
    grid = grid if reading.separator else split_lone_column(grid)
    if reading.encoding or encoding.startswith("utf") or text.isascii():
        return grid
    note = f"The text was read as {encoding}. If letters look wrong, set the encoding."
    return replace(grid, notes=(note, *grid.notes))
