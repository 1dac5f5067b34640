"""Sets treestep up and opens it: `python scripts/start.py [FILE] [options]`."""

import sys

from environment import hand_over, install

install()
# -P keeps a student's own modules in the current folder from shadowing the libraries.
hand_over("-P", "-m", "treestep.app", *sys.argv[1:])
