"""Uploading, inspecting, editing and downloading tables. No route lists what is stored."""

from dataclasses import replace
from typing import Annotated, Any

import fastapi
from fastapi import APIRouter, Body, Request, Response

from treestep.app.compare.first_difference import describe, first_difference
from treestep.app.explain.ensembles.sentences import effect_of_edit
from treestep.app.query import Query
from treestep.app.study import Study, keep_source, open_study
from treestep.app.tables import Reading, ReadTable, keep_table, read_table
from treestep.app.tables.download import download_name, table_csv
from treestep.app.tables.edits import Edit
from treestep.app.tables.opening import parent_of, pin_table, reading_before, store_edit
from treestep.app.tables.outline import outline
from treestep.app.web.asking import Asked, upload_reply
from treestep.app.web.jobs.answers import Document
from treestep.app.web.spec import UPLOAD

router = APIRouter()

ROWS_A_PAGE = 50
MOST_EDITS = 1000


@router.post("/api/tables", openapi_extra=UPLOAD)
async def upload(request: Request, name: str = "table.csv") -> Response:
    """Store the file in the body. Gives its `id`, and how it was read. A refused file is not stored."""
    return await upload_reply(request, accept, name=name)


@router.post("/api/outline", openapi_extra=UPLOAD)
async def outline_file(request: Request) -> Response:
    """A file's text, and as much as can be made out of it if it is refused. Nothing is stored."""
    return await upload_reply(request, outline)


@router.get("/api/inspect")
async def inspect(asked: Asked) -> Response:
    """How a table is read with these settings."""
    return await asked.table_reply(inspection)


@router.post("/api/pin")
async def pin(asked: Asked) -> Response:
    """Store the table with what is guessed under a corrected layout. Gives the `id` for links."""
    return await asked.table_reply(pinned, table_id=asked.query.table)


@router.get("/api/cells")
async def cells(asked: Asked, start: Annotated[int, fastapi.Query(ge=0)] = 0) -> Response:
    """Fifty of the file's rows as they were typed. A `start` past the end gives the last ones."""
    return await asked.table_reply(page_of_cells, start=start)


@router.get("/api/csv")
async def download(asked: Asked) -> Response:
    """A CSV file of the table. Cells that look like formulas are escaped."""
    return await asked.table_reply(csv_document)


@router.post("/api/edits")
async def edit(asked: Asked, edits: Annotated[list[Edit], Body(max_length=MOST_EDITS)]) -> Response:
    """Make a new table from this one, which stays as it is. Gives the new `id`."""
    alone = replace(asked, query=replace(asked.query, test_table=None))
    return await alone.table_reply(edited, table_id=asked.query.table, edits=edits)


@router.get("/api/parent")
async def parent(asked: Asked) -> Response:
    """The `table` that this one was edited from, or null, and the `names` that it has for changed columns."""
    return await asked.table_reply(parent_and_names, table_id=asked.query.table)


@router.get("/api/change")
async def change(asked: Asked) -> Response:
    """Which decision first differs from the tree of the table that this one was edited from."""
    return await asked.reply(first_change, query=asked.query)


def accept(data: bytes, reading: Reading, name: str) -> dict[str, Any]:
    source = read_table(data, name, reading)
    table_id = keep_table(data, source)
    keep_source(table_id, reading, source)
    return {"id": table_id, **source.inspect()}


def inspection(source: ReadTable) -> dict[str, Any]:
    return source.inspect()


def pinned(source: ReadTable, table_id: str) -> dict[str, Any]:
    return {"id": pin_table(table_id, source)}


def page_of_cells(source: ReadTable, start: int) -> dict[str, Any]:
    total = len(source.grid.cells)
    start = min(start, (total - 1) // ROWS_A_PAGE * ROWS_A_PAGE)
    rows = source.grid.cells[start : start + ROWS_A_PAGE].tolist()
    return {"names": source.names, "total": total, "start": start, "size": ROWS_A_PAGE, "rows": rows}


def csv_document(source: ReadTable) -> Document:
    return Document(table_csv(source), "text/csv; charset=utf-8", download_name(source))


def edited(source: ReadTable, table_id: str, edits: list[Edit]) -> dict[str, Any]:
    new_id, new_source = store_edit(table_id, source, edits)
    keep_source(new_id, source.reading, new_source)
    # An edit that puts a word among numbers must not pass in silence.
    notes = [note for note in new_source.notes if note not in source.notes]
    former = new_source.history.former_names if new_source.history else {}
    return {"id": new_id, "notes": notes, "renamed": {old: now for now, old in former.items() if old}}


def parent_and_names(source: ReadTable, table_id: str) -> dict[str, Any]:
    if source.history is None:
        return {"table": None, "names": {}}
    return {"table": parent_of(table_id), "names": source.history.former_names}


def first_change(study: Study, query: Query) -> dict[str, Any]:
    reading = reading_before(query.table, query.reading)
    earlier = open_study(replace(query, table=parent_of(query.table), reading=reading))
    if earlier.whole and study.whole:
        return {"text": effect_of_edit(earlier.whole, study.whole), "node": None}
    before = earlier.trace
    difference = first_difference(before, study.trace)
    return {
        "text": describe(before, study.trace, difference),
        "node": None if difference is None else difference.after.id,
    }
