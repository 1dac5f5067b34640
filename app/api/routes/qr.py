"""A link as a QR code, for a class to scan."""

from io import BytesIO

from treestep.app.api.responses import ApiResponse
from treestep.app.api.routing import Router
from treestep.engine import LimitError

router = Router()

# Past this, the code's squares are too small for a phone's camera at the back of a room.
MOST_LINK_BYTES = 1000


@router.get("/api/qr", quick=True, in_openapi=False)
def qr_code(text: str) -> ApiResponse:
    # Seldom needed, so it loads on first use.
    import segno

    if len(text.encode()) > MOST_LINK_BYTES:
        raise LimitError(f"A QR code takes a link of at most {MOST_LINK_BYTES:,} bytes.")
    picture = BytesIO()
    segno.make_qr(text, encoding="utf-8").save(picture, kind="svg", light="white", omitsize=True)
    return ApiResponse(picture.getvalue(), "image/svg+xml")
