"""Decides where a call runs, and which other calls it waits for."""

import gzip
import pickle
from collections.abc import Hashable
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import NewType

from treestep.app.api.calls import Call
from treestep.app.api.responses import ApiResponse
from treestep.app.tables import is_packed

# Past this, counted as the table's bytes for each tree, a thread would slow other visitors' requests.
MAX_THREAD_BYTES = 100_000
# However small its table, a tree costs about this much.
MIN_TREE_BYTES = 2_000

GzippedResponse = NewType("GzippedResponse", ApiResponse)


@dataclass(frozen=True)
class Task:
    call: Call
    # Equal keys give equal responses.
    key: bytes
    needs_process: bool
    # Tasks in one group run one at a time, so that the second finds the first's table and tree in the cache.
    group: Hashable

    def __call__(self) -> GzippedResponse:
        response = self.call()
        return GzippedResponse(replace(response, content=gzip.compress(response.content, 3, mtime=0)))


def make_task(call: Call) -> Task:
    pickled, query = pickle.dumps(call), call.query
    key = sha256(pickled).digest()
    # A small workbook or archive can unpack to a large one, and a bad one can crash its native reader.
    risky = call.heavy or is_packed(call.body)
    if query is None:
        return Task(call, key, risky or len(call.body) > MAX_THREAD_BYTES, group=key)
    cost = len(pickled) + max(call.stored_size() + len(call.body), MIN_TREE_BYTES) * query.trees
    if risky or cost > MAX_THREAD_BYTES:
        # One visitor's forest must not hold up a class that steps through one tree on the same table.
        return Task(call, key, needs_process=True, group=(query.table, query.trees > 1))
    return Task(call, key, needs_process=False, group=replace(query, member=None))
