"""Parses the head of a template, such as `template <typename T, uint N = 2>`."""

from typing import NamedTuple

from .cursor import Cursor
from .expressions import ExpressionParser
from .scopes import Scope
from .symbols import Storage, Symbol, VariableSymbol
from .types import Bindings, HlslType, TemplateArgument


class TemplateHead(NamedTuple):
    parameters: dict[str, Symbol]
    defaults: Bindings


NO_TEMPLATE = TemplateHead({}, {})


def read_template_head(cursor: Cursor, parser: ExpressionParser) -> TemplateHead:
    """Read what follows the word `template`.

    A method template of a struct template has two heads outside its struct. They are read as one.
    """
    scope, defaults = Scope(cursor.scope), dict[str, TemplateArgument]()
    with cursor.inside(scope):
        _read_parameters(cursor, parser, defaults)
        while cursor.accept("template"):
            _read_parameters(cursor, parser, defaults)
    return TemplateHead(scope.names, defaults)


def read_type_under(template: TemplateHead, cursor: Cursor, parser: ExpressionParser) -> HlslType:
    """Read a type that may name the parameters of a template."""
    parameters = Scope(cursor.scope)
    parameters.names |= template.parameters
    with cursor.inside(parameters):
        return parser.type()


def _read_parameters(
    cursor: Cursor, parser: ExpressionParser, defaults: dict[str, TemplateArgument]
) -> None:
    """Read one `<...>`. Declare its parameters in the cursor's scope, and add to `defaults`."""
    names = cursor.scope.names
    cursor.expect("<")
    while not cursor.accept(">"):
        parameter = _read_parameter(cursor, f"unnamed {len(names)}")
        if cursor.accept("="):
            defaults[parameter.name] = parser.template_argument()
        names[parameter.name] = parameter
        if cursor.next != ">":
            cursor.expect(",")


def _read_parameter(cursor: Cursor, name_if_unnamed: str) -> HlslType | VariableSymbol:
    words = _skip_until(cursor, ",", ">", "=")
    is_named = len(words) > 1 and words[-1].isidentifier() and words[-2] != "::"
    name = words[-1] if is_named else name_if_unnamed
    kind = words[-2:-1] if is_named else words
    if kind in (["typename"], ["class"]):
        return HlslType(name, is_parameter=True)
    type = cursor.scope.find(kind) if kind else None
    type = type if isinstance(type, HlslType) else HlslType("".join(kind))
    parameter = VariableSymbol(name, type, Storage.LOCAL, cursor.at - 1)
    parameter.is_dependent = True
    return parameter


def _skip_until(cursor: Cursor, *stops: str) -> list[str]:
    """Pass the tokens before a stop that is outside all brackets, and return those tokens."""
    first, depth = cursor.at, 0
    while depth or cursor.next not in stops:
        if cursor.next == "(":
            cursor.skip_brackets()
        else:
            depth += {"<": 1, ">": -1}.get(cursor.take(), 0)
    return cursor.tokens.texts[first : cursor.at]
