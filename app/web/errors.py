"""The server's own refusals, in the same form as the API's."""

from starlette.responses import Response

from treestep.app.api.responses import JSON, error_response
from treestep.engine import InputError


def refusal(status: int, detail: str, setting: str | None = None) -> Response:
    return Response(error_response(InputError(detail, setting)).content, status, media_type=JSON)
