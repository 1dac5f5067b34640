"""A least-recently-used cache that is bounded in bytes and safe to share between threads."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")


class Cache(Generic[Value]):
    def __init__(self, max_bytes: int, size_of: Callable[[Value], int]) -> None:
        # A value that is too large is kept alone, not refused: a large table must stay for its next request.
        self._values: LRUCache[Hashable, Value] = LRUCache(max_bytes, lambda v: min(size_of(v), max_bytes))
        self._lock = Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            return self._values.get(key)

    def put(self, key: Hashable, value: Value) -> Value:
        with self._lock:
            self._values[key] = value
        return value
