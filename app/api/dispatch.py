"""The whole API as one function, for a host that answers one request at a time.

The web server takes the same steps, but runs each `Call` as a job.
"""

from treestep.app.api.parsing import parse_request
from treestep.app.api.responses import ApiResponse, error_response
from treestep.app.api.routes import routes_at
from treestep.app.tables import MOST_BYTES, TOO_LARGE
from treestep.engine import InputError, LimitError


def handle(method: str, path: str, query_string: str = "", body: bytes = b"", nonce: str = "") -> ApiResponse:
    """Bad input gives a 4xx, not an exception. To follow long work, set `core.progress.listener` first."""
    if len(body) > MOST_BYTES:
        return error_response(LimitError(TOO_LARGE))
    by_method = {route.method: route for route in routes_at(path)}
    if not by_method:
        return error_response(InputError("Not Found"), 404)
    if method not in by_method:
        return error_response(InputError("Method Not Allowed"), 405)
    try:
        call = parse_request(by_method[method], query_string, body, nonce)
        # Refuses a table that has been deleted.
        call.stored_size()
        return call()
    except InputError as error:
        return error_response(error)
