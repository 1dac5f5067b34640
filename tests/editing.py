"""Edits a stored table, and checks that the new one opens as it was made."""

from table_text import content

from treestep.app.store import open_table, store_edit
from treestep.app.tables import Reading


def edited(table_id, *edits, **settings):
    reading = Reading.parse(settings)
    new_id, source = store_edit(table_id, open_table(table_id, reading), edits)
    assert content(open_table(new_id, reading)) == content(source)
    return new_id
