"""From a file's bytes to a typed table, and the store of uploads. See docs/reference/tables.md."""

from treestep.app.tables.limits import MOST_BYTES
from treestep.app.tables.opening import keep_table, open_table, table_bytes, table_size
from treestep.app.tables.reading import READING, Reading
from treestep.app.tables.result import ReadTable, read_table
from treestep.app.tables.second_file import MoreRows, read_like, read_row, with_test_rows
from treestep.app.tables.store import UnknownTableError, store_table

__all__ = [
    "MOST_BYTES",
    "READING",
    "MoreRows",
    "ReadTable",
    "Reading",
    "UnknownTableError",
    "keep_table",
    "open_table",
    "read_like",
    "read_row",
    "read_table",
    "store_table",
    "table_bytes",
    "table_size",
    "with_test_rows",
]
