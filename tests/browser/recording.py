"""Runs `treestep` with pages that record their errors from the start. WebKit's driver has no console."""

import sys

from jinja2 import ChoiceLoader, DictLoader

from treestep.app.cli.main import run
from treestep.app.core.templates import TEMPLATES

RECORDER = """
window.recordedErrors = [];
addEventListener("error", (event) => recordedErrors.push(event.message));
addEventListener("unhandledrejection", (event) => recordedErrors.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => recordedErrors.push(`blocked: ${event.blockedURI}`));
"""

if __name__ == "__main__":
    modules, *_ = TEMPLATES.loader.get_source(TEMPLATES, "modules.js.jinja")
    TEMPLATES.loader = ChoiceLoader([DictLoader({"modules.js.jinja": RECORDER + modules}), TEMPLATES.loader])
    run(sys.argv[1:])
