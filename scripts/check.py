"""Lints and type-checks everything: `python scripts/check.py`. Needs Node for Biome and tsc."""

import os
import shutil
import sys

from environment import PYTHON, ROOT, install, run

install("dev")

# mypy cannot follow the editable install's renaming of app/ and engine/, so it reads them through links.
links = ROOT / ".typing" / "treestep"
links.mkdir(parents=True, exist_ok=True)
for package in ("app", "engine"):
    if not (links / package).is_symlink():
        (links / package).symlink_to(f"../../{package}", target_is_directory=True)

npm = shutil.which("npm") or sys.exit("The checks of the page's scripts need Node.js and npm.")
if not (ROOT / "node_modules").is_dir():
    run(npm, "ci")

run(PYTHON, "-m", "ruff", "check")
run(PYTHON, "-m", "ruff", "format", "--check")
run(PYTHON, "-m", "mypy")
# Like mypy, it finds the packages through the links.
os.environ["PYTHONPATH"] = str(links.parent)
run(PYTHON.with_name("lint-imports"), "--no-logo", "--no-cache")
run(npm, "run", "check")
run(npm, "run", "vendor", "--", "--check")
