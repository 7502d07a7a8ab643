"""What a shader declares: types, variables, functions, and the scopes that hold them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from .syntax import Expression

UNBOUNDED = 0
UNKNOWN_LENGTH = -1


class HlslType(NamedTuple):
    name: str
    arguments: tuple[HlslType | int | None, ...] = ()
    struct: Struct | None = None
    lengths: tuple[int, ...] = ()
    """Of an array, the outermost first."""
    is_parameter: bool = False
    """Of a template."""
    enumerators: Scope | None = None
    is_row_major: bool | None = None
    """Of a matrix. None where the command line decides."""

    def __str__(self) -> str:
        """As HLSL spells it, less the lengths."""
        arguments = ", ".join("?" if own is None else str(own) for own in self.arguments)
        return f"{self.name}<{arguments}>" if arguments else self.name

    @property
    def element(self) -> HlslType:
        """What one subscript of an array gives."""
        return self._replace(lengths=self.lengths[1:])

    @property
    def contents(self) -> HlslType | None:
        """The `T` of `Buffer<T>`."""
        return next((own for own in self.arguments if isinstance(own, HlslType)), None)

    @property
    def bindings(self) -> Bindings:
        """What a struct's template parameters stand for."""
        names = self.struct.parameters if self.struct else ()
        return dict(zip(names, self.arguments, strict=False))

    def ordered_by(self, qualifiers: Collection[str], default: str = "") -> HlslType:
        if "row_major" in qualifiers or "column_major" in qualifiers:
            return self._replace(is_row_major="row_major" in qualifiers)
        if default and self.is_row_major is None and not self.struct:
            return self._replace(is_row_major=default == "row_major")
        return self

    def fields(self) -> list[tuple[VariableSymbol, HlslType]]:
        own = self.struct.fields if self.struct else []
        return [(field, field.type.bound(self.bindings)) for field in own]

    def field(self, name: str) -> HlslType | None:
        found = self.struct.scope.member(name) if self.struct else None
        return found.type.bound(self.bindings) if isinstance(found, VariableSymbol) else None

    def bound(self, bindings: Bindings) -> HlslType:
        """With types in place of template parameters."""
        if not bindings:
            return self
        if self.is_parameter and isinstance(actual := bindings.get(self.name), HlslType):
            return actual._replace(lengths=self.lengths + actual.lengths)
        arguments = (a.bound(bindings) if isinstance(a, HlslType) else a for a in self.arguments)
        return self._replace(arguments=tuple(arguments))


Bindings = Mapping[str, HlslType | int | None]
AttributeArgument = int | str | None
"""An argument is a number or a string, or None if its value is not known."""


class Attributes(dict[str, list[AttributeArgument]]):
    """The arguments of each attribute of a declaration, by the attribute's name in lower case."""

    def __init__(self) -> None:
        self.openers: list[tuple[str, int]] = []
        """The name of each attribute that has arguments, with the index of its `(`."""


NO_ATTRIBUTES = Attributes()


class WrittenRegister(NamedTuple):
    letter: str
    number: int | None
    space: int | None
    opener: int
    """The index of the `(` after `register`."""


class DeclarationStatement(NamedTuple):
    """A statement such as `[[vk::binding(0)]] Texture2D a, b;`, which declares globals."""

    first: int
    """The index of the statement's first token."""
    variables: Sequence[VariableSymbol]


class Storage(Enum):
    LOCAL = auto()
    FIELD = auto()
    STATIC = auto()
    SHARED = auto()
    UNIFORM = auto()
    """A global that the application supplies: a resource, or a member of a constant buffer."""


class VariableSymbol:
    def __init__(self, name: str, type: HlslType, storage: Storage, at: int):
        self.name = name
        self.type = type
        self.storage = storage
        self.at = at
        self.declarator_last = at
        """The index of the last token of the name and its array lengths."""
        self.statement: DeclarationStatement | None = None
        """The statement that declares a global which the application supplies."""
        self.namespace = ""
        self.qualifiers: Collection[str] = ()
        self.attributes = NO_ATTRIBUTES
        self.semantic = ""
        self.bits: int | None = None
        """The width of a bit field."""
        self.registers: list[WrittenRegister] = []
        self.is_in_block = False
        """Whether it stands inside a `cbuffer` or `tbuffer`."""
        self.offset: int | None = None
        """In bytes, from `packoffset`."""
        self.initializer: Expression | None = None
        self.constant: int | None = None
        """Its value, if it is a whole number that is known when compiling."""

    @property
    def is_static_const(self) -> bool:
        return self.storage == Storage.STATIC and "const" in self.qualifiers

    @property
    def is_output(self) -> bool:
        return "out" in self.qualifiers or "inout" in self.qualifiers


