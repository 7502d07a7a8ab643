"""A cache with a bound on its size, for the work that shaders with the same headers share."""

from collections.abc import Hashable
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")


class BoundedCache(Generic[T]):
    """A cache that drops the least recently used values to keep its size within `capacity`."""

    def __init__(self, capacity: int):
        self._capacity = capacity
        self._size = 0
        self._entries: dict[Hashable, tuple[T, int]] = {}
        """Each value with its size. The most recently used comes last."""
        self._lock = Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if key not in self._entries:
                return None
            value, _ = self._entries[key] = self._entries.pop(key)
            return value

    def put(self, key: Hashable, value: T, size: int) -> None:
        with self._lock:
            if size > self._capacity or key in self._entries:
                return
            self._entries[key] = value, size
            self._size += size
            while self._size > self._capacity:
                self._size -= self._entries.pop(next(iter(self._entries)))[1]
