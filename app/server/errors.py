"""Every refusal is a 4xx whose `detail` is one sentence."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.requests import ClientDisconnect

from treestep.app.json_text import to_json
from treestep.app.tables import UnknownTableError
from treestep.app.tables.limits import TOO_LARGE
from treestep.engine.errors import InputError, LimitError


def status_of(error: InputError) -> int:
    if isinstance(error, UnknownTableError):
        return 404
    return 413 if isinstance(error, LimitError) else 400


def refusal(status: int, detail: str) -> Response:
    # JSON bodies can carry half a surrogate pair, which a message may quote but UTF-8 cannot hold.
    detail = detail.encode(errors="replace").decode()
    return Response(to_json({"detail": detail}), status, media_type="application/json")


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def bad_input(_: Request, error: InputError) -> Response:
        return refusal(status_of(error), str(error))

    @app.exception_handler(RequestValidationError)
    async def bad_parameter(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"][1:])) or first["loc"][0]
        if first["type"] == "missing":
            return refusal(400, f"The request needs a value for {name}.")
        return refusal(400, f"The value of {name} cannot be used: {first['msg']}.")

    @app.exception_handler(413)
    async def body_too_large(_: Request, __: Exception) -> Response:
        return refusal(413, TOO_LARGE)

    @app.exception_handler(ClientDisconnect)
    async def nobody_listening(_: Request, __: ClientDisconnect) -> Response:
        return refusal(400, "The request was cancelled.")
