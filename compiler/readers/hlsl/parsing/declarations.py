"""Parses declarations, at file scope and wherever else they may stand."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import ClassVar

from ..source.tokens import END, Tokens
from .annotations import read_prefix, read_suffix
from .builtin_types import POINTER, holds_data, holds_resources
from .constants import constant_of, convert
from .cursor import Cursor, SyntaxFault
from .expressions import ExpressionParser
from .symbols import (
    Attributes,
    BufferBlock,
    DeclarationStatement,
    Function,
    HlslType,
    Scope,
    Storage,
    Struct,
    Symbol,
    VariableSymbol,
    scope_of,
)
from .unit import Unit

_EFFECTS = ("technique", "technique10", "technique11", "fxgroup")
_ASSERTIONS = ("static_assert", "_Static_assert")


def parse_unit(tokens: Tokens) -> Unit:
    unit = Unit(tokens)
    cursor = Cursor(unit, unit.scope)
    with _parser(unit, cursor) as parser:
        while cursor.next != END:
            parser.global_declaration()
    return unit


def _parse_parameters(unit: Unit, scope: Scope, at: int) -> list[VariableSymbol]:
    with _parser(unit, Cursor(unit, Scope(scope), at)) as parser:
        return parser.parameters()


@contextmanager
def _parser(unit: Unit, cursor: Cursor) -> Iterator["DeclarationParser"]:
    """Outside a function's body, what cannot be parsed is an `InputError`."""
    try:
        yield DeclarationParser(cursor, ExpressionParser(cursor), unit)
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
        """Of the `cbuffer` that is open."""

    def global_declaration(self) -> None:
        """In a `cbuffer`, data belongs to the buffer, and a resource is a global like any other."""
        for own in self.declaration(Storage.UNIFORM):
            own.is_in_block = self._members is not None and own.storage == Storage.UNIFORM
            if self._members is not None and own.is_in_block and holds_data(own.type):
                self._members.append(own)
            if not own.is_in_block or holds_resources(own.type):
                self._unit.globals.append(own)

    def declaration(self, storage: Storage) -> list[VariableSymbol]:
        """Parse one. Give the variables that it declares, which have `storage` unless they say."""
        cursor = self._cursor
        if cursor.accept(";"):
            return []
        if cursor.accept("template"):
            return self._template(storage)
        if keyword := self._KEYWORDS.get(cursor.next):
            cursor.take()
            keyword(self)
            return []
        return self._typed(storage, {})

    def _namespace(self) -> None:
        cursor, scope = self._cursor, self._cursor.scope
        for name in [] if cursor.next == "{" else cursor.path():
            inner = scope.names.get(name)
            if not isinstance(inner, Scope):
                inner = scope.names[name] = Scope(scope, f"{scope.namespace}{name}::")
            scope = inner
        cursor.expect("{")
        with cursor.inside(scope):
            while not cursor.accept("}"):
                self.global_declaration()

    def _using(self, template: dict[str, Symbol] | None = None) -> None:
        cursor, scope = self._cursor, self._cursor.scope
        opens_namespace, path = cursor.accept("namespace"), cursor.path()
        if cursor.accept("="):
            type = self._expressions.with_lengths(self._type(template or {}))
            scope.names[path[-1]] = HlslType("auto") if template and type.is_parameter else type
        elif opens_namespace and (other := scope_of(scope.find(path))):
            scope.also.append(other)
        elif symbol := scope.find(path):
            scope.names[path[-1]] = symbol
        cursor.end_statement()

    def _typedef(self) -> None:
        cursor = self._cursor
        _, qualifiers = read_prefix(cursor, self._expressions)
        type = self._type({}).ordered_by(qualifiers)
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
        cursor, depth = self._cursor, 1
        parameters: dict[str, Symbol] = {}
        cursor.expect("<")
        while depth:
            before, word = cursor.ahead(-1), cursor.take()
            depth += {"<": 1, ">": -1}.get(word, 0)
            is_named = depth == 1 and word.isidentifier() and before.isidentifier()
            if is_named and before in ("typename", "class"):
                parameters[word] = HlslType(word, is_parameter=True)
            elif before in ("typename", "class") and word in (",", ">"):
                parameters[f"unnamed {len(parameters)}"] = HlslType("", is_parameter=True)
            elif is_named:
                parameters[word] = VariableSymbol(word, HlslType(before), Storage.LOCAL, cursor.at)
        if cursor.accept("using"):
            self._using(parameters)
            return []
        if cursor.next == "template":
            return self.declaration(storage)
        return self._typed(storage, parameters)

    def _typed(self, storage: Storage, template: dict[str, Symbol]) -> list[VariableSymbol]:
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
        if template:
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
        """Its value is known when compiling, and not to us."""
        cursor = self._cursor
        variable = VariableSymbol(cursor.identifier(), type, Storage.STATIC, cursor.at - 1)
        variable.qualifiers = {"const", "template"}
        if cursor.next in ("=", ";"):  # Else it specializes one, or defines a struct's member.
            cursor.scope.names[variable.name] = variable
        cursor.skip_until(";")
        cursor.end_statement()

    def _starts_another_declaration(self) -> bool:
        """After a struct's body, where a variable's name may also stand."""
        cursor = self._cursor
        is_keyword = cursor.next in ("cbuffer", "tbuffer", "template", "[", *self._KEYWORDS)
        return is_keyword or (self._expressions.starts_type() and cursor.ahead(1) != ";")

    def _type(self, template: dict[str, Symbol]) -> HlslType:
        cursor = self._cursor
        if cursor.next == "enum":
            return self._enum()
        if cursor.next in ("struct", "class", "interface"):
            return self._struct_type(template)
        if not template:
            return self._expressions.type()
        parameters = Scope(cursor.scope)
        parameters.names |= template
        with cursor.inside(parameters):
            return self._expressions.type()

    def _enum(self) -> HlslType:
        cursor, whole = self._cursor, HlslType("uint")
        cursor.take()
        is_scoped = cursor.accept("class", "struct")
        name = cursor.take() if cursor.next.isidentifier() else ""
        if cursor.accept(":"):
            self._expressions.type()
        if not cursor.accept("{"):
            return whole
        members = Scope(cursor.scope)
        cursor.scope.names[name] = whole._replace(enumerators=members)
        value: int | None = 0
        with cursor.inside(members):
            while not cursor.accept("}"):
                member = VariableSymbol(cursor.identifier(), whole, Storage.STATIC, cursor.at)
                member.constant = self._expressions.constant() if cursor.accept("=") else value
                value = None if member.constant is None else member.constant + 1
                members.names[member.name] = member
                cursor.accept(",")
        if not is_scoped:
            cursor.scope.names |= members.names
        return whole

    def _struct_type(self, template: dict[str, Symbol]) -> HlslType:
        cursor = self._cursor
        cursor.take()
        read_prefix(cursor, self._expressions)
        name = cursor.take() if cursor.next.isidentifier() else ""
        known = cursor.scope.lookup(name) if name else None
        special = None
        if cursor.next == "<":  # A specialization adds its members to the template's.
            if name and not template:
                cursor.at -= 1
                special = self._expressions.type().arguments
            if special and cursor.next.isidentifier() and isinstance(known, HlslType):
                return known._replace(arguments=special)
            cursor.skip_until("{", ";")
        elif cursor.next in ("{", ":") and name not in cursor.scope.names:
            known = None
        struct = known.struct if isinstance(known, HlslType) else None
        if struct is None:
            struct = Struct(name, cursor.scope, list(template))
            cursor.scope.names[name] = struct.type
        struct.scope.names |= template
        if cursor.next in ("{", ":"):
            earlier = len(self._unit.functions)
            self._struct_body(struct)
            for method in self._unit.functions[earlier:] if special else ():
                method.specialized_for = special
        return struct.type

    def _struct_body(self, struct: Struct) -> None:
        cursor, outer, fields, bases = self._cursor, self._struct, [], []
        with cursor.inside(struct.scope):
            while cursor.accept(":", ","):
                cursor.accept("public", "private", "protected")
                if (base := self._expressions.type()).struct:
                    struct.scope.also.append(base.struct.scope)
                    fields += base.struct.fields
                    bases.append(base)
            cursor.expect("{")
            self._struct = struct
            while not cursor.accept("}"):
                for member in self.declaration(Storage.FIELD):
                    (fields if member.storage == Storage.FIELD else self._unit.globals).append(
                        member
                    )
        self._struct = outer
        for field in fields:
            if _mentions_incomplete(field.type):
                raise SyntaxFault(field.at, f"the type of '{field.name}' is not complete here")
        if not struct.is_complete:
            struct.fields, struct.bases, struct.is_complete = fields, bases, True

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
        for member in members:  # DXC 1.6 takes them out of their namespace.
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
        """`f<int>(` specializes a function; `x <string a = "b";>` annotates a variable."""
        while self._cursor.ahead(ahead) not in ("(", ";", "=", END):
            ahead += 1
        return self._cursor.ahead(ahead) == "("

    def _function(
        self,
        returns: HlslType,
        attributes: Attributes,
        qualifiers: set[str],
        template: dict[str, Symbol],
    ) -> None:
        cursor, at, home, struct = self._cursor, self._cursor.at, self._cursor.scope, self._struct
        *owners, name = cursor.path()
        if owners:
            owner = home.find(owners)
            struct = owner.struct if isinstance(owner, HlslType) else None
            home = scope_of(owner) or home
        if name == "operator" and cursor.next == "(" and cursor.ahead(1) == ")":
            name += cursor.take() + cursor.take()
        while cursor.next != "(":
            word = cursor.take()
            name += word if name.startswith("operator") else ""
        function = Function(name, returns, Scope(home), at)
        function.attributes, function.qualifiers = attributes, qualifiers
        function.template_parameters = list(template)
        function.outer.names |= template
        if struct and "static" not in qualifiers:
            function.this = VariableSymbol("this", struct.type, Storage.LOCAL, at)
            function.outer.names["this"] = function.this
        function.read_parameters = partial(_parse_parameters, self._unit, function.outer, cursor.at)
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
        overloads = home.names.get(name)
        home.names[name] = [*overloads, function] if isinstance(overloads, list) else [function]

    def parameters(self) -> list[VariableSymbol]:
        cursor, parameters = self._cursor, []
        cursor.expect("(")
        while not cursor.accept(")"):
            attributes, qualifiers = read_prefix(cursor, self._expressions)
            type = self._expressions.type()
            if cursor.next.isidentifier():
                qualifiers |= read_prefix(cursor, self._expressions)[1]
            if type.name != "void":
                own = self._variable(
                    type, Storage.LOCAL, attributes, qualifiers, cursor.scope, True
                )
                parameters.append(own)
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
                variable.initializer = self._expressions.assignment()
        is_fixed = "const" in qualifiers and storage in (Storage.STATIC, Storage.LOCAL)
        if is_fixed and not is_parameter:
            variable.constant = convert(constant_of(variable.initializer), variable.type)
        owner = scope_of(home.find(path[:-1])) if len(path) > 1 else None
        (owner or home).names[variable.name] = variable
        return variable

    def _skip_effect_syntax(self) -> None:
        """Annotations and state blocks of the old effects framework, which compilers pass over."""
        cursor = self._cursor
        if cursor.accept("<"):
            cursor.skip_until(">")
            cursor.expect(">")
        if cursor.next == "{":
            cursor.skip_brackets()


def _mentions_incomplete(type: HlslType) -> bool:
    """A struct cannot hold itself, however indirectly."""
    if type.struct and not type.struct.is_complete:
        return True
    held = () if type.name == POINTER else type.arguments
    return any(_mentions_incomplete(own) for own in held if isinstance(own, HlslType))
