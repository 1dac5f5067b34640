"""Columns that name rows instead of describing them. A tree would memorise such a column."""

import re

import numpy as np

from treestep.app.tables.cells.names import is_identifier_name, is_measure_name, is_prose_name, is_thing_name
from treestep.app.tables.grid import Grid
from treestep.engine import Column, Floats, Part

COUNTER = "it only numbers the rows"
IDENTIFIER = "it is an identifier, which names rows instead of describing them"
FREE_TEXT = "it is free text"
EMPTY = "it is empty"
BESIDE = "it is mostly empty, and stands beside the table"
MARKS_PARTS = "it marks rows for training and testing. To use it for that, set it as parts"
PART_WORDS = {
    **dict.fromkeys(("train", "training"), Part.TRAIN),
    **dict.fromkeys(("validation", "validate", "valid", "val", "dev"), Part.VALIDATION),
    **dict.fromkeys(("test", "testing"), Part.TEST),
}


def marks_parts(column: Column) -> bool:
    parts = {PART_WORDS.get(label.lower()) for label in (column.categories or ())[:10]}
    return None not in parts and Part.TRAIN in parts and len(parts) > 1


def reason_to_set_aside(grid: Grid, index: int, column: Column, counted: bool) -> str | None:
    """`counted` says that each line stands for many rows, so that it may well have a label of its own."""
    known = column.values[~np.isnan(column.values)]
    if index in grid.ignored:
        return "the file marks it as no feature"
    if marks_parts(column):
        return MARKS_PARTS
    # ARFF declares every column, and has no way to mark a counter.
    if not len(known) or column.declared or (index in grid.declared and grid.form.kind != "ARFF"):
        return None
    if index in grid.apart and 2 * len(known) < len(column.values):
        return BESIDE
    if column.dates:
        return None
    first = index == 0
    # Further right, No is the answer and not "number".
    is_answer = not first and column.name.lower() == "no"
    id_name = index in grid.unnamed or (is_identifier_name(column.name) and not is_answer)
    if column.categories is None:
        return _numbers_reason(column.name, known, first, id_name)
    different = len(column.categories)
    wordy = sum(label.count(" ") + 1 for label in column.categories[:100]) >= 4 * min(different, 100)
    if wordy and (is_prose_name(column.name) or (different >= 6 and 2 * different > len(known))):
        return FREE_TEXT
    if different == len(known):
        return IDENTIFIER if different >= (2 if id_name else _fewest_rows(column, first, counted)) else None
    return IDENTIFIER if different > 20 and different > len(known) / (3 if id_name else 1.5) else None


def _fewest_rows(column: Column, first: bool, counted: bool) -> int:
    """The fewest rows at which a different label in every row suggests an identifier."""
    if counted or is_measure_name(column.name):
        return 21
    labels = set(column.categories or ())
    stem = re.sub(r"\d+$", "", min(labels))
    serial = first and labels == {f"{stem}{number + 1}" for number in range(len(labels))}
    return 3 if serial or is_thing_name(column.name) else 6 if first else 8


def _numbers_reason(name: str, known: Floats, first: bool, id_name: bool) -> str | None:
    thing = is_thing_name(name)
    if len(known) < 2 or np.any(known != np.floor(known)):
        return None
    in_order = bool(np.all(known[1:] == known[:-1] + 1))
    if id_name or thing:
        different = len(np.unique(known))
        # Shuffled, or with a few rows taken out, 1 to n is still a count.
        dense = different == len(known) and known.min() >= known.max() - 1.1 * len(known)
        rising = first and bool(np.all(known[1:] > known[:-1])) and known[-1] - known[0] < 1.5 * len(known)
        if rising or (dense and (id_name or first or in_order)):
            return COUNTER
        mostly_different = different == len(known) or (different > 20 and different > len(known) / 3)
        return IDENTIFIER if id_name and mostly_different else None
    if in_order and known[0] in (0, 1) and not is_measure_name(name) and len(known) >= (8 if first else 30):
        return COUNTER
    return None
