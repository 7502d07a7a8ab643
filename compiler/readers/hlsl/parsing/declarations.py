"""Parses declarations, at file scope and wherever else they may stand."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import ClassVar

from ..source.tokens import END
from .annotations import read_prefix, read_suffix
from .builtin_types import POINTER, holds_data, holds_resources, is_whole_number
from .constants import constant_of, convert
from .cursor import Cursor, ReachesBack, SyntaxFault
from .expressions import ExpressionParser
from .numbers import Number
from .symbols import (
    AliasTemplate,
    Attributes,
    BufferBlock,
    DeclarationStatement,
    Function,
    HlslType,
    Scope,
    Storage,
    Struct,
    StructBody,
    Symbol,
    TemplateArguments,
    VariableSymbol,
    scope_of,
)
from .syntax import Expression, Literal, Name, Operation
from .templates import NO_TEMPLATE, TemplateHead, read_template_head
from .unit import Unit

_EFFECTS = ("technique", "technique10", "technique11", "fxgroup")
_ASSERTIONS = ("static_assert", "_Static_assert")


def parse_declarations(unit: Unit, stop: int) -> None:
    """Add to a unit the declarations that begin between its start and the token `stop`."""
    cursor = Cursor(unit, unit.scope, unit.start)
    with _parser(unit, cursor) as parser:
        while cursor.at < stop:
            parser.global_declaration()
    unit.stop = cursor.at


def _parse_parameters(unit: Unit, function: Function, at: int) -> list[VariableSymbol]:
    local_unit = unit.for_part_of_function(at)
    local_unit.doubts = function.parameter_doubts
    try:
        with _parser(local_unit, Cursor(local_unit, Scope(function.outer), at)) as parser:
            return parser.parameters()
    except ReachesBack as fault:
        raise unit.tokens.error(fault.at, str(fault)) from None


@contextmanager
def _parser(unit: Unit, cursor: Cursor) -> Iterator["DeclarationParser"]:
    """Give a parser for code outside any function's body, where a fault is an `InputError`."""
    try:
        yield DeclarationParser(cursor, ExpressionParser(cursor), unit)
    except ReachesBack:
        raise
    except SyntaxFault as fault:
        raise unit.tokens.error(fault.at, str(fault)) from None
    except RecursionError:
        raise unit.tokens.error(cursor.at, "this declaration is nested too deeply") from None


