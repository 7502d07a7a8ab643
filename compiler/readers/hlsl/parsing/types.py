"""Defines a type, and works out the members that it has for its template arguments."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from .numbers import Number, as_index

if TYPE_CHECKING:
    from .scopes import Scope
    from .symbols import Function, Symbol, VariableSymbol

UNBOUNDED = 0
UNKNOWN_LENGTH = -1
_SYNONYMS = {"dword": "uint", "uint32_t": "uint", "int32_t": "int", "float32_t": "float"}


class HlslType(NamedTuple):
    """A type as a declaration gives it, with its template arguments and its array lengths."""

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
    """How a template's arguments give the lengths. It lines up with the end of `lengths`."""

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
    def scope(self) -> Scope | None:
        """The members of an enum, of a struct, or of the specialization that suits this type."""
        return self._instance()[0].scope or (self.struct.scope if self.struct else self.enumerators)

    @property
    def is_concrete(self) -> bool:
        """Whether the type and all of its template arguments are known."""
        return not self.is_parameter and are_concrete(self.arguments)

    def member(self, name: str) -> tuple[Symbol | None, HlslType]:
        """Return a member of this instance, with the base or the struct that declares it."""
        for holder in self.with_bases():
            scope = holder.scope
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
            if method.instance is None or self._may_be(method.instance)
        ]
        declared = [method for method in visible if method.outer.parent in scopes]
        if declared and not any(name in scope.brought_in for scope in scopes):
            return declared
        return declared + [method for base in self.bases() for method in base.methods(name)]

    def _may_be(self, instance: HlslType) -> bool:
        """Say whether this type may be a given instance of its struct template."""
        ours, theirs = tuple(self.bindings.values()), tuple(instance.bindings.values())
        return not (ours and are_concrete(ours)) or are_alike(ours, theirs)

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
        """Return the type with the matrix order that a qualifier, or else a pragma, gives it."""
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
        # Of all the kinds of symbol, only a variable has a `type`.
        if not self.struct.parameters and (declared := self.struct.scope.names.get(name)):
            return getattr(declared, "type", None)
        member, holder = self.member(name)
        type: HlslType | None = getattr(member, "type", None)
        return type and type.bound(holder.bindings)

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


class StructBody(NamedTuple):
    bases: Sequence[HlslType] = ()
    fields: Sequence[VariableSymbol] = ()
    """The fields that the body declares itself. `HlslType.fields` adds those of the bases."""
    scope: Scope | None = None


_NO_BODY = StructBody()


class Struct:
    """A struct or a struct template. `HlslType` stands for one instance of it."""

    def __init__(self, name: str, scope: Scope, parameters: Sequence[str]):
        self.scope = scope
        """The members of the struct itself. Each specialization has a scope of its own."""
        self.parameters = parameters
        self.defaults: Bindings = {}
        """The default argument of each template parameter that has one."""
        self.body = _NO_BODY
        self.specializations: list[tuple[TemplateArguments, StructBody]] = []
        """The body of each full or partial specialization, with the arguments that it is for."""
        self.type = HlslType(name, struct=self)
        self.is_complete = False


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
