"""C4.5's corrections, as Weka's J48 makes them."""

from dataclasses import replace
from math import log2

from treestep.engine.textbook.rules.constants import (
    COLUMNS,
    NUMBERS,
    TIE,
    VALUES,
)
from treestep.engine.textbook.rules.dividing import known_rows, size
from treestep.engine.textbook.rules.measures import (
    gain,
    split_entropy,
)
from treestep.engine.textbook.rules.nodes import Node
from treestep.engine.textbook.rules.records import Rows, Split
from treestep.engine.textbook.rules.splits import possible_splits
from treestep.engine.textbook.rules.switches import switches


def known_gain(rows: Rows, split: Split) -> float:
    """Only the rows with a value count."""
    known = known_rows(rows, split.column)
    return gain(known, split) * size(known) / size(rows)


def corrected_gain(rows: Rows, split: Split) -> float:
    if switches.fractions:
        bits = known_gain(rows, split)
    else:
        bits = gain(rows, split)
    if switches.numbers:
        if split.column not in VALUES:
            # The more thresholds, the luckier the best.
            tried = possible_splits(rows, split.column)
            bits -= log2(len(tried) or 1) / size(rows)
    return bits


def gain_ratios(
    node: Node, gains: dict[Split, float]
) -> dict[Split, float]:
    """Only splits with an average gain compete."""
    if switches.numbers:
        gains = {
            split: bits
            for split, bits in gains.items()
            if split.column in VALUES or bits > TIE
        }
    if switches.categories:
        counted = [
            bits
            for split, bits in gains.items()
            if is_averaged(split.column, node.all_rows)
        ]
    else:
        counted = list(gains.values())
    if not counted:
        return {}
    average = sum(counted) / len(counted)
    return {
        split: bits / split_entropy(node.rows, split)
        for split, bits in gains.items()
        if bits >= average - 0.001
    }


def is_averaged(column: str, all_rows: Rows) -> bool:
    """Many values would inflate the average."""
    many = 0.3 * size(all_rows) - TIE
    if len(VALUES.get(column, [])) < many:
        return True
    return all(len(VALUES.get(c, [])) >= many for c in COLUMNS)


def move_down(split: Split, all_rows: Rows) -> Split:
    """A threshold is a value from the table."""
    if switches.categories:
        if split.column in VALUES:
            return split
    if switches.bagged:
        values = NUMBERS[split.column]
    else:
        if switches.missing_numbers:
            all_rows = known_rows(all_rows, split.column)
        values = [row.x[split.column] for row in all_rows]
    limit = split.threshold + TIE
    below = [v for v in values if v <= limit]
    return replace(split, threshold=max(below))