class DeclarationParser:
    def __init__(self, cursor: Cursor, expressions: ExpressionParser, unit: Unit):
        self._cursor = cursor
        self._expressions = expressions
        self._unit = unit
        self._struct: Struct | None = None
        self._members: list[VariableSymbol] | None = None
        """The members of the `cbuffer` that is being parsed, if there is one."""

    def global_declaration(self) -> None:
        """Parse a declaration outside any function or struct.

        In a `cbuffer`, data belongs to the buffer, but a resource is a global like any other.
        """
        for variable in self.declaration(Storage.UNIFORM):
            variable.is_in_block = self._members is not None and variable.storage == Storage.UNIFORM
            if self._members is not None and variable.is_in_block and holds_data(variable.type):
                self._members.append(variable)
            if not variable.is_in_block or holds_resources(variable.type):
                self._unit.globals.append(variable)

    def declaration(self, storage: Storage) -> list[VariableSymbol]:
        """Parse one declaration and return its variables. A qualifier may override `storage`."""
        cursor = self._cursor
        if cursor.accept(";"):
            return []
        if cursor.accept("template"):
            return self._template(storage)
        if keyword := self._KEYWORDS.get(cursor.next):
            cursor.take()
            keyword(self)
            return []
        return self._typed(storage, NO_TEMPLATE)

    def _add_to(self, earlier: int | None) -> None:
        """Raise `ReachesBack` if what the token `earlier` declares may no longer change."""
        if earlier is not None and earlier < self._unit.start:
            raise ReachesBack(self._cursor.at, earlier)

    def _namespace(self) -> None:
        cursor, scope = self._cursor, self._cursor.scope
        for name in [] if cursor.next == "{" else cursor.path():
            inner = scope.names.get(name)
            if not isinstance(inner, Scope):
                inner = Scope(scope, f"{scope.namespace}{name}::", cursor.at)
            elif inner.at < self._unit.start:
                self._add_to(self._unit.awaited.get(inner.namespace))
                inner = inner.continued(scope, cursor.at)
            scope.names[name] = inner
            scope = inner
        cursor.expect("{")
        with cursor.inside(scope):
            while not cursor.accept("}"):
                self.global_declaration()

    def _using(self, template: TemplateHead = NO_TEMPLATE) -> None:
        cursor, scope = self._cursor, self._cursor.scope
        if cursor.accept("namespace"):
            if namespace := scope_of(scope.find(cursor.path())):
                scope.also.append(namespace)
                self._unit.awaited.setdefault(namespace.namespace, cursor.at)
        elif cursor.ahead(1) == "=":
            name = cursor.identifier()
            cursor.take()
            scope.names[name] = self._alias(template)
        else:
            self._bring_in(*self._used_member())
        cursor.end_statement()

    def _alias(self, template: TemplateHead) -> HlslType:
        target = self._expressions.with_lengths(self._type(template))
        if not template.parameters:
            return target
        alias = AliasTemplate(tuple(template.parameters), tuple(template.defaults.items()), target)
        return (HlslType("auto") if target.is_parameter else target)._replace(alias=alias)

    def _used_member(self) -> tuple[str, Symbol | None]:
        """Parse a name such as `Base<T>::operator[]`. Return its last part, and its symbol."""
        cursor = self._cursor
        cursor.accept("typename")
        start, (*owners, name) = cursor.at, cursor.path()
        owner = cursor.scope.find(owners) if owners else cursor.scope
        if cursor.next == "<":
            cursor.at = start
            owner = self._expressions.type()
            name = cursor.path()[-1]
        while name.startswith("operator") and cursor.next != ";":
            name += cursor.take()
        inside = scope_of(owner)
        return name, inside.member(name) if inside else None

    def _bring_in(self, name: str, symbol: Symbol | None) -> None:
        """Make a symbol of another scope visible here, beside the overloads that are here."""
        names = self._cursor.scope.names
        self._cursor.scope.brought_in.add(name)
        if isinstance(symbol, list) and isinstance(overloads := names.get(name), list):
            names[name] = [
                *overloads,
                *(function for function in symbol if function not in overloads),
            ]
        elif symbol and not (
            isinstance(symbol, VariableSymbol) and symbol.storage == Storage.FIELD
        ):
            names[name] = symbol

    def _typedef(self) -> None:
        cursor = self._cursor
        _, qualifiers = read_prefix(cursor, self._expressions)
        type = self._type(NO_TEMPLATE).ordered_by(qualifiers)
        while True:
            name = cursor.identifier()
            named = type if type.name else type._replace(name=name)
            cursor.scope.names[name] = self._expressions.with_lengths(named)
            if not cursor.accept(","):
                return cursor.end_statement()

    def _skip_block(self) -> None:
        self._cursor.skip_until("{", ";")
        if self._cursor.next == "{":
            self._cursor.skip_brackets()

    _KEYWORDS: ClassVar[dict[str, Callable[["DeclarationParser"], None]]] = {
        "namespace": _namespace,
        "using": _using,
        "typedef": _typedef,
        **dict.fromkeys((*_EFFECTS, *_ASSERTIONS), _skip_block),
    }

    def _template(self, storage: Storage) -> list[VariableSymbol]:
        cursor = self._cursor
        template = read_template_head(cursor, self._expressions)
        if cursor.accept("using"):
            self._using(template)
            return []
        if cursor.next == "template":
            return self.declaration(storage)
        return self._typed(storage, template)

    def _typed(self, storage: Storage, template: TemplateHead) -> list[VariableSymbol]:
        cursor, home, first = self._cursor, self._cursor.scope, self._cursor.at
        attributes, qualifiers = read_prefix(cursor, self._expressions)
        if cursor.next in ("cbuffer", "tbuffer"):
            self._buffer(attributes, first)
            return []
        if self._struct and cursor.next == "operator":  # A conversion has no type before it.
            self._skip_block()
            return []
        type = self._type(template)
        if cursor.ahead(-1) == "}" and self._starts_another_declaration():
            cursor.end_statement()
            return []
        qualifiers |= read_prefix(cursor, self._expressions)[1]
        if cursor.accept(";"):
            return []
        if self._starts_function():
            self._function(type, attributes, qualifiers, template)
            return []
        if template.parameters:
            self._variable_template(type)
            return []
        variables = [self._variable(type, storage, attributes, qualifiers, home)]
        while cursor.accept(","):
            variables.append(self._variable(type, storage, attributes, qualifiers, home))
        cursor.end_statement()
        for variable in variables if storage == Storage.UNIFORM else ():
            variable.statement = DeclarationStatement(first, variables)
        return variables

    def _variable_template(self, type: HlslType) -> None:
        """Declare a variable template as a constant whose value is not known."""
        cursor = self._cursor
        variable = VariableSymbol(cursor.identifier(), type, Storage.STATIC, cursor.at - 1)
        variable.qualifiers = {"const", "template"}
        if cursor.next in ("=", ";"):  # Anything else specializes a template, or defines a member.
            cursor.scope.names[variable.name] = variable
        cursor.skip_until(";")
        cursor.end_statement()

    def _starts_another_declaration(self) -> bool:
        """After a struct's body, say whether a new declaration follows, and not a variable."""
        cursor = self._cursor
        is_keyword = cursor.next in ("cbuffer", "tbuffer", "template", "[", *self._KEYWORDS)
        return is_keyword or (self._expressions.starts_type() and cursor.ahead(1) != ";")

    def _type(self, template: TemplateHead) -> HlslType:
        cursor = self._cursor
        if cursor.next == "enum":
            return self._enum()
        if cursor.next in ("struct", "class", "interface"):
            return self._struct_type(template)
        if not template.parameters:
            return self._expressions.type()
        parameters = Scope(cursor.scope)
        parameters.names |= template.parameters
        with cursor.inside(parameters):
            return self._expressions.type()

    def _enum(self) -> HlslType:
        cursor, whole = self._cursor, HlslType("uint")
        cursor.take()
        is_scoped = cursor.accept("class", "struct")
        name = cursor.take() if cursor.next.isidentifier() else ""
        underlying = self._expressions.type() if cursor.accept(":") else None
        if not cursor.accept("{"):
            return whole
        members, values = Scope(cursor.scope, at=cursor.at), list[Number]()
        with cursor.inside(members):
            value: Expression = Literal(0, self._expressions.since(cursor.at - 1))
            while not cursor.accept("}"):
                member = self._enumerator(value, underlying)
                values.append(member.constant or 0)
                members.names[member.name] = member
                written = self._expressions.since(member.at)
                value = Operation(Name(member, written), [("+", Literal(1, written))], written)
                cursor.accept(",")
        if min(values, default=0) < 0:
            whole = HlslType("int")
        cursor.scope.names[name] = whole._replace(enumerators=members)
        if not is_scoped:
            cursor.scope.names |= members.names
        return whole

    def _enumerator(self, next_value: Expression, underlying: HlslType | None) -> VariableSymbol:
        """Parse one name of an enum, which has `next_value` unless it is given another."""
        cursor, at = self._cursor, self._cursor.at
        type = underlying if underlying and is_whole_number(underlying) else HlslType("int")
        member = VariableSymbol(cursor.identifier(), type, Storage.STATIC, at)
        value = self._expressions.assignment() if cursor.accept("=") else next_value
        member.qualifiers, member.constant = {"const"}, constant_of(value)
        if type is underlying:
            member.constant = convert(member.constant, type)
        if member.constant is None and cursor.scope.is_in_template:
            member.initializer, member.is_dependent = value, True
        return member

    def _struct_type(self, template: TemplateHead) -> HlslType:
        cursor = self._cursor
        cursor.take()
        read_prefix(cursor, self._expressions)
        name = cursor.take() if cursor.next.isidentifier() else ""
        known = cursor.scope.lookup(name) if name else None
        pattern: TemplateArguments = ()
        if cursor.next == "<" and name:
            cursor.at -= 1
            pattern = self._type(template).arguments
            if cursor.next.isidentifier() and isinstance(known, HlslType):
                return known._replace(arguments=pattern)  # This declares a variable.
        elif cursor.next in ("{", ":") and name not in cursor.scope.names:
            known = None
        struct = known.struct if isinstance(known, HlslType) else None
        if struct is None:
            struct = Struct(name, cursor.scope, list(template.parameters), cursor.at)
            cursor.scope.names[name] = struct.type
        if template.defaults or cursor.next in ("{", ":"):
            self._add_to(struct.scope.at)
        struct.defaults = {**template.defaults, **struct.defaults}
        if cursor.next not in ("{", ":"):
            return struct.type
        scope = Scope(struct.scope.parent) if pattern else struct.scope
        scope.names |= template.parameters
        scope.is_in_template |= bool(template.parameters)
        if template.parameters and not pattern:
            struct.parameters = list(template.parameters)  # A forward declaration has other names.
        body = self._struct_body(struct, scope)
        if pattern:
            struct.specializations.append((pattern, body))
        elif struct.body == StructBody():
            struct.body = body
        struct.is_complete = True
        return struct.type

    def _struct_body(self, struct: Struct, scope: Scope) -> StructBody:
        """Parse the bases and the members of a struct, or of a specialization of that struct."""
        cursor, outer, fields, bases = self._cursor, self._struct, [], []
        was_complete, struct.is_complete = struct.is_complete, False
        with cursor.inside(scope):
            while cursor.accept(":", ","):
                cursor.accept("public", "private", "protected")
                if (base := self._expressions.type()).struct:
                    scope.also += base.scopes()
                if (base.is_parameter or base.struct) and not _contains_incomplete(base):
                    bases.append(base)
            cursor.expect("{")
            self._struct = struct
            while not cursor.accept("}"):
                for member in self.declaration(Storage.FIELD):
                    if member.storage == Storage.FIELD:
                        fields.append(member)
                    else:
                        self._unit.globals.append(member)
        self._struct = outer
        for field in [field for field in fields if _mentions_incomplete(field.type)]:
            if not was_complete:
                raise SyntaxFault(field.at, f"the type of '{field.name}' is not complete here")
            fields.remove(field)  # A specialization may hold another instance of its template.
        return StructBody(bases, fields, scope)

    def _buffer(self, attributes: Attributes, first: int) -> None:
        cursor = self._cursor
        type = HlslType(cursor.take())
        symbol = VariableSymbol(cursor.identifier(), type, Storage.UNIFORM, cursor.at - 1)
        symbol.attributes, symbol.namespace = attributes, cursor.scope.namespace
        symbol.statement = DeclarationStatement(first, [symbol])
        read_suffix(cursor, self._expressions, symbol)
        cursor.expect("{")
        outer, self._members = self._members, (members := list[VariableSymbol]())
        while not cursor.accept("}"):
            self.global_declaration()
        self._members = outer
        for member in members:  # DXC 1.6 makes the members visible outside their namespace.
            self._unit.scope.names.setdefault(member.name, member)
        self._unit.globals.append(BufferBlock(symbol, members))

    def _starts_function(self) -> bool:
        cursor, ahead = self._cursor, 0
        while cursor.ahead(ahead + 1) == "::":
            ahead += 2
        if cursor.ahead(ahead) == "operator":
            return True
        return cursor.ahead(ahead + 1) in ("(", "<") and self._has_parameters(ahead + 1)

    def _has_parameters(self, ahead: int) -> bool:
        """Tell the specialization `f<int>(` from the effect annotation `x <string a = "b";>`."""
        while self._cursor.ahead(ahead) not in ("(", ";", "=", END):
            ahead += 1
        return self._cursor.ahead(ahead) == "("

    def _function(
        self,
        returns: HlslType,
        attributes: Attributes,
        qualifiers: set[str],
        template: TemplateHead,
    ) -> None:
        cursor, at, home, struct = self._cursor, self._cursor.at, self._cursor.scope, self._struct
        *owners, name = cursor.path()
        if owners:
            owner = home.find(owners)
            struct = owner.struct if isinstance(owner, HlslType) else None
            home = self._owning_scope(owner) or home
        if name == "operator" and cursor.next == "(" and cursor.ahead(1) == ")":
            name += cursor.take() + cursor.take()
        specializes: TemplateArguments | None = None
        if cursor.next == "<" and not name.startswith("operator") and not template.parameters:
            cursor.at = at
            specializes = self._expressions.type().arguments
        while cursor.next != "(":
            word = cursor.take()
            name += word if name.startswith("operator") else ""
        function = Function(name, returns, Scope(home), at)
        function.attributes, function.qualifiers = attributes, qualifiers
        function.template_parameters = list(template.parameters)
        function.template_defaults, function.specializes = template.defaults, specializes
        function.outer.names |= template.parameters
        function.outer.is_in_template |= bool(template.parameters)
        function.owner = struct
        if struct and "static" not in qualifiers:
            function.this = VariableSymbol("this", struct.type, Storage.LOCAL, at)
            function.outer.names["this"] = function.this
        function.read_parameters = partial(_parse_parameters, self._unit, function, cursor.at)
        cursor.skip_brackets()
        function.returns = self._expressions.with_lengths(returns)
        result = VariableSymbol(name, returns, Storage.LOCAL, at)
        cursor.accept("const")
        read_suffix(cursor, self._expressions, result)
        function.semantic = result.semantic
        if cursor.next == "{":
            function.body = cursor.skip_brackets()
            self._unit.functions.append(function)
        else:
            cursor.end_statement()
        if struct is None:
            self._add_to(self._unit.awaited.get(name))
        self._note_awaited_names(function)
        overloads = home.names.get(name)
        home.names[name] = [*overloads, function] if isinstance(overloads, list) else [function]

    def _owning_scope(self, owner: Symbol | None) -> Scope | None:
        """Return the scope of a struct or a namespace, for a member that is defined outside it."""
        if scope := scope_of(owner):
            self._add_to(scope.at)
        return scope

    def _note_awaited_names(self, function: Function) -> None:
        """Note the names whose functions this one may come to call, though they are declared later.

        A prototype awaits its definition. A template finds overloads where it is instantiated.
        """
        names: Sequence[str] = ()
        if function.body is None:
            names = () if function.owner else [function.name]
        elif function.outer.is_in_template:
            texts = self._cursor.tokens.texts
            names = [
                texts[at]
                for at in function.body
                if texts[at + 1] in ("(", "<") and texts[at - 1] != "."
            ]
        for name in names:
            self._unit.awaited.setdefault(name, function.at)

    def parameters(self) -> list[VariableSymbol]:
        cursor, parameters = self._cursor, []
        cursor.expect("(")
        while not cursor.accept(")"):
            attributes, qualifiers = read_prefix(cursor, self._expressions)
            type = self._expressions.type()
            if cursor.next.isidentifier():
                qualifiers |= read_prefix(cursor, self._expressions)[1]
            if type.name != "void":
                parameter = self._variable(
                    type, Storage.LOCAL, attributes, qualifiers, cursor.scope, True
                )
                parameters.append(parameter)
            if cursor.next != ")":
                cursor.expect(",")
        return parameters

    def _variable(
        self,
        type: HlslType,
        storage: Storage,
        attributes: Attributes,
        qualifiers: set[str],
        home: Scope,
        is_parameter: bool = False,
    ) -> VariableSymbol:
        cursor, at = self._cursor, self._cursor.at
        is_padding = cursor.next == ":" and storage == Storage.FIELD
        unnamed = is_padding or (is_parameter and not cursor.next.isidentifier())
        path = [""] if unnamed else cursor.path()
        if "groupshared" in qualifiers and not is_parameter:
            storage = Storage.SHARED
        elif "static" in qualifiers or len(path) > 1:
            storage = Storage.STATIC
        order = cursor.tokens.matrix_order(at) if storage == Storage.FIELD else ""
        type = self._expressions.with_lengths(type.ordered_by(qualifiers, order))
        variable = VariableSymbol(path[-1], type, storage, at)
        variable.namespace, variable.declarator_last = home.namespace, cursor.at - 1
        variable.attributes, variable.qualifiers = attributes, qualifiers
        read_suffix(cursor, self._expressions, variable)
        if cursor.next in ("<", "{"):
            self._skip_effect_syntax()
        if not home.lookup(variable.name):  # Its initializer may name it.
            home.names[variable.name] = variable
        if cursor.accept("="):
            if cursor.accept("sampler_state"):
                self._skip_effect_syntax()
            else:
                variable.initializer = self._expressions.initializer(type)
        if storage == Storage.UNIFORM and variable.initializer and holds_resources(type):
            cursor.doubts.assignment_to_uniform(at, variable.name, is_initializer=True)
        is_fixed = "const" in qualifiers and storage in (Storage.STATIC, Storage.LOCAL)
        if is_fixed and not is_parameter:
            variable.constant = convert(constant_of(variable.initializer), variable.type)
            variable.is_dependent = home.is_in_template and variable.initializer is not None
        owner = self._owning_scope(home.find(path[:-1])) if len(path) > 1 else None
        (owner or home).names[variable.name] = variable
        return variable

    def _skip_effect_syntax(self) -> None:
        """Skip the annotations and state blocks of the old effects framework, as compilers do."""
        cursor = self._cursor
        if cursor.accept("<"):
            cursor.skip_until(">")
            cursor.expect(">")
        if cursor.next == "{":
            cursor.skip_brackets()


def _mentions_incomplete(type: HlslType) -> bool:
    """Say whether a type holds a struct that is still being defined."""
    if type.struct and not type.struct.is_complete:
        return True
    held = () if type.name == POINTER else type.arguments
    return any(
        _mentions_incomplete(argument) for argument in held if isinstance(argument, HlslType)
    )


def _contains_incomplete(base: HlslType) -> bool:
    """Say whether a base would put a struct inside itself. `Base<Derived>` alone does not."""
    if not _mentions_incomplete(base):
        return False
    if base.struct is None or not base.struct.is_complete:
        return True
    if any(map(_contains_incomplete, base.bases())):
        return True
    return any(_mentions_incomplete(field_type) for _, field_type in base.fields())
