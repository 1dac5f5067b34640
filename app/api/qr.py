"""A link as a QR code, for a room to scan."""

from io import BytesIO

import segno
from fastapi import APIRouter, Response

from treestep.engine import LimitError

router = APIRouter()

# Past this, the modules are too fine for a phone's camera at the back of a room.
LONGEST = 1000


@router.get("/api/qr", include_in_schema=False)
def qr_code(text: str) -> Response:
    if len(text.encode()) > LONGEST:
        raise LimitError(f"A QR code takes a link of at most {LONGEST:,} bytes.")
    picture = BytesIO()
    segno.make_qr(text, encoding="utf-8").save(picture, kind="svg", light="white", omitsize=True)
    return Response(picture.getvalue(), media_type="image/svg+xml")
