"""Defines what a shader declares: types, variables, functions, and the scopes that hold them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from .doubts import Doubts
from .numbers import Number, as_index
from .syntax import Compound, Expression

UNBOUNDED = 0
UNKNOWN_LENGTH = -1
_SYNONYMS = {"dword": "uint", "uint32_t": "uint", "int32_t": "int", "float32_t": "float"}


class HlslType(NamedTuple):
    name: str
    arguments: TemplateArguments = ()
    struct: Struct | None = None
    lengths: tuple[int, ...] = ()
    """The lengths of an array's dimensions, with the outermost first."""
    is_parameter: bool = False
    """Whether the type is a parameter of a template, or is not known until one is."""
    enumerators: Scope | None = None
    is_row_major: bool | None = None
    """The order of a matrix. It is None where the command line decides."""
    alias: AliasTemplate | None = None
    """This is set in the type that the bare name of an alias template stands for."""
    owner: HlslType | None = None
    """For a type such as `typename Traits<T>::Resource`, the type that it is a member of."""
    dependent_lengths: tuple[DependentValue | None, ...] = ()
    """This says how a template's arguments give the lengths. The last belongs to the last."""

    def __str__(self) -> str:
        """Return the type as HLSL spells it, without any array lengths."""
        arguments = ", ".join(
            str(argument) if isinstance(argument, HlslType | int) else "?"
            for argument in self.arguments
        )
        return f"{self.name}<{arguments}>" if arguments else self.name

    @property
    def element(self) -> HlslType:
        """The type that one subscript of this array gives."""
        return self._replace(lengths=self.lengths[1:])

    @property
    def contents(self) -> HlslType | None:
        """The first type among the template arguments, such as the `T` of `Buffer<T>`."""
        return next(
            (argument for argument in self.arguments if isinstance(argument, HlslType)), None
        )

    @property
    def bindings(self) -> Bindings:
        """What each parameter of a struct template stands for."""
        return self._instance()[1]

    @property
    def is_concrete(self) -> bool:
        """Whether the type and all of its template arguments are known."""
        return not self.is_parameter and are_concrete(self.arguments)

    def member(self, name: str) -> tuple[Symbol | None, HlslType]:
        """Return a member of this instance, with the base or the struct that declares it."""
        for holder in self.with_bases():
            scope = holder._instance()[0].scope or scope_of(holder)
            if scope and name in scope.names:
                return scope.names[name], holder
        return None, self

    def inner_type(self, name: str) -> HlslType:
        """Return the type that `name` stands for within this one, as in `Traits<T>::Resource`."""
        if not self.is_concrete:
            return HlslType(name, is_parameter=True, owner=self)
        member, holder = self.member(name)
        if not isinstance(member, HlslType):
            return HlslType(name, is_parameter=True, owner=self)
        return member if member.alias else member.bound(holder.bindings)

    def scopes(self) -> list[Scope]:
        """Return the instance's scope, or every specialization's while its arguments are open."""
        bodies = [self._instance()[0]]
        if self.struct and self.struct.specializations and not self.is_concrete:
            bodies = [self.struct.body, *(body for _, body in self.struct.specializations)]
        return [body.scope for body in bodies if body.scope]

    def methods(self, name: str) -> list[Function]:
        """Return the methods of that name. Those of a derived struct hide those of its bases."""
        scopes = self.scopes()
        visible = [
            method
            for scope in scopes
            if isinstance(overloads := scope.names.get(name), list)
            for method in overloads
        ]
        declared = [method for method in visible if method.outer.parent in scopes]
        if declared and not any(name in scope.brought_in for scope in scopes):
            return declared
        return declared + [method for base in self.bases() for method in base.methods(name)]

    def with_bases(self) -> Iterator[HlslType]:
        """Yield this type and then all of its bases, the nearest first."""
        types = [self]
        for type in types:
            yield type
            types += [base for base in type.bases() if base not in types]

    def as_base(self, struct: Struct | None) -> HlslType | None:
        """Return this type or the base of it that is an instance of `struct`."""
        return next((type for type in self.with_bases() if type.struct is struct), None)

    def _instance(self) -> tuple[StructBody, Bindings]:
        """Return the body of the struct, or of the specialization that suits the arguments."""
        struct = self.struct
        if struct is None or not struct.parameters:
            return struct.body if struct else _NO_BODY, {}
        bindings = bind_parameters(struct.parameters, self.arguments, struct.defaults)
        matches = [
            (body, deduced)
            for pattern, body in struct.specializations
            if deduce(pattern, tuple(bindings.values()), deduced := dict[str, TemplateArgument]())
        ]
        if not matches:
            return struct.body, bindings
        body, deduced = min(matches, key=lambda match: len(match[1]))
        return body, {**bindings, **deduced}

    def with_arguments(self, arguments: TemplateArguments) -> HlslType:
        """Return the type that this name stands for when `<arguments>` follow it."""
        if self.alias is None:
            return self._replace(arguments=arguments)
        parameters, defaults, target = self.alias
        return target.bound(bind_parameters(parameters, arguments, dict(defaults)))

    def ordered_by(self, qualifiers: Collection[str], default: str = "") -> HlslType:
        if "row_major" in qualifiers or "column_major" in qualifiers:
            return self._replace(is_row_major="row_major" in qualifiers)
        if default and self.is_row_major is None and not self.struct:
            return self._replace(is_row_major=default == "row_major")
        return self

    def bases(self) -> list[HlslType]:
        """Return the direct bases of a struct, with this type's template arguments in them."""
        body, bindings = self._instance()
        return [base.bound(bindings) for base in body.bases]

    def fields(self) -> list[tuple[VariableSymbol, HlslType]]:
        """Return each field with its type in this instance, starting with those of the bases."""
        body, bindings = self._instance()
        inherited = [field for base in body.bases for field in base.bound(bindings).fields()]
        return inherited + [(field, field.type.bound(bindings)) for field in body.fields]

    def field(self, name: str) -> HlslType | None:
        """Return the type of a field or a static member in this instance."""
        if self.struct is None:
            return None
        if not self.struct.parameters and (declared := self.struct.scope.names.get(name)):
            return declared.type if isinstance(declared, VariableSymbol) else None
        member, holder = self.member(name)
        return member.type.bound(holder.bindings) if isinstance(member, VariableSymbol) else None

    def bound(self, bindings: Bindings) -> HlslType:
        """Return this type with each template parameter replaced by what it stands for."""
        if not bindings:
            return self
        if not (self.is_parameter or self.arguments or self.dependent_lengths):
            return self
        lengths = self._bound_lengths(bindings)
        if self.is_parameter:
            owner = self.owner and self.owner.bound(bindings)
            actual = owner.inner_type(self.name) if owner else bindings.get(self.name)
            if isinstance(actual, HlslType):
                return actual._replace(lengths=lengths + actual.lengths)
        return self._replace(arguments=bound_arguments(self.arguments, bindings), lengths=lengths)

    def _bound_lengths(self, bindings: Bindings) -> tuple[int, ...]:
        lengths = list(self.lengths)
        for position, dependent in zip(
            reversed(range(len(lengths))), reversed(self.dependent_lengths), strict=False
        ):
            if dependent and lengths[position] == UNKNOWN_LENGTH:
                lengths[position] = as_index(dependent.evaluate(bindings)) or UNKNOWN_LENGTH
        return tuple(lengths)


