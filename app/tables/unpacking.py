"""What a zipped workbook would unpack to, measured before it is read.

The reader fills in the whole rectangle of a sheet and copies a shared text into every cell that uses it, so
a file of a few kilobytes could take all memory.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat

from treestep.app.tables.limits import MEGABYTE, check_spread, check_unpacked_size

# The address of an xlsx cell that is not empty.
_ADDRESS = re.compile(rb"""[<:]c\s(?:[^<>]{0,200}?\s)?r\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>]*+(?<!/)>""")
_SHARED_TEXT = re.compile(rb"""\st=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,9})""")


def check_unpacked(data: bytes) -> None:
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
        text += sum(shared[index] for index in map(int, _SHARED_TEXT.findall(block)) if index < len(shared))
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
