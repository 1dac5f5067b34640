"""Places a tree's boxes side by side: each branch as near its neighbour as their outlines allow."""

from collections.abc import Sequence

import numpy as np

from treestep.engine import Floats


def middles(children: Sequence[Sequence[int]], widths: Sequence[float]) -> list[float]:
    """Each box's middle, from the tree's left edge. Parents come before their children."""
    # From its parent's middle.
    places = [0.0] * len(widths)
    # A branch's left and right edge at each of its levels, from its top box's middle.
    outlines: dict[int, Floats] = {}
    for box in reversed(range(len(widths))):
        # A leaf keeps the place under its middle clear, so that no other box seems to hang from it.
        below = np.zeros((0 if children[box] else 1, 2))
        for child in children[box]:
            places[child], below = _beside(below, outlines.pop(child))
        centre = (places[children[box][0]] + places[children[box][-1]]) / 2 if children[box] else 0
        for child in children[box]:
            places[child] -= centre
        outlines[box] = np.vstack([[-widths[box] / 2, widths[box] / 2], below - centre])
    places[0] = -float(outlines[0].min())
    for box, under in enumerate(children):
        for child in under:
            places[child] += places[box]
    return places


def _beside(left: Floats, right: Floats) -> tuple[float, Floats]:
    """How far `right` must move to clear `left`, and the outline of the two."""
    shared = min(len(left), len(right))
    shift = float((left[:shared, 1] - right[:shared, 0]).max()) if shared else 0.0
    both = np.vstack([right + shift, left[shared:]])
    both[:shared, 0] = left[:shared, 0]
    return shift, both
