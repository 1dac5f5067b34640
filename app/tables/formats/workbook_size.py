"""What a workbook would unpack to, measured before it is read.

Calamine fills in the whole rectangle of a sheet and copies a shared text into every cell that uses it, so
a file of a few kilobytes could take all memory. With xls, it also loads every sheet at once, and reserves the
room that each declares.
"""

import io
import re
import struct
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import IO
from xml.parsers import expat

import olefile

from treestep.app.tables.limits import MEGABYTE, check_spread, check_unpacked_size

# The address of an xlsx cell that is not empty.
_ADDRESS = re.compile(rb"""[<:]c\s(?:[^<>]{0,200}?\s)?r\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>]*+(?<!/)>""")
_SHARED_TEXT_CELL = re.compile(rb"""\st=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,9})""")

# The types of record in an xls file (BIFF8).
_SHEET_START, _EXTENT, _TEXTS, _CONTINUE, _SHARED_TEXT, _NUMBER_RUN = 0x809, 0x200, 0xFC, 0x3C, 0xFD, 0xBD
# The records that fill a cell: a number, a short number, a run of those, texts, a truth value, a formula.
_FILLED = {0x203, 0x27E, _NUMBER_RUN, _SHARED_TEXT, 0x204, 0xD6, 0x205, 0x6}
_ENCRYPTED = 0x2F
_PAIR = struct.Struct("<HH")


def check_zipped_workbook(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        check_unpacked_size(sum(part.file_size for part in parts))
        shared = [
            len(text)
            for part in parts
            if part.filename.lower().endswith("sharedstrings.xml")
            for text in re.split(rb"</(?:\w+:)?si>", archive.read(part))
        ]
        for part in parts:
            with archive.open(part) as file:
                if part.filename == "content.xml":
                    _OdsSize().check(file)
                else:
                    _check_xlsx_sheet(file, shared)


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    """Overlapping a little, so that no tag is cut in all of them."""
    rest = b""
    while block := file.read(MEGABYTE):
        yield rest + block
        rest = block[-1000:]


def _check_xlsx_sheet(file: IO[bytes], shared: list[int]) -> None:
    rows = columns = text = 0
    for block in _blocks(file):
        found = _ADDRESS.findall(block)
        columns = max([columns, *map(_column_number, {letters for letters, _ in found})])
        rows = max([rows, *(int(digits) for digits in {digits for _, digits in found})])
        used = map(int, _SHARED_TEXT_CELL.findall(block))
        text += sum(shared[index] for index in used if index < len(shared))
        check_spread(rows * columns, rows)
        check_unpacked_size(text)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[:8].upper()[::-1]))


class _OdsSize:
    """An ods file writes a run of equal rows, cells or spaces once, with a count."""

    def __init__(self) -> None:
        self.earlier_cells = self.cells = self.text = 0
        self.row = self.column = self.widest = 0
        self.row_copies = self.copies = 1

    def check(self, file: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = lambda text: self._add_text(len(text))
        parser.ParseFile(file)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.earlier_cells += self.cells
            self.row = self.widest = self.cells = 0
        elif tag == "table:table-row":
            self.row_copies = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self.row, self.column = self.row + self.row_copies, 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            run = abs(int(attributes.get("table:number-columns-repeated", 1)))
            self.column, self.copies = self.column + run, run * self.row_copies
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                self.widest = max(self.widest, self.column)
                self.cells = self.row * self.widest
                check_spread(self.earlier_cells + self.cells, self.row)
                self._add_text(len(attributes.get("office:string-value", "")))
        elif tag == "text:s":
            self._add_text(abs(int(attributes.get("text:c", 1))))

    def _add_text(self, length: int) -> None:
        self.text += length * self.copies
        check_unpacked_size(self.text)


def check_xls(data: bytes) -> None:
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        for name in filter(file.exists, ("Workbook", "Book")):
            _check_xls_stream(file.openstream(name).read())


def _xls_records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 4 <= len(stream):
        kind, size = _PAIR.unpack_from(stream, at)
        yield kind, stream[at + 4 : (at := at + 4 + size)]


def _check_xls_stream(stream: bytes) -> None:
    earlier = rows = columns = previous = 0
    texts, uses = list[bytes](), Counter[bytes]()
    for kind, body in _xls_records(stream):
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
            # The rest cannot be read, and `read_workbook` will ask for a copy without the password.
            return
    lengths = enumerate(_text_lengths(texts))
    check_unpacked_size(sum(length * uses[index.to_bytes(4, "little")] for index, length in lengths))


def _text_lengths(records: list[bytes]) -> Iterator[int]:
    """The length of each shared text. Where one continues in the next record, its width flag is repeated."""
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
