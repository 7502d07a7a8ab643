"""Decodes the arguments of a call, as the digest of `vk.xml` in registry.txt describes them.

A line of the digest lists fields as `name:kind`. A kind is a letter of Python's `struct` module, or
the name of a structure, and a `*` before either makes it a pointer or an array. The other kinds are
`text`, `bytes`, `words` (bytes that are counted in fours) and `chain` (a pNext). A call whose line
ends in `...` has further arguments, which are not read.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from struct import Struct, calcsize, unpack_from
from struct import error as ShortData
from typing import Any, NamedTuple

from . import limits

Fields = dict[str, Any]
"""A structure or a call's arguments, by Vulkan's names. A pointer is a sequence, empty if it is
null. `pNext` maps the name of each chained structure to its fields."""

_IS_NULL, _HAS_ADDRESS, _HAS_DATA, _HAS_LENGTH, _ATTRIBUTES = 0x1, 0x40, 0x80, 0x4 | 0x8, 0x1FF
_read_word, _read_length = Struct("<I").unpack_from, Struct("<Q").unpack_from
_BYTES_PER_ELEMENT = {"text": 1, "bytes": 1, "words": 4, "chain": 1}


class Undecodable(Exception):
    """A call is not written as the digest says. The message says how."""


class TooLarge(Exception):
    """An array claims more elements than its call holds, or the capture passes a limit."""


class _Part(NamedTuple):
    """A run of numbers that one call of `struct` reads, or else one field of any other kind."""

    names: Sequence[str]
    numbers: Struct | None
    kind: str = ""
    """The kind of the one field, without its `*`."""
    element_bytes: int = 0
    """The least size of each element that the field points at, or 0 if it is no pointer."""


class CallForm(NamedTuple):
    name: str
    is_whole: bool
    """Whether the digest describes all of the call's bytes."""


class Registry:
    """The calls and the structures that the digest describes."""

    def __init__(self, digest: str):
        self.calls: dict[int, CallForm] = {}
        self.structure_names: dict[int, str] = {}
        """The name of the structure for each value of `sType`."""
        self.newest_call = 0
        """The highest call id that the recorder had when the digest was made."""
        self._fields: dict[str, list[str]] = {}
        self._forms: dict[str, list[_Part]] = {}
        for kind, name, *words in (line.split() for line in digest.splitlines()):
            if kind == "newest":
                self.newest_call = int(name, 16)
            elif kind == "call":
                self.calls[int(words[0], 16)] = CallForm(name, words[-1] != "...")
            elif kind == "struct" and words[0] != "-":
                self.structure_names[int(words[0])] = name
            self._fields[name] = [word for word in words if ":" in word]

    def form(self, name: str) -> list[_Part]:
        """Return the parts of a call or a structure, which are worked out on first use."""
        if name not in self._forms:
            self._forms[name] = list(_parts(word.split(":") for word in self._fields[name]))
        return self._forms[name]

    def decode(self, id: int, arguments: bytes) -> Fields:
        """Decode the arguments of a call into fields. Raises `Undecodable` or `TooLarge`."""
        name, is_whole = self.calls[id]
        cursor = _Cursor(self, arguments)
        try:
            fields = cursor.structure(name)
        except ShortData:
            raise Undecodable("its arguments end too soon") from None
        if is_whole and cursor.position != len(arguments):
            raise Undecodable("it has more arguments than bindscope knows")
        return fields


@cache
def registry() -> Registry:
    with open(os.path.join(os.path.dirname(__file__), "registry.txt"), encoding="ascii") as digest:
        return Registry(digest.read())


def _parts(fields: Iterable[Sequence[str]]) -> Iterator[_Part]:
    """Group the fields of a structure, so that a run of numbers is read at once."""
    for is_scalar, run in groupby(fields, lambda field: len(field[1]) == 1):
        names, kinds = zip(*run, strict=True)
        if is_scalar:
            yield _Part(names, Struct("<" + "".join(kinds)))
            continue
        for name, kind in zip(names, kinds, strict=True):
            pointee = kind.removeprefix("*")
            size = calcsize(pointee) if len(pointee) == 1 else int(kind != pointee)
            yield _Part([name], None, pointee, _BYTES_PER_ELEMENT.get(kind, size))


class _Cursor:
    """Reads the arguments of one call from first to last."""

    __slots__ = ("_chain_depth", "_data", "_registry", "_values_left", "position")

    def __init__(self, registry: Registry, data: bytes):
        self._registry, self._data = registry, data
        self.position = 0
        self._values_left = limits.CALL_VALUES
        self._chain_depth = 0

    def structure(self, name: str) -> Fields:
        fields: Fields = {}
        for names, numbers, kind, element_bytes in self._registry.form(name):
            if numbers:
                values = numbers.unpack_from(self._data, self.position)
                fields.update(zip(names, values))  # noqa: B905 (a keyword would double the cost)
                self.position += numbers.size
            elif element_bytes:
                fields[names[0]] = self._pointer(kind, element_bytes)
            else:
                fields[names[0]] = self.structure(kind)
        return fields

    def _pointer(self, kind: str, element_bytes: int) -> Any:
        """Read a pointer's attributes, its address and length if it has them, and its data."""
        data, position = self._data, self.position + 4
        (attributes,) = _read_word(data, self.position)
        if not 0 < attributes <= _ATTRIBUTES:
            raise Undecodable("a pointer is not where bindscope expects one")
        length = 0
        if not attributes & _IS_NULL:
            length = 1
            if attributes & _HAS_ADDRESS:
                position += 8
            if attributes & _HAS_LENGTH:
                (length,) = _read_length(data, position)
                position += 8
            if not attributes & _HAS_DATA:
                length = 0
            elif attributes & _HAS_LENGTH and length * element_bytes > len(data) - position:
                raise TooLarge(f"an array claims {length:,} elements, more than the call holds")
        self.position = position
        if kind == "chain":
            return self._chain() if length else {}
        if kind in _BYTES_PER_ELEMENT:
            self.position += length * element_bytes
            contents = data[position : self.position]
            return contents.decode(errors="replace") if kind == "text" else contents
        self._values_left -= length
        if self._values_left < 0:
            raise TooLarge(f"its arrays pass the limit of {limits.CALL_VALUES:,} elements")
        if len(kind) > 1:
            return [self.structure(kind) for _ in range(length)]
        self.position += length * element_bytes
        return unpack_from(f"<{length}{kind}", data, position) if length else ()

    def _chain(self) -> dict[str, Fields]:
        """Decode a pNext chain, and return its structures by name.

        A chained structure has no length, so an unknown structure cannot be skipped.
        """
        (structure_type,) = _read_word(self._data, self.position)
        if (name := self._registry.structure_names.get(structure_type)) is None:
            raise Undecodable(
                f"its pNext chain has an unknown structure, of sType {structure_type}"
            )
        self._chain_depth += 1
        if self._chain_depth > limits.CHAIN_LENGTH:
            raise Undecodable(f"its pNext chain is longer than the limit of {limits.CHAIN_LENGTH}")
        fields = self.structure(name)
        self._chain_depth -= 1
        chained: dict[str, Fields] = fields["pNext"]
        return {name: fields, **chained}
