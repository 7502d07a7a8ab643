"""What one shader leaves for the next, since a project's shaders share their headers."""

from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class BoundedCache(Generic[T]):
    """It starts afresh when it is full. Its values are shared, so nobody may change them."""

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
