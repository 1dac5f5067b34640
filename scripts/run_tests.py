"""Sets up the tests, a browser included, and runs them: `python scripts/run_tests.py [pytest options]`."""

import os
import shutil
import sys

from environment import PYTHON, ROOT, hand_over, install, run

install("test")
if not (
    os.environ.get("TREESTEP_CHROMIUM") or any(map(shutil.which, ["chromium-headless-shell", "chromium"]))
):
    # On Debian and Ubuntu, Playwright also installs the system libraries that its Chromium needs.
    libraries = ["--with-deps"] if shutil.which("apt-get") else []
    run(PYTHON, "-m", "playwright", "install", *libraries, "--only-shell", "chromium")
hand_over(
    "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *sys.argv[1:], folder=ROOT
)
