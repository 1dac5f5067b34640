"""What a job's process runs. Its heavy imports wait until Ctrl+C can no longer interrupt them."""

import gc
import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

from treestep.app.core import progress

# One job is often followed by another, which should not wait for imports that it does not need.
LULL_SECONDS = 1.0


def serve_jobs(pipe: Connection) -> None:
    """For each pickled function that arrives, send its progress reports and then its outcome."""
    # Ctrl+C reaches every process of the terminal. The server ends this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)
    # Jobs make many objects and next to no cycles, so looking for them as often as usual is wasted.
    gc.set_threshold(50_000)
    progress.listener.set(pipe.send)
    patience = 0.0
    with suppress(EOFError, ConnectionError):
        while True:
            if not pipe.poll(patience):
                _load_replies()
            patience = LULL_SECONDS
            work = pipe.recv_bytes()
            progress.report("Working")
            pipe.send(_outcome(work))


def _load_replies() -> None:
    """While no request is waiting for them."""
    from treestep.app.api import routers

    routers()


def _outcome(work: bytes) -> object:
    from treestep.engine import InputError

    try:
        return pickle.loads(work)()
    except InputError as error:
        return error
    except Exception:
        return RuntimeError(traceback.format_exc())
