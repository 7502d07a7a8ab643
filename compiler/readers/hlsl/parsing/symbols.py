"""Defines the variables and the functions that a shader declares, with their annotations."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from .doubts import Doubts
from .numbers import Number
from .scopes import Scope
from .syntax import Compound, Expression
from .types import Bindings, HlslType, Struct, TemplateArguments

AttributeArgument = int | str | None
"""An argument is a number or a string, or None if its value is not known."""


class Attributes(dict[str, list[AttributeArgument]]):
    """The arguments of each attribute of a declaration, by the attribute's name in lower case."""

    def __init__(self) -> None:
        self.openers: list[tuple[str, int]] = []
        """The name of each attribute that has arguments, with the index of its `(`."""


NO_ATTRIBUTES = Attributes()


def whole_argument(attributes: Attributes, name: str, position: int = 0) -> int | None:
    """Return an argument of an attribute, if it is given and is a whole number."""
    given = attributes.get(name, [])[position : position + 1]
    return next((argument for argument in given if isinstance(argument, int)), None)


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
    """A variable, a parameter, a field or an enumerator."""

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
        """Whether the variable is declared inside a `cbuffer` or a `tbuffer`."""
        self.offset: int | None = None
        """The offset in bytes that `packoffset` gives."""
        self.initializer: Expression | None = None
        self.constant: Number | None = None
        """The variable's value, if that is a scalar which is known when compiling."""
        self.is_dependent = False
        """Whether this is a template's parameter, or a constant that may differ by instance."""

    @property
    def is_static_const(self) -> bool:
        return self.storage == Storage.STATIC and "const" in self.qualifiers

    @property
    def is_output(self) -> bool:
        return "out" in self.qualifiers or "inout" in self.qualifiers


class ParsedBody(NamedTuple):
    statements: Compound
    doubts: Doubts


class Function:
    """One declaration of a function. A prototype and its definition are two of these."""

    def __init__(self, name: str, returns: HlslType, scope: Scope, at: int):
        self.name = name
        self.returns = returns
        self.outer = scope
        """The scope that holds the function's template parameters and `this`."""
        self.at = at
        self.qualifiers: Collection[str] = ()
        self.attributes = NO_ATTRIBUTES
        self.semantic = ""
        self.read_parameters: Callable[[], list[VariableSymbol]] = list
        self.template_parameters: Sequence[str] = ()
        self.template_defaults: Bindings = {}
        self.specializes: TemplateArguments | None = None
        """For `template <> void f<uint>()`, the arguments that this definition is for."""
        self.owner: Struct | None = None
        """The struct that has this function as a method, whether static or not."""
        self.instance: HlslType | None = None
        """For `template <> void Table<uint>::Load()`, the one instance that has this method."""
        self.this: VariableSymbol | None = None
        self.body: range | None = None
        """The indices of the body's tokens, or None for a prototype."""
        self.parsed_body: ParsedBody | None = None
        """A body is only parsed once a shader reaches it."""
        self.parameter_doubts = Doubts()

    def namesakes(self) -> list[Function]:
        """Return the functions of this name in its scope, even those that come later.

        A method that only one instance of a struct template has is left out.
        """
        overloads = self.outer.parent.names.get(self.name) if self.outer.parent else None
        if not isinstance(overloads, list):
            return [self]
        return [function for function in overloads if function.instance is None]

    @cached_property
    def parameters(self) -> list[VariableSymbol]:
        """The parameters, which are parsed on first use, since most functions are never called."""
        # Shaders in two threads may share this function, and must then agree on its symbols.
        first: list[VariableSymbol] = vars(self).setdefault("parameters", self.read_parameters())
        return first

    @cached_property
    def scope(self) -> Scope:
        """The scope that holds the function's parameters."""
        scope = Scope(self.outer)
        scope.names |= {parameter.name: parameter for parameter in self.parameters}
        return scope


class BufferBlock(NamedTuple):
    """A `cbuffer` or a `tbuffer`. The keyword is the name of its symbol's type."""

    symbol: VariableSymbol
    members: list[VariableSymbol]


Symbol = VariableSymbol | HlslType | Scope | list[Function]
