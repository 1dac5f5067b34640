"""How large a table may be. Each limit is checked before the memory is spent."""

from treestep.engine import LimitError

MEGABYTE = 1024 * 1024
MOST_BYTES = 50 * MEGABYTE
# A workbook's XML is several times the size of the same table as text.
UNPACK_FACTOR = 8
MOST_ROWS = 500_000
MOST_COLUMNS = 500
# What a 50 MB file of one-digit cells holds. Only a packed or sparse file can have more.
MOST_CELLS = 25_000_000
MOST_CLASSES = 100
# A spreadsheet may pad each line with empty cells up to its own last column.
MOST_SEPARATORS = 16_384
TOO_LARGE = f"The file is larger than the limit of {MOST_BYTES // MEGABYTE} MB. Save fewer rows or columns."


def check_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise LimitError(TOO_LARGE)


def check_shape(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise LimitError(f"The table has more than the limit of {MOST_ROWS:,} rows. Save a sample of them.")
    if columns > MOST_COLUMNS:
        raise LimitError(f"The table has {columns:,} columns; the limit is {MOST_COLUMNS} columns.")
    check_cells(rows * columns)


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise LimitError(f"The table has more than the limit of {MOST_CELLS:,} cells.")


def check_unpacked_size(size: int) -> None:
    if size > UNPACK_FACTOR * MOST_BYTES:
        raise LimitError(
            f"The workbook unpacks past the limit of {UNPACK_FACTOR * MOST_BYTES // MEGABYTE} MB. "
            "Save the one sheet as CSV."
        )


def check_spread(cells: int, last_row: int) -> None:
    if cells > MOST_CELLS:
        raise LimitError(
            f"A sheet spreads past the limit of {MOST_CELLS:,} cells, down to row {last_row:,}. "
            "Delete the cells that lie far from the table."
        )
