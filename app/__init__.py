"""The web app and command line, and `explore` for notebooks."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from treestep.app.notebook.exploring import explore

__all__ = ["explore"]


def __getattr__(name: str) -> object:
    # Every command and job imports this package, so `explore` loads only when it is asked for.
    if name != "explore":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from treestep.app.notebook.exploring import explore

    return explore
