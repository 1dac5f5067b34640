"""Routes that take as long as a test wants. They are in a module so that a job's process can import them."""

import os
import time
from pathlib import Path

from treestep.app.core.progress import report
from treestep.engine import InputError


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


def stall(study, folder: str):
    """Logs its process id, waits for a file to appear in the folder, and does what its name says."""
    with Path(folder, "started").open("a") as log:
        log.write(f"{os.getpid()}\n")

    def orders():
        report("Stalling", 0.5)
        return [path.name for path in Path(folder).iterdir() if path.name != "started"]

    order = eventually(orders)
    if order == ["refuse"]:
        raise InputError("Refused.")
    if order == ["crash"]:
        os._exit(1)
    return {"process": os.getpid(), "trace": id(study.trace)}
