"""Parses the declarator of a variable: its name, lengths, annotations and initializer."""

from .annotations import read_suffix
from .builtin_types import holds_resources
from .constants import constant_of, convert
from .cursor import Cursor
from .expressions import ExpressionParser
from .symbols import Attributes, Storage, VariableSymbol
from .types import HlslType


def read_variable(
    cursor: Cursor,
    parser: ExpressionParser,
    type: HlslType,
    storage: Storage,
    attributes: Attributes,
    qualifiers: set[str],
    is_parameter: bool = False,
) -> VariableSymbol:
    """Read and declare one variable, whose type and qualifiers have been read already."""
    at, home = cursor.at, cursor.scope
    is_padding = cursor.next == ":" and storage == Storage.FIELD
    unnamed = is_padding or (is_parameter and not cursor.next.isidentifier())
    path = [""] if unnamed else cursor.path()
    if "groupshared" in qualifiers and not is_parameter:
        storage = Storage.SHARED
    elif "static" in qualifiers or len(path) > 1:
        storage = Storage.STATIC
    order = cursor.tokens.matrix_order(at) if storage == Storage.FIELD else ""
    type = parser.with_lengths(type.ordered_by(qualifiers, order))
    variable = VariableSymbol(path[-1], type, storage, at)
    variable.namespace, variable.declarator_last = home.namespace, cursor.at - 1
    variable.attributes, variable.qualifiers = attributes, qualifiers
    read_suffix(cursor, parser, variable)
    if cursor.next in ("<", "{"):
        _skip_effect_syntax(cursor)
    if not home.lookup(variable.name):  # Its initializer may name it.
        home.names[variable.name] = variable
    if cursor.accept("="):
        if cursor.accept("sampler_state"):
            _skip_effect_syntax(cursor)
        else:
            variable.initializer = parser.initializer(type)
    if storage == Storage.UNIFORM and variable.initializer and holds_resources(type):
        cursor.doubts.assignment_to_uniform(at, variable.name, is_initializer=True)
    is_fixed = "const" in qualifiers and storage in (Storage.STATIC, Storage.LOCAL)
    if is_fixed and not is_parameter:
        variable.constant = convert(constant_of(variable.initializer), variable.type)
        variable.is_dependent = home.is_in_template and variable.initializer is not None
    owner = cursor.scope_to_add_to(home.find(path[:-1])) if len(path) > 1 else None
    (owner or home).names[variable.name] = variable
    return variable


def _skip_effect_syntax(cursor: Cursor) -> None:
    """Skip the annotations and state blocks of the old effects framework, as compilers do."""
    if cursor.accept("<"):
        cursor.skip_until(">")
        cursor.expect(">")
    if cursor.next == "{":
        cursor.skip_brackets()


def read_variable_template(cursor: Cursor, type: HlslType) -> None:
    """Declare a variable template as a constant whose value is not known."""
    variable = VariableSymbol(cursor.identifier(), type, Storage.STATIC, cursor.at - 1)
    variable.qualifiers = {"const", "template"}
    if cursor.next in ("=", ";"):  # Anything else specializes a template, or defines a member.
        cursor.scope.names[variable.name] = variable
    cursor.skip_until(";")
    cursor.end_statement()
