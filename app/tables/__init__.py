"""From a file's bytes to a typed table, and the store of uploads. See docs/tables.md."""

from .limits import MOST_BYTES
from .opening import open_table, read_table, table_size
from .reading import READING, Reading
from .result import ReadTable
from .store import UnknownTableError, store_table

__all__ = [
    "MOST_BYTES",
    "READING",
    "ReadTable",
    "Reading",
    "UnknownTableError",
    "open_table",
    "read_table",
    "store_table",
    "table_size",
]
