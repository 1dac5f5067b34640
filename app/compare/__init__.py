"""Two trees side by side."""

from treestep.app.compare.differences import Difference, compare

__all__ = ["Difference", "compare"]
