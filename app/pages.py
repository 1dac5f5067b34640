"""Renders the templates, and tells the page's scripts what they need before any request."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from treestep.app.assets import Assets
from treestep.app.examples import EXAMPLES, FIRST_EXAMPLE
from treestep.app.tables import MOST_BYTES, READING, Reading
from treestep.engine import APPLIES_WITH, GROWING, Option, Settings

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
# Settings are listed in the order of their declaration.
TEMPLATES.policies["json.dumps_kwargs"] = {"sort_keys": False, "separators": (",", ":")}


def page_config(assets: Assets) -> dict[str, Any]:
    """The part of a page's JSON block that does not depend on where it is served."""
    return {
        "panels": assets.within("panels"),
        "tools": assets.within("tools"),
        "options": {"growing": _described(GROWING, Settings), "reading": _described(READING, Reading)},
        "appliesWith": APPLIES_WITH,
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
