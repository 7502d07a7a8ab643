"""Splits a DXIL container into its parts, and reads 32-bit words from them with bounds checks."""

import struct
from typing import NamedTuple

from ...errors import InputError
from ...limits import CONTAINER_RECORDS
from ..file import InputFile

_HEADER_BYTES = 32
_LONGEST_RECORD = 16
"""No more words than this are read of a record."""


class Blob(NamedTuple):
    """Some bytes of a container, with the name by which an error message calls them."""

    file: str
    name: str
    data: memoryview

    def error(self, message: str) -> InputError:
        return InputError(self.file, f"{self.name} {message}")

    def words(self, offset: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count}I", self.part(self.name, offset, 4 * count).data)

    def word(self, offset: int) -> int:
        return self.words(offset, 1)[0]

    def part(self, name: str, offset: int, size: int) -> "Blob":
        if offset + size > len(self.data):
            raise self.error(f"is cut short or damaged: it ends before byte {offset + size:,}")
        return Blob(self.file, name, self.data[offset : offset + size])

    def records(self, offset: int, count: int, stride: int, least: int) -> list[tuple[int, ...]]:
        """Return the records of a table. Each record must have at least `least` words."""
        if count and stride < 4 * least:
            raise self.error("has records that are too short")
        if count > CONTAINER_RECORDS:
            raise self.error(f"has more than {CONTAINER_RECORDS:,} records, the limit")
        length = min(stride // 4, _LONGEST_RECORD)
        return [self.words(offset + number * stride, length) for number in range(count)]


class Container:
    """A DXIL container. `parts` has each part by its four-letter code, such as `PSV0`."""

    def __init__(self, file: InputFile):
        self.file = file.name
        whole = Blob(file.name, "the container", memoryview(file.data))
        size, count = whole.words(_HEADER_BYTES - 8, 2)
        whole = whole.part(whole.name, 0, size)
        self.parts: dict[str, Blob] = {}
        for (offset,) in whole.records(_HEADER_BYTES, count, 4, 1):
            name = bytes(whole.data[offset : offset + 4]).decode("ascii", "replace")
            self.parts[name] = whole.part(f"its {name} part", offset + 8, whole.word(offset + 4))
