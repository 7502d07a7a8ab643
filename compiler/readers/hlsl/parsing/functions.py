"""Parses the declaration of a function. Its parameters and its body are left until needed."""

from collections.abc import Sequence
from functools import partial

from ..source.tokens import END
from .annotations import read_prefix, read_suffix
from .cursor import Cursor, SyntaxFault
from .expressions import ExpressionParser
from .scopes import Scope
from .symbols import Attributes, Function, Storage, Symbol, VariableSymbol
from .templates import TemplateHead, read_type_under
from .types import DependentValue, HlslType, Struct, TemplateArgument, TemplateArguments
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
    owner, name = _qualified_name(cursor, parser, template)
    if owner:
        struct = owner.struct if isinstance(owner, HlslType) else None
        home = cursor.scope_to_add_to(owner) or home
    if name == "operator" and cursor.next == "(" and cursor.ahead(1) == ")":
        name += cursor.take() + cursor.take()
    specializes: TemplateArguments | None = None
    if cursor.next == "<" and not name.startswith("operator") and not template.parameters:
        specializes = parser.type_arguments()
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
    if isinstance(owner, HlslType) and owner.arguments:
        _join_template(function, owner)
    if struct and "static" not in qualifiers:
        function.this = VariableSymbol("this", struct.type, Storage.LOCAL, at)
        function.outer.names["this"] = function.this
    function.read_parameters = partial(_parse_parameters, cursor.unit, function, cursor.at)
    cursor.skip_brackets()
    function.returns = parser.with_lengths(function.returns)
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


def _qualified_name(
    cursor: Cursor, parser: ExpressionParser, template: TemplateHead
) -> tuple[Symbol | None, str]:
    """Read a name such as `n::Table<T>::Load`. Return what qualifies it, and its last part."""
    start, path = cursor.at, cursor.path()
    if cursor.next == "<" and isinstance(cursor.scope.find(path), HlslType):
        cursor.at = start
        instance = read_type_under(template, cursor, parser)
        cursor.expect("::")
        return _declared_type(instance), cursor.identifier()
    return cursor.scope.find(path[:-1]) if path[1:] else None, path[-1]


def _declared_type(type: HlslType) -> Symbol | None:
    """Return the struct that a name such as `Outer<T>::Inner` stands for in the template itself."""
    outer = type.owner and _declared_type(type.owner)
    return outer.member(type.name)[0] if isinstance(outer, HlslType) else type


def _join_template(method: Function, owner: HlslType) -> None:
    """Fit a method that is defined outside its struct template into that template.

    The definition declares the struct's parameters again, perhaps by other names. Each of those is
    made to stand for the struct's own parameter, and is no parameter of the method.
    """
    declared, renamed = owner.scope.names if owner.scope else {}, dict[str, Symbol]()
    for name, argument in owner.bindings.items():
        if name in declared and (written := _parameter_name(argument)):
            renamed[written] = declared[name]
    method.outer.names |= renamed
    method.template_parameters = [
        name for name in method.template_parameters if name not in renamed
    ]
    types = {name: symbol for name, symbol in renamed.items() if isinstance(symbol, HlslType)}
    method.returns = method.returns.bound(types)
    if owner.is_concrete:
        method.instance = owner


def _parameter_name(argument: TemplateArgument) -> str:
    """Return the name of the template's parameter that an argument is, if it is nothing else."""
    if isinstance(argument, HlslType):
        return argument.name if argument.is_parameter else ""
    return argument.parameter if isinstance(argument, DependentValue) else ""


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
