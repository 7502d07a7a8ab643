"""Decodes the arguments of a call, as the digest of `vk.xml` in registry.txt describes them.

A line of the digest lists fields as `name:kind`. A kind is a letter of Python's `struct` module, or
the name of a structure, and a `*` before either makes it a pointer or an array. The other kinds are
`text`, `bytes`, `words` (bytes that are counted in fours) and `chain` (a pNext). A call whose line
ends in `...` has further arguments, which are not read.
"""

import os
from collections.abc import Sequence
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
_WORD, _LENGTH = Struct("<I"), Struct("<Q")
_BYTES_PER_ELEMENT = {"text": 1, "bytes": 1, "words": 4}


class Undecodable(Exception):
    """A call is not written as the digest says. The message says how."""


class FalseLength(Exception):
    """An array claims more elements than its call can hold, or than the limit allows."""


class _Scalars(NamedTuple):
    """Neighbouring numbers, which one call of `struct` reads."""

    names: Sequence[str]
    format: Struct


class _Compound(NamedTuple):
    name: str
    kind: str


class CallForm(NamedTuple):
    name: str
    is_whole: bool
    """Whether the digest describes all of the call's bytes."""


class Registry:
    def __init__(self, digest: str):
        self.calls: dict[int, CallForm] = {}
        self.structure_names: dict[int, str] = {}
        """The name of the structure for each value of `sType`."""
        self.newest_call = 0
        """The highest call id that the recorder had when the digest was made."""
        self._fields: dict[str, list[str]] = {}
        self._forms: dict[str, list[_Scalars | _Compound]] = {}
        for kind, name, *words in (line.split() for line in digest.splitlines()):
            if kind == "newest":
                self.newest_call = int(name, 16)
            elif kind == "call":
                self.calls[int(words[0], 16)] = CallForm(name, words[-1] != "...")
            elif kind == "struct" and words[0] != "-":
                self.structure_names[int(words[0])] = name
            self._fields[name] = [word for word in words if ":" in word]

    def form(self, name: str) -> list[_Scalars | _Compound]:
        """Return the parts of a call or a structure, which are worked out on first use."""
        if name not in self._forms:
            parts = self._forms[name] = []
            fields = (_Compound(*word.split(":")) for word in self._fields[name])
            for is_scalar, run in groupby(fields, lambda field: len(field.kind) == 1):
                if is_scalar:
                    names, letters = zip(*run, strict=True)
                    parts.append(_Scalars(names, Struct("<" + "".join(letters))))
                else:
                    parts += run
        return self._forms[name]

    def decode(self, id: int, arguments: bytes) -> Fields:
        """Raises `Undecodable` or `FalseLength`."""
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


class _Cursor:
    """A position in the arguments of one call."""

    def __init__(self, registry: Registry, data: bytes):
        self._registry, self._data = registry, data
        self.position = 0
        self._values_left = limits.CALL_VALUES
        self._chain_depth = 0

    def structure(self, name: str) -> Fields:
        fields: Fields = {}
        for part in self._registry.form(name):
            if isinstance(part, _Scalars):
                values = part.format.unpack_from(self._data, self.position)
                fields.update(zip(part.names, values, strict=True))
                self.position += part.format.size
            elif part.kind[0] == "*":
                fields[part.name] = self._array(part.kind[1:])
            elif part.kind == "chain":
                fields[part.name] = self._chain()
            elif part.kind in _BYTES_PER_ELEMENT:
                data = self._bytes(_BYTES_PER_ELEMENT[part.kind])
                fields[part.name] = data.decode(errors="replace") if part.kind == "text" else data
            else:
                fields[part.name] = self.structure(part.kind)
        return fields

    def _pointer(self, element_bytes: int) -> int:
        """Read what precedes the data of a pointer, and return how many elements follow."""
        attributes: int = _WORD.unpack_from(self._data, self.position)[0]
        self.position += _WORD.size
        if not attributes or attributes & ~_ATTRIBUTES:
            raise Undecodable("a pointer is not where bindscope expects one")
        if attributes & _IS_NULL:
            return 0
        length = 1
        if attributes & _HAS_ADDRESS:
            self.position += _LENGTH.size
        if attributes & _HAS_LENGTH:
            length = _LENGTH.unpack_from(self._data, self.position)[0]
            self.position += _LENGTH.size
        if not attributes & _HAS_DATA:
            return 0
        if attributes & _HAS_LENGTH and length * element_bytes > len(self._data) - self.position:
            raise FalseLength(f"an array claims {length:,} elements, more than the call holds")
        return length

    def _bytes(self, element_bytes: int) -> bytes:
        size = self._pointer(element_bytes) * element_bytes
        self.position += size
        return self._data[self.position - size : self.position]

    def _array(self, kind: str) -> Sequence[Any]:
        is_scalar = len(kind) == 1
        element_bytes = calcsize(kind) if is_scalar else 1
        length = self._pointer(element_bytes)
        self._values_left -= length
        if self._values_left < 0:
            raise FalseLength(f"its arrays pass the limit of {limits.CALL_VALUES:,} elements")
        if not is_scalar:
            return [self.structure(kind) for _ in range(length)]
        values = unpack_from(f"<{length}{kind}", self._data, self.position)
        self.position += length * element_bytes
        return values

    def _chain(self) -> dict[str, Fields]:
        """A chained structure has no length, so an unknown structure cannot be skipped."""
        if not self._pointer(1):
            return {}
        (structure_type,) = _WORD.unpack_from(self._data, self.position)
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
