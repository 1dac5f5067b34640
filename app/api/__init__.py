"""The routes and pages, with no web framework. A host calls `dispatch.handle` and `pages.render_page`."""
