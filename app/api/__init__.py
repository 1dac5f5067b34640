"""The routes and pages, with no web framework. A host calls `dispatch.handle` and `pages.render_page`."""


def routers() -> object:
    from treestep.app.api.routes import all_routes

    return all_routes()
