"""Parses the declaration of a function. Its parameters and its body are left until needed."""

from collections.abc import Sequence
from functools import partial

from ..source.tokens import END
from .annotations import read_prefix, read_suffix
from .cursor import Cursor, SyntaxFault
from .expressions import ExpressionParser
from .scopes import Scope
from .symbols import Attributes, Function, Storage, VariableSymbol
from .templates import TemplateHead
from .types import HlslType, Struct, TemplateArguments
from .unit import Unit
from .variables import read_variable


def starts_function(cursor: Cursor) -> bool:
    """After a type, say whether the name of a function follows, and not that of a variable."""
    ahead = 0
    while cursor.ahead(ahead + 1) == "::":
        ahead += 2
    if cursor.ahead(ahead) == "operator":
        return True
    return cursor.ahead(ahead + 1) in ("(", "<") and _has_parameters(cursor, ahead + 1)


def _has_parameters(cursor: Cursor, ahead: int) -> bool:
    """Tell the specialization `f<int>(` from the effect annotation `x <string a = "b";>`."""
    while cursor.ahead(ahead) not in ("(", ";", "=", END):
        ahead += 1
    return cursor.ahead(ahead) == "("


def read_function(
    cursor: Cursor,
    parser: ExpressionParser,
    returns: HlslType,
    attributes: Attributes,
    qualifiers: set[str],
    template: TemplateHead,
    struct: Struct | None,
) -> None:
    """Read and declare a function, from its name on. `struct` is the one that it stands in."""
    at, home = cursor.at, cursor.scope
    *owners, name = cursor.path()
    if owners:
        owner = home.find(owners)
        struct = owner.struct if isinstance(owner, HlslType) else None
        home = cursor.scope_to_add_to(owner) or home
    if name == "operator" and cursor.next == "(" and cursor.ahead(1) == ")":
        name += cursor.take() + cursor.take()
    specializes: TemplateArguments | None = None
    if cursor.next == "<" and not name.startswith("operator") and not template.parameters:
        cursor.at = at
        specializes = parser.type().arguments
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
    function.read_parameters = partial(_parse_parameters, cursor.unit, function, cursor.at)
    cursor.skip_brackets()
    function.returns = parser.with_lengths(returns)
    result = VariableSymbol(name, returns, Storage.LOCAL, at)
    cursor.accept("const")
    read_suffix(cursor, parser, result)
    function.semantic = result.semantic
    if cursor.next == "{":
        function.body = cursor.skip_brackets()
        cursor.unit.functions.append(function)
    else:
        cursor.end_statement()
    if struct is None:
        cursor.add_to(cursor.unit.awaited.get(name))
    _note_awaited_names(cursor.unit, function)
    overloads = home.names.get(name)
    home.names[name] = [*overloads, function] if isinstance(overloads, list) else [function]


def _note_awaited_names(unit: Unit, function: Function) -> None:
    """Note the names whose functions this one may come to call, though they are declared later.

    A prototype awaits its definition. A template finds overloads where it is instantiated.
    """
    names: Sequence[str] = ()
    if function.body is None:
        names = () if function.owner else [function.name]
    elif function.outer.is_in_template:
        texts = unit.tokens.texts
        names = [
            texts[at]
            for at in function.body
            if texts[at + 1] in ("(", "<") and texts[at - 1] != "."
        ]
    for name in names:
        unit.awaited.setdefault(name, function.at)


def _parse_parameters(unit: Unit, function: Function, at: int) -> list[VariableSymbol]:
    """Parse the parameters whose `(` is the token `at`. Raises `InputError`."""
    local_unit = unit.for_part_of_function(at)
    local_unit.doubts = function.parameter_doubts
    cursor = Cursor(local_unit, Scope(function.outer), at)
    try:
        return _parameters(cursor, ExpressionParser(cursor))
    except (SyntaxFault, RecursionError) as fault:
        raise cursor.error(fault) from None


def _parameters(cursor: Cursor, parser: ExpressionParser) -> list[VariableSymbol]:
    parameters = []
    cursor.expect("(")
    while not cursor.accept(")"):
        attributes, qualifiers = read_prefix(cursor, parser)
        type = parser.type()
        if cursor.next.isidentifier():
            qualifiers |= read_prefix(cursor, parser)[1]
        if type.name != "void":
            parameter = read_variable(
                cursor, parser, type, Storage.LOCAL, attributes, qualifiers, is_parameter=True
            )
            parameters.append(parameter)
        if cursor.next != ")":
            cursor.expect(",")
    return parameters
