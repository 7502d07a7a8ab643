"""Parses declarations, at file scope and wherever else they may stand."""

from collections.abc import Callable
from typing import ClassVar

from .annotations import read_prefix, read_suffix
from .builtin_types import holds_data, holds_resources
from .cursor import Cursor, ReachesBack, SyntaxFault
from .enums import read_enum
from .expressions import ExpressionParser
from .functions import read_function, starts_function
from .scopes import Scope, scope_of
from .structs import read_struct
from .symbols import Attributes, BufferBlock, DeclarationStatement, Storage, Symbol, VariableSymbol
from .templates import NO_TEMPLATE, TemplateHead, read_template_head, read_type_under
from .types import AliasTemplate, HlslType, Struct
from .unit import Unit
from .variables import read_variable, read_variable_template

_EFFECTS = ("technique", "technique10", "technique11", "fxgroup")
_ASSERTIONS = ("static_assert", "_Static_assert")


def parse_declarations(unit: Unit, stop: int) -> None:
    """Add to a unit the declarations that begin between its start and the token `stop`."""
    cursor = Cursor(unit, unit.scope, unit.start)
    parser = DeclarationParser(cursor, ExpressionParser(cursor))
    try:
        while cursor.at < stop:
            parser.global_declaration()
    except ReachesBack:
        raise
    except (SyntaxFault, RecursionError) as fault:
        raise cursor.error(fault) from None
    unit.stop = cursor.at


class DeclarationParser:
    """Tells the kinds of declaration apart, and parses those that hold other declarations."""

    def __init__(self, cursor: Cursor, expressions: ExpressionParser):
        self._cursor = cursor
        self._expressions = expressions
        self._unit = cursor.unit
        self._struct: Struct | None = None
        """The struct whose members are being parsed, if there is one."""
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

    def _namespace(self) -> None:
        cursor, scope = self._cursor, self._cursor.scope
        for name in [] if cursor.next == "{" else cursor.path():
            inner = scope.names.get(name)
            if not isinstance(inner, Scope):
                inner = Scope(scope, f"{scope.namespace}{name}::", cursor.at)
            elif inner.at < self._unit.start:
                cursor.add_to(self._unit.awaited.get(inner.namespace))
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
                self._unit.awaited.setdefault(namespace.namespace, namespace.at)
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
        is_field = isinstance(symbol, VariableSymbol) and symbol.storage == Storage.FIELD
        if isinstance(symbol, list) and isinstance(overloads := names.get(name), list):
            names[name] = list(dict.fromkeys([*overloads, *symbol]))
        elif symbol and not is_field:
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
        return self._typed(storage, template)

    def _typed(self, storage: Storage, template: TemplateHead) -> list[VariableSymbol]:
        """Parse a declaration that starts with a type, or that is a `cbuffer` or a `tbuffer`."""
        cursor, parser, first = self._cursor, self._expressions, self._cursor.at
        attributes, qualifiers = read_prefix(cursor, parser)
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
        qualifiers |= read_prefix(cursor, parser)[1]
        if cursor.accept(";"):
            return []
        if starts_function(cursor):
            read_function(cursor, parser, type, attributes, qualifiers, template, self._struct)
            return []
        if template.parameters:
            read_variable_template(cursor, type)
            return []
        variables = [read_variable(cursor, parser, type, storage, attributes, qualifiers)]
        while cursor.accept(","):
            variables.append(read_variable(cursor, parser, type, storage, attributes, qualifiers))
        cursor.end_statement()
        for variable in variables if storage == Storage.UNIFORM else ():
            variable.statement = DeclarationStatement(first, variables)
        return variables

    def _starts_another_declaration(self) -> bool:
        """After a struct's body, say whether a new declaration follows, and not a variable."""
        cursor = self._cursor
        is_keyword = cursor.next in ("cbuffer", "tbuffer", "template", "[", *self._KEYWORDS)
        return is_keyword or (self._expressions.starts_type() and cursor.ahead(1) != ";")

    def _type(self, template: TemplateHead) -> HlslType:
        cursor = self._cursor
        if cursor.next == "enum":
            return read_enum(cursor, self._expressions)
        if cursor.next in ("struct", "class", "interface"):
            return read_struct(cursor, self._expressions, template, self._fields)
        if template.parameters:
            return read_type_under(template, cursor, self._expressions)
        return self._expressions.type()

    def _fields(self, struct: Struct) -> list[VariableSymbol]:
        """Parse the members of a struct, and return its fields. A static member is a global."""
        fields = []
        self._cursor.expect("{")
        outer, self._struct = self._struct, struct
        while not self._cursor.accept("}"):
            for member in self.declaration(Storage.FIELD):
                if member.storage == Storage.FIELD:
                    fields.append(member)
                else:
                    self._unit.globals.append(member)
        self._struct = outer
        return fields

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
