"""What an xls file would unpack to, from its records (BIFF8), before it is read.

The reader loads every sheet at once, each as a full rectangle, and reserves the room that a sheet declares.
"""

import io
import struct
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

import olefile

from treestep.app.tables.limits import check_spread, check_unpacked_size

_SHEET_START, _EXTENT, _TEXTS, _CONTINUE, _SHARED_TEXT, _NUMBER_RUN = 0x809, 0x200, 0xFC, 0x3C, 0xFD, 0xBD
# The records that fill a cell: a number, a short number, a run of those, texts, a truth value, a formula.
_FILLED = {0x203, 0x27E, _NUMBER_RUN, _SHARED_TEXT, 0x204, 0xD6, 0x205, 0x6}
_ENCRYPTED = 0x2F
_PAIR = struct.Struct("<HH")


def check_xls(data: bytes) -> None:
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        for name in filter(file.exists, ("Workbook", "Book")):
            _check_stream(file.openstream(name).read())


def _records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 4 <= len(stream):
        kind, size = _PAIR.unpack_from(stream, at)
        yield kind, stream[at + 4 : (at := at + 4 + size)]


def _check_stream(stream: bytes) -> None:
    earlier = rows = columns = previous = 0
    texts, uses = list[bytes](), Counter[bytes]()
    for kind, body in _records(stream):
        previous = previous if kind == _CONTINUE else kind
        if kind in _FILLED:
            row, column = _PAIR.unpack_from(body)
            column += (len(body) - 6) // 6 - 1 if kind == _NUMBER_RUN else 0
            if row >= rows or column >= columns:
                rows, columns = max(rows, row + 1), max(columns, column + 1)
                check_spread(earlier + rows * columns, rows)
            if kind == _SHARED_TEXT:
                uses[body[6:10]] += 1
        elif kind == _SHEET_START:
            earlier, rows, columns = earlier + rows * columns, 0, 0
        elif kind == _EXTENT and len(body) in (10, 14):
            _, bottom, _, right = struct.unpack_from("<IIHH" if len(body) == 14 else "<HHHH", body)
            check_spread(bottom * right, bottom)
        elif previous == _TEXTS:
            texts.append(body)
        elif kind == _ENCRYPTED:
            # The rest is noise, and the reader will ask for a copy without the password.
            return
    lengths = enumerate(_text_lengths(texts))
    check_unpacked_size(sum(length * uses[index.to_bytes(4, "little")] for index, length in lengths))


def _text_lengths(records: list[bytes]) -> Iterator[int]:
    """The characters in each shared text. One that runs into the next record says again how wide they are."""
    data, ends, at = b"".join(records), accumulate(map(len, records)), 8
    end = 0
    while at + 3 <= len(data):
        length, flags = struct.unpack_from("<HB", data, at)
        yield length
        styles, extra = bool(flags & 8) * 2, bool(flags & 4) * 4
        after = 4 * int.from_bytes(data[at + 3 : at + 3 + styles], "little")
        after += int.from_bytes(data[at + 3 + styles : at + 3 + styles + extra], "little")
        while end <= at:
            end = next(ends)
        at += 3 + styles + extra
        while at + (length << (flags & 1)) > end and end < len(data):
            length -= (end - at) >> (flags & 1)
            flags, at, end = data[end], end + 1, next(ends)
        at += (length << (flags & 1)) + after