class DependentValue(NamedTuple):
    """A number that is not known until a template's arguments are, such as `N + 1`."""

    evaluate: Callable[[Bindings], Number | None]
    parameter: str = ""
    """The name of the template's parameter, if the value is nothing else."""


TemplateArgument = HlslType | int | DependentValue | None
"""An argument is a type or a number, or None if nothing is known of it."""
TemplateArguments = tuple[TemplateArgument, ...]


class AliasTemplate(NamedTuple):
    """The definition of `template <parameters> using Name = target;`."""

    parameters: tuple[str, ...]
    defaults: tuple[tuple[str, TemplateArgument], ...]
    target: HlslType


def bind_parameters(
    parameters: Sequence[str], arguments: TemplateArguments, defaults: Bindings
) -> Bindings:
    """Pair a template's parameters with its arguments. A default may name earlier parameters."""
    bindings = dict(zip(parameters, arguments, strict=False))
    for name, default in defaults.items():
        if name not in bindings:
            bindings[name] = _bound(default, bindings)
    return bindings


def deduce(
    pattern: TemplateArguments, arguments: TemplateArguments, deduced: dict[str, TemplateArgument]
) -> bool:
    """Say whether arguments fit a specialization's pattern, and add its parameters to `deduced`."""
    for position, (wanted, given) in enumerate(zip(pattern, arguments, strict=False)):
        if isinstance(wanted, HlslType) and wanted.is_parameter:
            fits = are_alike([deduced.setdefault(wanted.name, given)], [given])
        elif isinstance(wanted, HlslType) and isinstance(given, HlslType):
            is_same = _plain_name(wanted) == _plain_name(given) and wanted.lengths == given.lengths
            fits = is_same and deduce(wanted.arguments, given.arguments, deduced)
        elif isinstance(wanted, DependentValue):
            fits = deduced.setdefault(wanted.parameter or f"value {position}", given) == given
        else:
            fits = wanted == given
        if not fits:
            return False
    return True


def are_concrete(arguments: TemplateArguments) -> bool:
    return all(
        argument.is_concrete if isinstance(argument, HlslType) else isinstance(argument, int)
        for argument in arguments
    )


def are_alike(first: Sequence[TemplateArgument], second: Sequence[TemplateArgument]) -> bool:
    """Say whether template arguments are the same, however the type of a number is spelled."""

    def plain(argument: TemplateArgument) -> object:
        if isinstance(argument, HlslType):
            name = _plain_name(argument)
            inner = tuple(map(plain, argument.arguments)) if name == argument.name else ()
            return argument.struct or name, inner, argument.lengths
        return argument

    return list(map(plain, first)) == list(map(plain, second))


