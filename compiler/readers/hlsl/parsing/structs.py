"""Parses a struct, a struct template, or a specialization of one."""

from collections.abc import Callable

from .annotations import read_prefix
from .builtin_types import POINTER
from .cursor import Cursor, SyntaxFault
from .expressions import ExpressionParser
from .scopes import Scope
from .symbols import VariableSymbol
from .templates import TemplateHead, read_type_under
from .types import HlslType, Struct, StructBody, TemplateArguments

ReadFields = Callable[[Struct], list[VariableSymbol]]
"""This parses the members of a struct, braces included, and gives those that are fields."""


def read_struct(
    cursor: Cursor, parser: ExpressionParser, template: TemplateHead, read_fields: ReadFields
) -> HlslType:
    """Read from the word `struct` on, which may declare a struct, define it or only name it."""
    cursor.take()
    read_prefix(cursor, parser)
    at = cursor.at
    path = cursor.path() if cursor.next.isidentifier() else [""]
    name = path[-1]
    known = cursor.scope.find(path) if name else None
    pattern: TemplateArguments = ()
    if cursor.next == "<" and name:
        cursor.at = at
        pattern = read_type_under(template, cursor, parser).arguments
        if cursor.next.isidentifier() and isinstance(known, HlslType):
            return known._replace(arguments=pattern)  # This declares a variable.
    elif cursor.next in ("{", ":") and len(path) == 1 and name not in cursor.scope.names:
        known = None  # The definition hides any struct of this name in an outer scope.
    struct = known.struct if isinstance(known, HlslType) else None
    if struct is None:
        struct = Struct(name, Scope(cursor.scope, at=cursor.at), list(template.parameters))
        cursor.scope.names[name] = struct.type
    if template.defaults or cursor.next in ("{", ":"):
        cursor.add_to(struct.scope.at)
    struct.defaults = {**template.defaults, **struct.defaults}
    if cursor.next not in ("{", ":"):
        return struct.type
    scope = Scope(struct.scope.parent) if pattern else struct.scope
    scope.names |= template.parameters
    scope.is_in_template |= bool(template.parameters)
    if template.parameters and not pattern:
        struct.parameters = list(template.parameters)  # A forward declaration has other names.
    body = _body(cursor, parser, struct, scope, read_fields)
    if pattern:
        struct.specializations.append((pattern, body))
    elif struct.body == StructBody():
        struct.body = body
    struct.is_complete = True
    return struct.type


def _body(
    cursor: Cursor, parser: ExpressionParser, struct: Struct, scope: Scope, read_fields: ReadFields
) -> StructBody:
    """Parse the bases and the members of a struct, or of a specialization of that struct."""
    bases = []
    was_complete, struct.is_complete = struct.is_complete, False
    with cursor.inside(scope):
        while cursor.accept(":", ","):
            cursor.accept("public", "private", "protected")
            if (base := parser.type()).struct:
                scope.also += base.scopes()
            if (base.is_parameter or base.struct) and not _contains_incomplete(base):
                bases.append(base)
        fields = read_fields(struct)
    for field in [field for field in fields if _mentions_incomplete(field.type)]:
        if not was_complete:
            raise SyntaxFault(field.at, f"the type of '{field.name}' is not complete here")
        fields.remove(field)  # A specialization may hold another instance of its template.
    return StructBody(bases, fields, scope)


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
