"""How large a table may be. Each limit is checked before the memory is spent."""

import sys

from treestep.engine import LimitError

MEGABYTE = 1024 * 1024
# A static site runs this in the visitor's browser, which is slower and may have only a phone's memory.
_IN_A_BROWSER = sys.platform == "emscripten"
MOST_BYTES_INSTALLED, MOST_BYTES_IN_A_BROWSER = 50 * MEGABYTE, 10 * MEGABYTE
MOST_BYTES = MOST_BYTES_IN_A_BROWSER if _IN_A_BROWSER else MOST_BYTES_INSTALLED
# A workbook's XML is several times the size of the same table as text.
UNPACK_FACTOR = 8
MOST_ROWS = 200_000 if _IN_A_BROWSER else 500_000
MOST_COLUMNS = 500
# About what the largest file holds in one-digit cells. Only a packed or sparse file can have more.
MOST_CELLS = 5_000_000 if _IN_A_BROWSER else 25_000_000
MOST_CLASSES = 100
# A spreadsheet may pad each line with empty cells up to its own last column.
MOST_SEPARATORS = 16_384

USE_INSTALLED_APP = (
    f"Installed on a computer, treestep opens larger tables, of up to {MOST_BYTES_INSTALLED // MEGABYTE} MB."
)
_TOO_LARGE = "The file is larger than the limit of {} MB. Save fewer rows or columns."
TOO_LARGE_FOR_A_BROWSER = f"{_TOO_LARGE.format(MOST_BYTES_IN_A_BROWSER // MEGABYTE)} {USE_INSTALLED_APP}"
TOO_LARGE = TOO_LARGE_FOR_A_BROWSER if _IN_A_BROWSER else _TOO_LARGE.format(MOST_BYTES // MEGABYTE)


def size_error(message: str) -> LimitError:
    """For a limit that is lower in a browser."""
    return LimitError(f"{message} {USE_INSTALLED_APP}" if _IN_A_BROWSER else message)


def check_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise LimitError(TOO_LARGE)


def check_shape(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise size_error(f"The table has more than the limit of {MOST_ROWS:,} rows. Save a sample of them.")
    if columns > MOST_COLUMNS:
        raise LimitError(f"The table has {columns:,} columns; the limit is {MOST_COLUMNS} columns.")
    check_cells(rows * columns)


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise size_error(f"The table has more than the limit of {MOST_CELLS:,} cells.")


def check_unpacked_size(size: int) -> None:
    if size > UNPACK_FACTOR * MOST_BYTES:
        raise size_error(
            f"The workbook unpacks past the limit of {UNPACK_FACTOR * MOST_BYTES // MEGABYTE} MB. "
            "Save the one sheet as CSV."
        )


def check_spread(cells: int, last_row: int) -> None:
    if cells > MOST_CELLS:
        raise size_error(
            f"A sheet spreads past the limit of {MOST_CELLS:,} cells, down to row {last_row:,}. "
            "Delete the cells that lie far from the table."
        )
