"""A cache that is bounded in bytes."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Cache(Generic[Value]):
    """Drops the least recently used, but never the newest: a large table stays for its next request."""

    def __init__(self, most_bytes: int, size_of: Callable[[Value], int]) -> None:
        self.most_bytes = most_bytes
        self.bytes = 0
        self._size_of = size_of
        self._entries: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: Value) -> Value:
        size = self._size_of(value)
        with self._lock:
            self.bytes += size - self._entries.pop(key, (value, 0))[1]
            self._entries[key] = (value, size)
            while self.bytes > self.most_bytes and len(self._entries) > 1:
                self.bytes -= self._entries.popitem(last=False)[1][1]
        return value
