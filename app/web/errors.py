"""Every refusal is a 4xx whose `detail` is one sentence."""

from starlette.responses import Response

from treestep.app.core.json_text import to_json
from treestep.app.tables import UnknownTableError
from treestep.engine import InputError, LimitError


def status_of(error: InputError) -> int:
    if isinstance(error, UnknownTableError):
        return 404
    return 413 if isinstance(error, LimitError) else 400


def refusal(status: int, detail: str, setting: str | None = None) -> Response:
    # JSON bodies can carry half a surrogate pair, which a message may quote but UTF-8 cannot hold.
    detail = detail.encode(errors="replace").decode()
    return Response(to_json({"detail": detail, "setting": setting}), status, media_type="application/json")
