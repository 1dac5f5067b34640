"""Rows as arrays: from the user's `X` and `y`, and grouped by the node that they have reached."""

from treestep.engine.data.arrays import LARGEST_TARGET, LARGEST_WEIGHT, align, table_from_arrays, typed_labels
from treestep.engine.data.samples import (
    ALL_BRANCHES,
    NO_BRANCH,
    Branches,
    NodeSamples,
    group_by_node,
    partition,
    send_down,
)
from treestep.engine.data.segments import Segments, edges_of, ranges
from treestep.engine.data.stats import NodeStats, Sums

__all__ = [
    "ALL_BRANCHES",
    "LARGEST_TARGET",
    "LARGEST_WEIGHT",
    "NO_BRANCH",
    "Branches",
    "NodeSamples",
    "NodeStats",
    "Segments",
    "Sums",
    "align",
    "edges_of",
    "group_by_node",
    "partition",
    "ranges",
    "send_down",
    "table_from_arrays",
    "typed_labels",
]
