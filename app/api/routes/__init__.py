"""One module for each topic. Each has a `router`, and with the explorer's they are the table of routes."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from treestep.app.api import explorer
from treestep.app.api.routing import Route


@cache
def all_routes() -> tuple[Route, ...]:
    modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
    return tuple(route for module in (explorer, *modules) for route in module.router.routes)
