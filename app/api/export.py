"""Any export, as a file to save."""

import re
from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import APIRouter, Query, Response

from treestep.app.export.formats import FORMAT, FORMATS, Wishes, export
from treestep.app.study import Study
from treestep.app.web.asking import Asked
from treestep.app.web.jobs.answers import Document

router = APIRouter()

_TABLE_EXTENSION = re.compile(r"\.[a-z]{3,4}(?=( \(edited\))?$)", re.IGNORECASE)


def exported(study: Study, name: str, wishes: Wishes) -> Document:
    stem = _TABLE_EXTENSION.sub("", study.source.name)
    # Python can import the file under this name, which cannot shadow a library's.
    stem = re.sub(r"\W+", "_", stem).strip("_")[:80] or "table"
    file_name = f"{stem}_tree{'_short' if wishes.brief else ''}{FORMATS[name].extension}"
    return Document(export(study, name, wishes), FORMATS[name].media_type, file_name)


@router.get("/api/export")
async def export_file(
    asked: Asked,
    format_name: Annotated[str, Query(alias="format", description=f"It is {FORMAT.expected}.")],
    step: Annotated[int | None, Query(description="The step of a picture, or the explorer's first.")] = None,
    brief: Annotated[bool, Query(description="Work out only the splits that are made.")] = False,
    view: Annotated[str, Query(description="The explorer's panels and axes, as a query string.")] = "",
) -> Response:
    """The explorer, the worked solution or the tree, as a file to save."""
    wishes = Wishes(step, brief, dict(parse_qsl(view)))
    return await asked.reply(exported, name=FORMAT.parse("format", format_name), wishes=wishes)
