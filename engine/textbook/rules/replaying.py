"""Following a tree that scikit-learn grew."""

from struct import pack, unpack
from typing import Any

from treestep.engine.textbook.rules.measures import gain, impurity
from treestep.engine.textbook.rules.nodes import Node
from treestep.engine.textbook.rules.records import (
    MADE,
    TRIED,
    Split,
)


def follow_model(node: Node) -> Any:
    """Score the splits, but do as scikit-learn did."""
    rows = node.rows
    #: node
    node.before = impurity(rows)
    scores: dict[Split, float] = {}
    for split in TRIED.get(node.path, []):
        #: candidate
        scores[split] = gain(rows, split)
    if node.path not in MADE:
        #: model's leaf
        return None  # the model has a leaf here
    return TRIED[node.path][MADE[node.path]]


def float32(number: Any) -> Any:
    """scikit-learn keeps each number in 32 bits."""
    return number and unpack("f", pack("f", number))[0]
