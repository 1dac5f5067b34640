"""The one way in which tests grow a study."""

from pathlib import Path

from table_text import read

from treestep.app.examples import EXAMPLES
from treestep.app.store import open_table
from treestep.app.study import grow_study
from treestep.app.tables import READING, Reading, read_table


def study_of(table, reading=None, **settings):
    """`table` is an example's name, a path, or a table's text. Reading settings may be keywords too."""
    reading = {**(reading or {}), **{name: settings.pop(name) for name in READING if name in settings}}
    if isinstance(table, Path):
        source = read_table(table.read_bytes(), table.name, Reading.parse(reading))
    elif table in EXAMPLES:
        source = open_table(table, Reading.parse(reading))
    else:
        source = read(table, **reading)
    return grow_study("", source, settings)
