"""Drives the system's own WebKit and Firefox, which Playwright cannot. Both listen on loopback only."""

import json
import os
import re
import shutil
import socket
import subprocess
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count

import httpx2
import websocket
from web.stalling import eventually

WEBKIT_DRIVER, XVFB = shutil.which("WebKitWebDriver"), shutil.which("Xvfb")
FIREFOX = shutil.which("firefox-esr")
WIDTH, HEIGHT = 1366, 768
PATIENCE_SECONDS = 120
# WebDriver's codes for keys.
KEYS = {"ArrowRight": "\ue014", "ArrowLeft": "\ue012", "End": "\ue010"}

# With no proxy and no names, Firefox's own services cannot reach the network.
FIREFOX_PREFERENCES = """
user_pref("network.proxy.type", 0);
user_pref("network.dns.disabled", true);
user_pref("ui.prefersReducedMotion", 1);
"""


def key_press(key):
    strokes = [{"type": stroke, "value": KEYS[key]} for stroke in ("keyDown", "keyUp")]
    return [{"type": "key", "id": "keyboard", "actions": strokes}]


def mouse_click(x, y):
    moves = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
    moves += [{"type": stroke, "button": 0} for stroke in ("pointerDown", "pointerUp")]
    return [{"type": "pointer", "id": "mouse", "actions": moves}]


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, encoding="utf-8", **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class WebKit:
    """Over classic WebDriver."""

    def __init__(self, web):
        self.web, self.session = web, ""
        capabilities = {"timeouts": {"script": PATIENCE_SECONDS * 1000}}
        self.session = "/" + self.post("", capabilities={"alwaysMatch": capabilities})["sessionId"]
        self.resize(WIDTH, HEIGHT)

    def resize(self, width, height):
        self.post("/window/rect", width=width, height=height)

    def post(self, path, **body):
        response = self.web.post(f"/session{self.session}{path}", json=body)
        assert response.is_success, response.text
        return response.json()["value"]

    def goto(self, url):
        self.post("/url", url=url)

    def evaluate(self, expression):
        return self.post("/execute/sync", script=f"return {expression}", args=[])

    def perform(self, actions):
        self.post("/actions", actions=actions)

    def close(self):
        self.web.delete(f"/session{self.session}")


@contextmanager
def webkit(folder):
    with ExitStack() as stack:
        screen = [XVFB, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
        display = stack.enter_context(running(screen, stdout=subprocess.PIPE)).stdout.readline().strip()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "DISPLAY": f":{display}"}
        # Emulating a graphics card is much slower than doing without one.
        environment |= {"WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
        command = [WEBKIT_DRIVER, "--host=127.0.0.1", f"--port={port}"]
        stack.enter_context(running(command, env=environment))
        address = f"http://127.0.0.1:{port}"
        web = stack.enter_context(httpx2.Client(base_url=address, timeout=PATIENCE_SECONDS, trust_env=False))

        def is_ready():
            with suppress(httpx2.ConnectError):
                return web.get("/status").is_success

        eventually(is_ready)
        yield stack.enter_context(closing(WebKit(web)))


class Firefox:
    """Over WebDriver BiDi, which Firefox speaks with no driver program."""

    def __init__(self, connection):
        self.connection, self.ids = connection, count()
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.resize(WIDTH, HEIGHT)

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self.send("browsingContext.setViewport", context=self.context, viewport=size)

    def send(self, method, **params):
        self.connection.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        message = json.loads(self.connection.recv())
        assert message["type"] == "success", message
        return message["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        as_json = f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))"
        reply = self.send(
            "script.evaluate", expression=as_json, target={"context": self.context}, awaitPromise=True
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def perform(self, actions):
        self.send("input.performActions", context=self.context, actions=actions)


@contextmanager
def firefox(folder):
    (folder / "user.js").write_text(FIREFOX_PREFERENCES)
    command = [FIREFOX, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    log = folder / "log"

    def address():
        return re.search(r"ws://127\.0\.0\.1:\d+", log.read_text(errors="replace"))

    with log.open("w") as output, running(command, env=environment, stdout=output, stderr=output):
        eventually(address)
        options = {"timeout": PATIENCE_SECONDS, "suppress_origin": True, "http_no_proxy": ["127.0.0.1"]}
        with closing(websocket.create_connection(f"{address()[0]}/session", **options)) as connection:
            yield Firefox(connection)
