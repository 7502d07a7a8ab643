"""A reference is an expression that has been evaluated once, and may now be read or assigned to."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..parsing.builtin_types import swizzle_type
from ..parsing.instances import field_type
from ..parsing.symbols import Storage, VariableSymbol
from ..parsing.syntax import TokenRange
from ..parsing.types import HlslType
from .resource_access import ResourceAccess
from .values import (
    UNKNOWN,
    Data,
    Handles,
    Value,
    Vector,
    data_in,
    merge,
    with_element,
    with_member,
)

Update = Callable[[Value], Value]
"""This takes the old value of what is assigned to, and gives the new one."""


class Contents(NamedTuple):
    """A place inside a resource."""

    handles: Handles
    indices: Sequence[Value]
    path: str = ""


class Reference:
    """This base class stands for a computed value, so assigning to it changes nothing."""

    inside: Contents | None = None

    def __init__(self, value: Value):
        self._value = value

    def read(self) -> Value:
        return self._value

    def update(self, change: Update, assignment: TokenRange) -> None:
        pass

    @property
    def type(self) -> HlslType | None:
        """The declared type, if it is known."""
        return None

    @property
    def name(self) -> str:
        """The name that a value gets when it is assigned here, such as `light.color`."""
        return ""


class VariableReference(Reference):
    def __init__(
        self,
        variable: VariableSymbol,
        type: HlslType,
        written: TokenRange,
        read: Callable[[VariableSymbol, TokenRange], Value],
        write: Callable[["VariableReference", Update, TokenRange], None],
    ):
        self.variable = variable
        self._type = type
        self._written = written
        self._read = read
        self._write = write
        self._uniform: Value | None = None

    def read(self) -> Value:
        return self._uniform or self._read(self.variable, self._written)

    def read_once(self) -> None:
        """Read a uniform now and keep its value, since each reading of a uniform records a node."""
        if self.variable.storage is Storage.UNIFORM:
            self._uniform = self.read()

    def update(self, change: Update, assignment: TokenRange) -> None:
        self._write(self, change, assignment)

    @property
    def type(self) -> HlslType:
        return self._type

    @property
    def name(self) -> str:
        return "" if self.variable.storage is Storage.SHARED else self.variable.name


class MemberReference(Reference):
    """A member of a struct, or some components of a vector."""

    def __init__(self, value: Value, base: Reference, member: str, struct: HlslType | None):
        """`struct` is the type of the whole, unless the member is a swizzle."""
        self._value = value
        self._base = base
        self._member = member
        self._struct = struct

    def update(self, change: Update, assignment: TokenRange) -> None:
        base, new = self._base, change(self._value)
        base.update(lambda old: with_member(old, base.type, self._member, new), assignment)

    @property
    def type(self) -> HlslType | None:
        if self._struct:
            return field_type(self._struct, self._member)
        whole = self._base.type
        return swizzle_type(whole, self._member) if whole else None

    @property
    def name(self) -> str:
        whole = self._base.name
        return whole and f"{whole}.{self._member}".removeprefix("this.")


class ElementReference(Reference):
    def __init__(self, value: Value, array: Reference, subscript: Data):
        self._value = value
        self._array = array
        self._subscript = subscript

    def update(self, change: Update, assignment: TokenRange) -> None:
        new = change(self._value)
        self._array.update(lambda old: with_element(old, self._subscript, new), assignment)

    @property
    def type(self) -> HlslType | None:
        array = self._array.type
        return array.element if array and array.lengths else None

    @property
    def name(self) -> str:
        return self._array.name


class CastReference(Reference):
    """A cast of a variable or of a part of one. Assigning to the cast changes what it views."""

    def __init__(self, value: Value, viewed: Reference):
        self._value = value
        self._viewed = viewed
        self.inside = viewed.inside

    def update(self, change: Update, assignment: TokenRange) -> None:
        new = _flat(change(self._value))
        self._viewed.update(lambda old: merge([_flat(old), new]), assignment)


class ContentsReference(Reference):
    """A place in a resource, whose value has been read already."""

    inside: Contents

    def __init__(
        self, value: Value, inside: Contents, access: ResourceAccess, type: HlslType | None = None
    ):
        self._value = value
        self.inside = inside
        self._access = access
        self._type = type

    def update(self, change: Update, assignment: TokenRange) -> None:
        handles, indices, path = self.inside
        self._access.write(handles, [*indices, change(UNKNOWN)], assignment).path = path

    @property
    def type(self) -> HlslType | None:
        return self._type


def _flat(value: Value) -> Value:
    return data_in(value) if isinstance(value, Vector) else value
