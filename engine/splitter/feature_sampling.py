"""The random order in which each of a forest's nodes draws the columns.

A node's order follows from its own seed, and a child's seed from its parent's. So a tree is the same
whichever other trees are grown beside it.
"""

import numpy as np
from numpy.typing import NDArray

from treestep.engine.table import Ints

Seeds = NDArray[np.uint64]


def derive_seeds(seeds: Seeds, streams: Ints) -> Seeds:
    """An independent seed for each seed and stream, by the SplitMix64 mixing function."""
    mixed = seeds + (streams + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(mixed ^ mixed >> np.uint64(31))


def draw_order(seeds: Seeds, n_columns: int) -> Seeds:
    """A random number for each node and column. A node draws its lowest first."""
    return derive_seeds(~seeds[:, np.newaxis], np.arange(n_columns))
