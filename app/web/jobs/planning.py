"""Decides whether a request's work is small enough for a thread."""

import pickle
from dataclasses import replace
from functools import partial
from hashlib import sha256

from treestep.app.query import Query
from treestep.app.tables import table_size
from treestep.app.tables.files import is_packed
from treestep.app.web.jobs.answers import Answer
from treestep.app.web.jobs.runner import Work

# Past this, counted as the table's bytes for each tree, a job would hold up other visitors' requests.
MOST_THREAD_BYTES = 100_000
# However small its table, a tree costs about this much.
LEAST_TREE_BYTES = 2_000


def plan(call: "partial[Answer]", query: Query, *, pure: bool, body: bytes = b"") -> Work:
    """The work of a call that reads the query's tables, and any file in the request's `body`."""
    key, pickled = _keyed(call)
    # This also refuses a table that was deleted after its answers were remembered.
    size = sum(table_size(table) for table in (query.table, query.test_table) if table is not None)
    small = len(pickled) + max(size + len(body), LEAST_TREE_BYTES) * query.trees <= MOST_THREAD_BYTES
    if small and not is_packed(body):
        return Work(key, call, replace(query, member=None), query.table, pure)
    # One visitor's forest must not hold up a class that steps through one tree on the same table.
    return Work(key, pickled, (query.table, query.trees > 1), query.table, pure)


def plan_upload(call: "partial[Answer]", data: bytes) -> Work:
    """The work of a call that reads a file of unknown content."""
    key, pickled = _keyed(call)
    # A small workbook or archive can unpack to a large one, and a bad one can crash its native reader.
    small = len(data) <= MOST_THREAD_BYTES and not is_packed(data)
    return Work(key, call if small else pickled, key, table=None, pure=False)


def plan_alone(call: "partial[Answer]", *, large: bool) -> Work:
    """The work of a call that reads no table."""
    key, pickled = _keyed(call)
    return Work(key, pickled if large else call, key, table=None, pure=True)


def _keyed(call: "partial[Answer]") -> tuple[bytes, bytes]:
    pickled = pickle.dumps(call)
    return sha256(pickled).digest(), pickled
