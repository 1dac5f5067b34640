"""One SQLite file holds every upload and edit, so that links outlive the server."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from platformdirs import user_data_path

from treestep.app.tables.limits import MEGABYTE, check_bytes
from treestep.app.tables.phrases import quote, shorten
from treestep.engine.errors import InputError, LimitError

FORMAT = 1
DEFAULT_QUOTA_MB = 1000
# What a row costs beside its content, so that many tiny edits also meet the quota.
_OVERHEAD = 256
_SCHEMA = """
CREATE TABLE IF NOT EXISTS tables (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    stored TEXT NOT NULL,
    parent TEXT,  -- NULL for a file; else `content` is a patch to that table or example
    size INTEGER NOT NULL,
    content BLOB NOT NULL
)"""
_LINEAGE = """
WITH RECURSIVE line(id, parent, depth) AS (
    SELECT id, parent, 0 FROM tables WHERE id = ?
    UNION ALL SELECT tables.id, tables.parent, depth + 1 FROM tables JOIN line ON tables.id = line.parent
)
SELECT id, name, stored, tables.parent, size FROM line JOIN tables USING (id) ORDER BY depth DESC"""
_DESCENDANTS = """
WITH RECURSIVE family(id) AS (
    SELECT id FROM tables WHERE id = ?
    UNION SELECT tables.id FROM tables JOIN family ON tables.parent = family.id
)"""


class UnknownTableError(InputError):
    """No example or stored table has that id."""

    @classmethod
    def of(cls, table_id: str) -> "UnknownTableError":
        return cls(
            f"There is no table {quote(table_id)} here. It was deleted, or the link comes from another "
            "computer. Open the file again."
        )


class Entry(NamedTuple):
    id: str
    name: str
    stored: str
    parent: str | None
    size: int


def store_path() -> Path:
    return (
        Path(os.environ.get("TREESTEP_HOME") or user_data_path("treestep", appauthor=False)) / "tables.sqlite"
    )


def quota() -> int:
    given = os.environ.get("TREESTEP_QUOTA_MB", str(DEFAULT_QUOTA_MB))
    if not (given.isascii() and given.isdigit()):
        raise InputError(f"TREESTEP_QUOTA_MB must be a whole number of megabytes, not {quote(given)}.")
    return int(given) * MEGABYTE


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """One transaction. SQLite's default journal has it on the disk when the commit returns."""
    path = store_path()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            version = database.execute("PRAGMA user_version").fetchone()[0]
            if version == 0:
                database.execute("PRAGMA auto_vacuum = FULL")
                database.execute(_SCHEMA)
                database.execute("CREATE INDEX IF NOT EXISTS family ON tables (parent, size)")
                database.execute(f"PRAGMA user_version = {FORMAT}")
            elif version > FORMAT:
                raise InputError("The store of tables was written by a newer treestep. Upgrade treestep.")
            database.execute("PRAGMA secure_delete = ON")
            yield database
    except (sqlite3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(
            f"The store of tables cannot be used ({cause}). TREESTEP_HOME chooses another folder for it."
        ) from None


def file_name(name: str) -> str:
    """The name to show: no folders, no control characters."""
    return shorten(PureWindowsPath(name.encode(errors="replace").decode()).name.strip(), 120) or "table"


def store_table(data: bytes, name: str, parent: str | None = None) -> str:
    """Keep a file, or a patch to `parent`, and give its id. The same content and name give the same id."""
    check_bytes(len(data))
    name = file_name(name)
    # The name is hashed too, so that nobody learns what another visitor called the same file.
    digest = hashlib.sha256(f"{parent or ''}\0{name}\0".encode())
    digest.update(data)
    table_id, size = digest.hexdigest()[:32], len(data) + _OVERHEAD
    with _database() as database:
        database.execute("BEGIN IMMEDIATE")
        if database.execute("SELECT 1 FROM tables WHERE id = ?", (table_id,)).fetchone():
            return table_id
        if database.execute("SELECT total(size) FROM tables").fetchone()[0] + size > quota():
            raise LimitError(
                f"The store of tables is full: its quota is {quota() // MEGABYTE:,} MB. To free space, run "
                "“treestep tables list” and “treestep tables delete ID” where treestep is running."
            )
        stored = datetime.now(UTC).isoformat(timespec="seconds")
        database.execute(
            "INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?)", (table_id, name, stored, parent, size, data)
        )
    return table_id


def lineage(table_id: str) -> list[Entry]:
    """The table's stored ancestors, oldest first, and the table itself."""
    with _database() as database:
        entries = [Entry(*row) for row in database.execute(_LINEAGE, (shorten(table_id),))]
    if not entries:
        raise UnknownTableError.of(table_id)
    return entries


def contents(entries: list[Entry]) -> list[bytes]:
    with _database() as database:
        rows = [
            database.execute("SELECT content FROM tables WHERE id = ?", (entry.id,)).fetchone()
            for entry in entries
        ]
    if None in rows:
        raise UnknownTableError.of(entries[-1].id)
    return [row[0] for row in rows]


def list_tables() -> list[Entry]:
    with _database() as database:
        return [
            Entry(*row)
            for row in database.execute("SELECT id, name, stored, parent, size FROM tables ORDER BY rowid")
        ]


def delete_tables(table_ids: list[str]) -> int:
    """Delete the tables and the edits made from them, or nothing if one is unknown. Gives how many went."""
    with _database() as database:
        database.execute("BEGIN IMMEDIATE")
        for table_id in table_ids:
            if not database.execute("SELECT 1 FROM tables WHERE id = ?", (shorten(table_id),)).fetchone():
                raise UnknownTableError(f"There is no stored table {quote(table_id)}. Nothing was deleted.")
        for table_id in table_ids:
            database.execute(f"{_DESCENDANTS} DELETE FROM tables WHERE id IN family", (table_id,))
        return database.total_changes
