"""Renders the HTML pages, with the data that their scripts need before any request."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from treestep.app.api.bundles import front_end
from treestep.app.api.responses import HTML, ApiResponse
from treestep.app.core.assets import Assets
from treestep.app.core.templates import TEMPLATES
from treestep.app.examples import EXAMPLES, FIRST_EXAMPLE
from treestep.app.tables import MOST_BYTES, READING, Reading
from treestep.engine import GROWING, SETTING_RULES, Option, Settings


class _Page(NamedTuple):
    template: str
    context: Mapping[str, Any] = {}
    status: int = 200


def _explorer_page(_: str) -> _Page:
    """Its script reads the table, the settings and the step from the address."""
    return _Page("explorer.html")


def _learn_page(name: str) -> _Page:
    # Imported here, as for Practice, so that the explorer's page does not wait for them.
    from treestep.app.learn.lessons import LESSONS
    from treestep.app.learn.rendering import render_lesson

    lessons = list(LESSONS.values())
    if name not in LESSONS:
        return _Page("learn/index.html", {"lessons": lessons, "missing": bool(name)}, 404 if name else 200)
    context = {"lessons": lessons, "lesson": LESSONS[name], "prose": render_lesson(name).html}
    return _Page("learn/lesson.html", context)


def _practice_page(_: str) -> _Page:
    from treestep.app.practice import quick
    from treestep.app.practice.exercises import OPTIONS
    from treestep.app.practice.properties import PROPERTIES

    properties = {name: {"title": each.title, "about": each.about} for name, each in PROPERTIES.items()}
    limits = {
        "branches": quick.MOST_BRANCHES,
        "classes": quick.MOST_CLASSES,
        "variants": OPTIONS["variants"].most,
        "seed": OPTIONS["seed"].most,
    }
    return _Page("practice.html", {"practice": {"properties": properties, "most": limits}})


# By the first part of a page's path: its title in the header, and a function of the rest of the path.
_SECTIONS = {
    "": ("Explore", _explorer_page),
    "learn": ("Learn", _learn_page),
    "practice": ("Practice", _practice_page),
}
PAGE_PATHS = ("/", "/learn", "/learn/{name:path}", "/practice")


def render_page(path: str, hosting: Mapping[str, Any], nonce: str = "") -> ApiResponse:
    """`path` matches one of `PAGE_PATHS`. `hosting` tells the Share menu where others can reach the page."""
    section, _, rest = path.removeprefix("/").partition("/")
    page = _SECTIONS[section][1](rest)
    # Every address in a page is relative, so that it can be served under any prefix.
    root = "../" * (path.count("/") - 1) or "./"
    files = front_end()
    html = TEMPLATES.get_template(page.template).render(
        page.context,
        root=root,
        nonce=nonce,
        modules=root + files.script_url,
        sheets=[root + url for url in files.sheet_urls],
        libraries=[root + url for url in files.preload_urls],
        config={**page_config(files.assets), "root": root, "hosting": hosting},
        navigation={link: title for link, (title, _) in _SECTIONS.items()},
        section=section,
    )
    return ApiResponse(html.encode(), HTML, status=page.status)


def page_config(assets: Assets) -> dict[str, Any]:
    """The part of a page's JSON block that does not depend on where it is served."""
    return {
        "panels": assets.entry_modules("panels"),
        "tools": assets.entry_modules("tools"),
        "options": {"growing": _described(GROWING, Settings), "reading": _described(READING, Reading)},
        "settingRules": SETTING_RULES,
        "examples": [asdict(example) for example in EXAMPLES.values()],
        "firstExample": FIRST_EXAMPLE,
        "mostBytes": MOST_BYTES,
    }


def _described(options: dict[str, Option], defaults: type) -> dict[str, Any]:
    return {
        name: {
            **vars(option),
            "most": None if math.isinf(option.most) else option.most,
            "expected": option.expected,
            "default": getattr(defaults, name),
        }
        for name, option in options.items()
    }
