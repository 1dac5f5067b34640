"""The work of a request, from its query to the bytes that are sent. It runs in a thread or a process."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from treestep.app.core.json_text import to_json
from treestep.app.core.progress import report
from treestep.app.query import Query
from treestep.app.study import open_source, open_study
from treestep.app.tables import Reading

JSON = "application/json"
# The phase that follows reading and growing.
WRITING = "Writing out the steps"

# A top-level function, so that another process can be told its name.
Reply = Callable[..., object]


@dataclass(frozen=True)
class Document:
    """What a reply returns in place of JSON. With a file name, the browser saves it."""

    content: bytes
    media_type: str
    filename: str | None = None


@dataclass(frozen=True)
class Answer:
    gzipped: bytes
    media_type: str
    filename: str | None


def about_study(reply: Reply, query: Query, params: dict[str, Any]) -> Answer:
    study = open_study(query)
    report(WRITING)
    return _packed(reply(study, **params))


def about_table(reply: Reply, query: Query, params: dict[str, Any]) -> Answer:
    return _packed(reply(open_source(query), **params))


def about_upload(reply: Reply, data: bytes, reading: Reading, params: dict[str, Any]) -> Answer:
    report("Reading the table")
    return _packed(reply(data, reading, **params))


def about_nothing(reply: Reply, given: tuple[Any, ...]) -> Answer:
    return _packed(reply(*given))


def _packed(result: object) -> Answer:
    document = result if isinstance(result, Document) else Document(to_json(result), JSON)
    return Answer(gzip.compress(document.content, 3, mtime=0), document.media_type, document.filename)
