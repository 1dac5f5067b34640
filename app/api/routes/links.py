"""Links that carry their tables."""

from dataclasses import asdict
from typing import Annotated, Any

from treestep.app.api.routing import Router
from treestep.app.export.link import pack_links
from treestep.app.store.packed import PackedTable

router = Router()


@router.post("/api/pack")
def pack(
    queries: Annotated[str, "Each link's table and settings, as a query. A semicolon separates them."],
    set_aside: Annotated[bool, "Also pack the columns that no link uses."] = False,
) -> dict[str, Any]:
    """The links' small tables as text for a fragment, and the files that are too large. Nothing is stored."""
    return asdict(pack_links(queries.split(";"), set_aside))


@router.post("/api/unpack")
def unpack(body: bytes) -> dict[str, Any]:
    """Store the table whose packed text is the body. Gives its `id`."""
    return {"id": PackedTable.from_text(body.decode("ascii", errors="ignore")).store()}
