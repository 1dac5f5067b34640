"""The columns that a forest's nodes draw.

Each node's draw follows from its own key, and a child's key from its parent's. So a tree is the same
whichever other trees are grown beside it.
"""

import numpy as np
from numpy.typing import NDArray

from treestep.engine.batch import Batch
from treestep.engine.found import IN_THE_RUNNING, NOT_DRAWN
from treestep.engine.rules import Rules
from treestep.engine.scan import scan
from treestep.engine.scores import Scores
from treestep.engine.table import Ints

Keys = NDArray[np.uint64]


def derive(keys: Keys, streams: Ints) -> Keys:
    """Independent keys, one for each key and stream, by the SplitMix64 mixing function."""
    mixed = keys + (streams + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(mixed ^ mixed >> np.uint64(31))


def scan_drawn(batch: Batch, rules: Rules, keys: Keys, how_many: int) -> Scores:
    """Score `how_many` columns at each node. If none can split it, the draw goes on until one can."""
    lots = derive(~keys[:, np.newaxis], np.arange(len(rules.names)))
    drawn = lots <= np.partition(lots, how_many - 1, axis=1)[:, how_many - 1 : how_many]
    parts = scan(batch, rules, drawn)
    scores = Scores(rules, batch.impurity, parts)
    stuck = (scores.standing != IN_THE_RUNNING).all(axis=1)[:, np.newaxis]
    if stuck.any():
        scores = Scores(rules, batch.impurity, parts + scan(batch, rules, stuck & ~drawn))
        usable = scores.standing == IN_THE_RUNNING
        first = np.where(usable, lots, np.iinfo(np.uint64).max).min(axis=1, keepdims=True)
        scores.standing[stuck & (lots > first)] = NOT_DRAWN
    return scores