def _plain_name(type: HlslType) -> str:
    """Return the short name of a numeric type, such as `uint2` for `vector<uint32_t, 2>`."""
    match type:
        case HlslType("vector" | "matrix", (HlslType() as scalar, *sizes)) if type.is_concrete:
            return _plain_name(scalar) + "x".join(map(str, sizes))
    return _SYNONYMS.get(type.name, type.name)


def bound_arguments(arguments: TemplateArguments, bindings: Bindings) -> TemplateArguments:
    return tuple(_bound(argument, bindings) for argument in arguments)


def _bound(argument: TemplateArgument, bindings: Bindings) -> TemplateArgument:
    if isinstance(argument, DependentValue):
        if argument.parameter in bindings:
            return bindings[argument.parameter]
        number = argument.evaluate(bindings)
        return argument if number is None else int(number)
    return argument.bound(bindings) if isinstance(argument, HlslType) else argument


Bindings = Mapping[str, TemplateArgument]
"""What each parameter of a template stands for, by the parameter's name."""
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
        self.this: VariableSymbol | None = None
        self.body: range | None = None
        """The indices of the body's tokens, or None for a prototype."""
        self.parsed_body: ParsedBody | None = None
        """A body is only parsed once a shader reaches it."""
        self.parameter_doubts = Doubts()

    def namesakes(self) -> list[Function]:
        """Return all the functions of this name in its scope, even those that come later."""
        overloads = self.outer.parent.names.get(self.name) if self.outer.parent else None
        return overloads if isinstance(overloads, list) else [self]

    @cached_property
    def parameters(self) -> list[VariableSymbol]:
        """The parameters, which are parsed on first use, since most functions are never called."""
        return self.read_parameters()

    @cached_property
    def scope(self) -> Scope:
        """The scope that holds the function's parameters."""
        scope = Scope(self.outer)
        scope.names |= {parameter.name: parameter for parameter in self.parameters}
        return scope


class StructBody(NamedTuple):
    bases: Sequence[HlslType] = ()
    fields: Sequence[VariableSymbol] = ()
    """The fields that the body declares itself. `HlslType.fields` adds those of the bases."""
    scope: Scope | None = None


_NO_BODY = StructBody()


class Struct:
    def __init__(self, name: str, parent: Scope, parameters: Sequence[str], at: int):
        self.scope = Scope(parent, at=at)
        """The members of the struct itself. Each specialization has a scope of its own."""
        self.parameters = parameters
        self.defaults: Bindings = {}
        """The default argument of each template parameter that has one."""
        self.body = _NO_BODY
        self.specializations: list[tuple[TemplateArguments, StructBody]] = []
        """The body of each full or partial specialization, with the arguments that it is for."""
        self.type = HlslType(name, struct=self)
        self.is_complete = False


class BufferBlock(NamedTuple):
    """A `cbuffer` or a `tbuffer`. The keyword is the name of its symbol's type."""

    symbol: VariableSymbol
    members: list[VariableSymbol]


class Scope:
    def __init__(self, parent: Scope | None = None, namespace: str = "", at: int = 0):
        self.parent = parent
        self.at = at
        """For a namespace or a struct, the index of a token where the scope was opened."""
        self.namespace = namespace
        """If the scope is a namespace, this is its full name, such as `a::b::`."""
        self.names: dict[str, Symbol] = {}
        self.also: list[Scope] = []
        """The scopes whose names `using namespace` or a base class makes visible in this scope."""
        self.brought_in: set[str] = set()
        """The names that a `using` declaration takes from another scope."""
        self.is_in_template: bool = parent is not None and parent.is_in_template

    def continued(self, parent: Scope | None, at: int) -> Scope:
        """Return a copy of a namespace, to which a later layer can add."""
        copy = Scope(parent, self.namespace, at)
        copy.names, copy.also, copy.brought_in = dict(self.names), [*self.also], {*self.brought_in}
        return copy

    def member(self, name: str) -> Symbol | None:
        scopes = [self]
        for scope in scopes:
            if name in scope.names:
                return scope.names[name]
            scopes += [other for other in scope.also if other not in scopes]
        return None

    def find(self, path: Sequence[str]) -> Symbol | None:
        """Return the symbol for a name such as `a::b`. An empty first part is the global scope."""
        symbol = self.lookup(path[0]) if path[0] else self._outermost()
        for name in path[1:]:
            inner = scope_of(symbol)
            symbol = inner.member(name) if inner else None
        return symbol

    def lookup(self, name: str) -> Symbol | None:
        """Return a name's innermost symbol. For a function, add the overloads of outer scopes."""
        overloads: list[Function] = []
        scope: Scope | None = self
        while scope:
            symbol = scope.member(name) if scope.also else scope.names.get(name)
            if isinstance(symbol, list):
                overloads += symbol
            elif symbol is not None and not overloads:
                return symbol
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
    return next((argument for argument in given if isinstance(argument, int)), None)
