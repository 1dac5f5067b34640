"""A server of our own on loopback, a browser that can reach nothing else, and files to give them."""

import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec
from urllib.request import ProxyHandler, build_opener

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

TREESTEP = [sys.executable, "-m", "treestep.app"]
SCREEN = {"width": 1366, "height": 768}

# pip compiles what it installs, the peers included, but not an editable checkout.
for package in ("treestep.app", "treestep.engine"):
    compileall.compile_dir(find_spec(package).submodule_search_locations[0], quiet=1)

_opener = build_opener(ProxyHandler({}))


@contextmanager
def treestep(*arguments):
    """The address that it prints, and its process. Its store is temporary."""
    command = [*TREESTEP, *arguments, "--no-open", "--port", "0"]
    with tempfile.TemporaryDirectory() as home:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        with subprocess.Popen(command, env={**os.environ, "TREESTEP_HOME": home}, **pipes) as server:
            try:
                yield server.stdout.readline().split()[-1], psutil.Process(server.pid)
            finally:
                server.terminate()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        arguments = [only_loopback, "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)


def fetch(url, body=None):
    with _opener.open(url, body) as reply:
        return reply.read()


def upload(url, table):
    """The table's id."""
    return json.loads(fetch(f"{url}api/tables", table))["id"]


def make_table(rows, columns, seed=0):
    """A CSV file of normal columns, of which three carry a noisy signal for two classes."""
    draws = np.random.default_rng(seed)
    X = draws.normal(size=(rows, columns))
    y = X[:, 0] + X[:, 1] * X[:, 2] + draws.normal(size=rows) > 0
    line = "%.4f," * columns + "%s\n"
    header = "".join(f"x{column}," for column in range(columns)) + "class\n"
    labels = np.where(y, "yes", "no").tolist()
    return (
        header + "".join(line % (*row, label) for row, label in zip(X.tolist(), labels, strict=True))
    ).encode()
