"""Small tables typed as text, and what was read from them in plain Python values."""

import math

from treestep.app.tables import Reading, read_table


def read(text, **settings):
    """A slash between spaces ends a line."""
    data = text if isinstance(text, bytes) else text.replace(" / ", "\n").encode()
    return read_table(data, "table.csv", Reading.parse(settings))


def values(column):
    return [
        None if math.isnan(value) else column.categories[int(value)] if column.categories else value
        for value in column.values.tolist()
    ]


def content(source):
    """The features and then the target, by name."""
    return {column.name: values(column) for column in (*source.table.features, source.table.target)}


def noted(source, *words):
    return any(all(word in note for word in words) for note in source.notes)