class Function:
    def __init__(self, name: str, returns: HlslType, scope: Scope, at: int):
        self.name = name
        self.returns = returns
        self.outer = scope
        """Of its template parameters and `this`."""
        self.at = at
        self.qualifiers: Collection[str] = ()
        self.attributes = NO_ATTRIBUTES
        self.semantic = ""
        self.read_parameters: Callable[[], list[VariableSymbol]] = list
        self.template_parameters: Sequence[str] = ()
        self.specialized_for: tuple[HlslType | int | None, ...] | None = None
        """For a method of a struct's full specialization, its arguments."""
        self.this: VariableSymbol | None = None
        self.body: range | None = None
        """Its tokens, which are parsed only if it is reached. None for a prototype."""

    @cached_property
    def parameters(self) -> list[VariableSymbol]:
        """Parsed when first asked for, since a shader calls few of its headers' functions."""
        return self.read_parameters()

    @cached_property
    def scope(self) -> Scope:
        """Of its parameters."""
        scope = Scope(self.outer)
        scope.names |= {own.name: own for own in self.parameters}
        return scope


class Struct:
    def __init__(self, name: str, parent: Scope, parameters: Sequence[str]):
        self.scope = Scope(parent)
        self.parameters = parameters
        self.fields: list[VariableSymbol] = []
        """Those of its bases first."""
        self.bases: list[HlslType] = []
        self.type = HlslType(name, struct=self)
        self.is_complete = False


class BufferBlock(NamedTuple):
    """A `cbuffer` or `tbuffer`. Its type is that keyword."""

    symbol: VariableSymbol
    members: list[VariableSymbol]


class Scope:
    def __init__(self, parent: Scope | None = None, namespace: str = ""):
        self.parent = parent
        self.namespace = namespace
        """Such as `a::b::`, if it is one."""
        self.names: dict[str, Symbol] = {}
        self.also: list[Scope] = []
        """Those that `using namespace` or a base class brings in."""

    def member(self, name: str) -> Symbol | None:
        scopes = [self]
        for scope in scopes:
            if name in scope.names:
                return scope.names[name]
            scopes += [other for other in scope.also if other not in scopes]
        return None

    def find(self, path: Sequence[str]) -> Symbol | None:
        """A name such as `a::b`. An empty first part stands for the outermost scope."""
        found = self.lookup(path[0]) if path[0] else self._outermost()
        for name in path[1:]:
            inner = scope_of(found)
            found = inner.member(name) if inner else None
        return found

    def lookup(self, name: str) -> Symbol | None:
        """The innermost symbol of a name; of functions, also the overloads further out."""
        overloads: list[Function] = []
        scope: Scope | None = self
        while scope:
            found = scope.member(name) if scope.also else scope.names.get(name)
            if isinstance(found, list):
                overloads += found
            elif found is not None and not overloads:
                return found
            scope = scope.parent
        return overloads or None

    def visible_names(self) -> Iterator[str]:
        scope: Scope | None = self
        while scope:
            yield from scope.names
            scope = scope.parent

    def _outermost(self) -> Scope:
        return self.parent._outermost() if self.parent else self


Symbol = VariableSymbol | HlslType | Scope | list[Function]


def scope_of(symbol: Symbol | None) -> Scope | None:
    if isinstance(symbol, HlslType):
        return symbol.struct.scope if symbol.struct else symbol.enumerators
    return symbol if isinstance(symbol, Scope) else None


def whole_argument(attributes: Attributes, name: str, position: int = 0) -> int | None:
    given = attributes.get(name, [])[position : position + 1]
    return next((own for own in given if isinstance(own, int)), None)
