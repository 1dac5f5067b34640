"""Columns that name rows instead of describing them. A tree would memorise such a column."""

import numpy as np

from treestep.app.tables.names import is_identifier_name, is_measure_name, is_prose_name, is_thing_name
from treestep.engine.table import Column, Floats

COUNTER = "it only numbers the rows"
IDENTIFIER = "it is an identifier, which names rows instead of describing them"
FREE_TEXT = "it is free text"
EMPTY = "it is empty"


def reason_to_set_aside(column: Column, first: bool, unnamed: bool, counted: bool) -> str | None:
    """`counted` says that each line stands for many rows, so that it may well have a label of its own."""
    known = column.values[~np.isnan(column.values)]
    if not len(known):
        return EMPTY
    if column.dates or column.declared:
        return None
    labelled = unnamed or is_identifier_name(column.name)
    if column.categories is None:
        return _numbers_reason(column.name, known, first, labelled)
    different = len(column.categories)
    wordy = sum(label.count(" ") + 1 for label in column.categories[:100]) >= 4 * min(different, 100)
    if wordy and (is_prose_name(column.name) or (different >= 6 and 2 * different > len(known))):
        return FREE_TEXT
    if different == len(known):
        named = labelled or (is_thing_name(column.name) and not counted)
        enough = 2 if named else 21 if counted or is_measure_name(column.name) else 6 if first else 8
        return IDENTIFIER if different >= enough else None
    return IDENTIFIER if different > 20 and different > len(known) / (3 if labelled else 1.5) else None


def _numbers_reason(name: str, known: Floats, first: bool, labelled: bool) -> str | None:
    thing = is_thing_name(name)
    if len(known) < 2 or np.any(known != np.floor(known)):
        return None
    in_order = bool(np.all(known[1:] == known[:-1] + 1))
    if labelled or thing:
        different = len(np.unique(known))
        # Shuffled, or with a few rows taken out, 1 to n is still a count.
        dense = different == len(known) and known.min() >= known.max() - 1.1 * len(known)
        if dense and (labelled or first or in_order):
            return COUNTER
        mostly_different = different == len(known) or (different > 20 and different > len(known) / 3)
        return IDENTIFIER if labelled and mostly_different else None
    if in_order and known[0] in (0, 1) and not is_measure_name(name) and len(known) >= (8 if first else 30):
        return COUNTER
    return None
