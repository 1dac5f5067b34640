"""A table as the text that a link carries: a version, a full stop, and zlib's JSON in URL-safe base64."""

import zlib
from base64 import b64decode, urlsafe_b64encode
from dataclasses import dataclass

from pydantic import TypeAdapter

from treestep.app.store.database import store_table
from treestep.app.store.snapshots import open_snapshot, snapshot_schema
from treestep.app.tables.formats.snapshot import DAMAGED, Snapshot
from treestep.app.tables.reader import ReadTable, build_table
from treestep.app.tables.reading import Reading
from treestep.app.tables.schema.guess import ColumnSchema
from treestep.engine import InputError, LimitError

VERSION = 1
# Browsers take far longer addresses. This is about as much as anybody would paste into a message.
MOST_CHARACTERS = 8000
MOST_UNPACKED_BYTES = 1_000_000


@dataclass(frozen=True)
class PackedTable:
    name: str
    snapshot: Snapshot
    # None for a test table, which is read with the other table's schema.
    schema: tuple[ColumnSchema, ...] | None = None

    def to_text(self) -> str:
        """Raises `LimitError` if the table is too large for a link."""
        data = _JSON.dump_json(self, exclude_defaults=True)
        packed = zlib.compress(data, 9)
        # With a spare byte, the text never ends in - or _, which mail programs leave out of a link.
        text = urlsafe_b64encode(packed + b"\0" * (len(packed) % 3 == 0)).decode().rstrip("=")
        if len(data) > MOST_UNPACKED_BYTES or len(text) > MOST_CHARACTERS:
            raise LimitError("The table is too large for a link.")
        return f"{VERSION}.{text}"

    @classmethod
    def from_text(cls, text: str) -> "PackedTable":
        version, _, encoded = text.partition(".")
        if version != str(VERSION):
            newer = "The table in the link was packed by a newer treestep. Upgrade treestep to open it."
            raise InputError(newer if encoded and version.isdecimal() else DAMAGED)
        unpacker = zlib.decompressobj()
        try:
            # Anything that is not base64, such as a line break that a mail program put in, is skipped.
            data = unpacker.decompress(b64decode(encoded + "==", b"-_"), MOST_UNPACKED_BYTES + 1)
            table = _JSON.validate_json(data) if unpacker.eof else None
        except (ValueError, zlib.error):
            raise InputError(DAMAGED) from None
        if len(data) > MOST_UNPACKED_BYTES:
            raise LimitError(
                f"The table in the link unpacks past the limit of {MOST_UNPACKED_BYTES:,} bytes."
            )
        if table is None or not table._schema_fits():
            raise InputError(DAMAGED)
        table.snapshot.check()
        return table

    def _schema_fits(self) -> bool:
        return self.schema is None or (
            len(self.schema) == len(self.snapshot.names)
            and all(
                style.mark in (".", ",")
                and style.order in ("auto", "dmy", "mdy")
                and (style.scale is None or 1e-100 < style.scale < 1e100)
                for style in (column.style for column in self.schema)
            )
        )

    def read(self, reading: Reading) -> ReadTable:
        """As the receiver will have it."""
        grid, history = open_snapshot(self.snapshot)
        schema = snapshot_schema(self.snapshot, self.schema) if self.schema else None
        return build_table(grid, self.name, reading, schema, history)

    def store(self) -> str:
        schema = snapshot_schema(self.snapshot, self.schema).to_json() if self.schema else None
        return store_table(self.snapshot.to_bytes(), self.name, schema=schema)


_JSON = TypeAdapter(PackedTable)
