"""A zip or gzip file that holds one table."""

import gzip
import io
import zipfile
import zlib
from pathlib import PurePosixPath

from treestep.app.tables.limits import MEGABYTE, MOST_BYTES, size_error
from treestep.app.tables.quoting import quotes
from treestep.engine import InputError

ZIP, GZIP = b"PK\x03\x04", b"\x1f\x8b"
ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
# Every xlsx or ods file is a zip with one of these.
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}
# A zip may hold a description beside its table.
_TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".data", ".arff", ".xlsx", ".xls", ".ods"}


def unpack(data: bytes) -> bytes:
    """The file in the archive. Anything else, a workbook too, comes back as it is."""
    if not data.startswith((ZIP, GZIP)):
        return data
    try:
        if data.startswith(GZIP):
            inner = gzip.open(io.BytesIO(data)).read(MOST_BYTES + 1)  # noqa: SIM115
        elif _WORKBOOK_PARTS.intersection((archive := zipfile.ZipFile(io.BytesIO(data))).namelist()):
            return data
        else:
            inner = archive.open(_only_table(archive)).read(MOST_BYTES + 1)
    except InputError:
        raise
    except ARCHIVE_ERRORS:
        raise InputError(
            "The file is not a workbook or archive that can be read: it is damaged, or has a password."
        ) from None
    if len(inner) > MOST_BYTES:
        raise size_error(
            f"The archive unpacks past the limit of {MOST_BYTES // MEGABYTE} MB. Save fewer rows."
        )
    return inner


def _only_table(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    # macOS adds a hidden companion of each file.
    visible = [file for file in archive.infolist() if "/." not in "/" + file.filename.removeprefix("./")]
    files = [file for file in visible if file.file_size]
    tables = [file for file in files if PurePosixPath(file.filename).suffix.lower() in _TABLE_SUFFIXES]
    tables = tables or files
    if len(tables) != 1:
        held = quotes([file.filename for file in tables]) if tables else "nothing"
        raise InputError(
            f"The archive must hold one table, but it holds {held}. Unpack it, and open one file."
        )
    # zipfile bounds what it unpacks at once only for these two methods.
    if tables[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The archive is packed in an unusual way. Unpack it, and open the file in it.")
    return tables[0]
