"""A cache with a bound on its size, for the work that shaders with the same headers share."""

from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class BoundedCache(Generic[T]):
    """A cache that empties itself when a new value would take its total size past `capacity`."""

    def __init__(self, capacity: int):
        self._capacity = capacity
        self._size = 0
        self._values: dict[Hashable, T] = {}

    def get(self, key: Hashable) -> T | None:
        return self._values.get(key)

    def put(self, key: Hashable, value: T, size: int) -> None:
        if size > self._capacity:
            return
        if self._size + size > self._capacity:
            self._values, self._size = {}, 0
        self._values[key] = value
        self._size += size
