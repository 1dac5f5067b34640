"""The cells of a file in a store of format 1."""

from treestep.app.tables.files import read_grid

__all__ = ["read_grid"]
