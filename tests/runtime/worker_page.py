"""A bare page that talks to the runtime's worker, served from a subfolder by Python's own static server."""

import json
from base64 import b64decode, b64encode
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from treestep.app.api.responses import ApiResponse

PAGE = """<!doctype html><link rel="icon" href="data:,"><script>
let worker, next = 0, messages, listeners = [], unsaved = [];
const until = (test) => new Promise((resolve, reject) => {
  const check = (message) => message.type === "crash" ? reject(new Error(message.message))
    : test(message) && resolve(message);
  setTimeout(() => reject(new Error(`Nothing came after ${JSON.stringify(messages.at(-1))}`)), 60_000);
  messages.forEach(check);
  listeners.push(check);
});
function start() {
  worker?.terminate();
  [worker, messages, listeners] = [new Worker("WORKER", { type: "module" }), [], []];
  worker.onmessage = ({ data }) => {
    unsaved.push(...data.unsaved ?? []);
    messages.push(data);
    for (const listener of listeners) listener(data);
  };
  worker.postMessage({ type: "start", tables: unsaved });
}
function send(method, path, query, body) {
  worker.postMessage({ type: "request", id: ++next, method, path, query, body });
  return next;
}
const responseTo = (id) => until((message) => message.type === "response" && message.id === id);
async function ask(method, path, query, body) {
  const response = await responseTo(send(method, path, query, Uint8Array.fromBase64(body).buffer));
  return [new Uint8Array(response.body).toBase64(), response.mediaType, response.filename, response.status];
}
</script>"""


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path.removeprefix("/course/"))
        super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder, runtime):
    """Serves the folder that holds `course/`. The server's `asked` lists the files that were asked for."""
    (folder / "course/index.html").write_text(PAGE.replace("WORKER", runtime.worker))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/course/"
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Tab:
    def __init__(self, context, url):
        self.page = context.new_page()
        self.page.goto(url)
        self.restart()

    def restart(self):
        self.page.evaluate("start()")

    def ready(self):
        return self.page.evaluate("until((message) => message.type === 'ready')")

    def handle(self, method, path, query="", body=b""):
        request = [method, path, query, b64encode(body).decode()]
        content, *rest = self.page.evaluate("(request) => ask(...request)", request)
        return ApiResponse(b64decode(content), *rest)

    def json(self, route, query="", body=b""):
        response = self.handle("POST" if body else "GET", f"/api/{route}", query, body)
        assert response.status == 200, response.content
        return json.loads(response.content)
