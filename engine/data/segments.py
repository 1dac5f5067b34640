"""Many short arrays laid end to end in one, so that a single NumPy call serves them all."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from treestep.engine.table import Ints


def edges_of(sizes: Ints) -> Ints:
    """Where each segment starts, and then where the last one ends."""
    edges = np.zeros(len(sizes) + 1, dtype=np.intp)
    np.add.accumulate(sizes, out=edges[1:])
    return edges


def starts_of(sizes: Ints) -> Ints:
    starts: Ints = np.add.accumulate(sizes) - sizes
    return starts


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """`np.arange(start, start + size)` for each pair, end to end."""
    indices = (starts - starts_of(sizes)).repeat(sizes)
    indices += np.arange(len(indices))
    return indices


class Segments:
    """The segments of one flat array. None may be empty."""

    __slots__ = ("_previous", "edges", "lasts", "lengths", "starts")

    def __init__(self, lengths: Ints) -> None:
        self.lengths = lengths
        self.edges = edges_of(lengths)
        before = self.edges - 1
        self.starts, self.lasts, self._previous = self.edges[:-1], before[1:], before[:-1]

    def cumsum(self, values: NDArray[Any], totals: NDArray[Any] | None) -> NDArray[Any]:
        """Cumulative sums that start again in each segment.

        `totals` are the segments' sums, or None if each is zero. Given totals, it overwrites `values`.
        """
        flat = values.ravel()
        # Returning to zero after each segment also keeps the rounding small.
        if totals is not None:
            flat[self.lasts] -= totals
        # NumPy releases the GIL only for a flat array and a new result.
        sums: NDArray[Any] = np.add.accumulate(flat)
        if sums.dtype.kind == "f":
            # Subtract the rounding error of the earlier segments. For the first one, that index is -1.
            sums[-1] = 0
            sums -= sums[self._previous].repeat(self.lengths)
        if totals is not None:
            sums[self.lasts] = totals
        return sums.reshape(values.shape)

    def count(self, indices: Ints) -> Ints:
        """How many of these sorted indices lie in each segment."""
        before = indices.searchsorted(self.edges)
        counts: Ints = before[1:] - before[:-1]
        return counts
