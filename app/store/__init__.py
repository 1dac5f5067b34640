"""Uploads and their edits, kept in SQLite, and opening any table by its id. Start at `opening.open_table`."""

from treestep.app.store.database import (
    StoredTable,
    UnknownTableError,
    contents,
    copy_of_tables,
    delete_tables,
    list_tables,
    quota,
    restore_table,
    store_path,
    store_table,
)
from treestep.app.store.edits import Edit
from treestep.app.store.local import is_example, read_file, read_source
from treestep.app.store.opening import (
    id_with_schema,
    open_table,
    parent_of,
    reading_before,
    store_edit,
    store_upload,
    table_bytes,
    table_size,
)
