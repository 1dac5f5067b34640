"""One module for each topic. Each has a `router`, and with the explorer's they are the table of routes."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from treestep.app.api import explorer
from treestep.app.api.routes import tables
from treestep.app.api.routing import Route, Router


@cache
def all_routes() -> tuple[Route, ...]:
    return tuple(route for router in _routers() for route in router.routes)


def routes_at(path: str) -> list[Route]:
    """One for each method. Only the modules up to theirs are imported, which lets a browser start sooner."""
    found = ([route for route in router.routes if route.path == path] for router in _routers())
    return next(filter(None, found), [])


def _routers() -> Iterator[Router]:
    """Those that every visit needs come first."""
    yield explorer.router
    yield tables.router
    for module in iter_modules(__path__):
        if module.name != "tables":
            yield import_module(f"{__name__}.{module.name}").router
