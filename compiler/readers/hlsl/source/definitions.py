"""Parses the definition of a macro."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from .lexing import BodyToken, CodeStretch, PreprocessingError, Token, spell

VARIADIC = "__VA_ARGS__"


class PartKind(Enum):
    TOKEN = auto()
    ARGUMENT = auto()
    """A parameter, whose argument is expanded before it is substituted."""
    RAW_ARGUMENT = auto()
    """A parameter beside `##`, whose argument is substituted as it was written."""
    STRING = auto()
    """A parameter after `#`."""
    OPTIONAL = auto()
    """A `__VA_OPT__(...)`."""


class BodyPart(NamedTuple):
    kind: PartKind
    text: str
    """The token, or the parameter's name."""
    follows_space: bool
    is_pasted: bool
    """Whether `##` stands before this part."""
    origin: BodyToken
    optional_parts: Sequence["BodyPart"] = ()


@dataclass(frozen=True)
class Macro:
    """The definition of a macro.

    Two macros are equal if their definitions are spelled alike, wherever those stand.
    """

    name: str
    spelling: str
    parameters: Sequence[str] | None = field(default=None, compare=False)
    """This is None for a macro that is used without parentheses."""
    is_variadic: bool = field(default=False, compare=False)
    body: Sequence[BodyPart] | None = field(default=None, compare=False)
    """This is None for a macro that the preprocessor computes, such as `__LINE__`."""
    tokens: Sequence[Token] = field(default=(), compare=False)
    """All the tokens that follow `#define`."""


def macro_name(operands: CodeStretch, directive: str) -> str:
    """Return the name that `#define`, `#undef`, `#ifdef` and the like must start with."""
    texts = operands.lexed.texts
    if not texts or not texts[0].isidentifier():
        raise PreprocessingError(operands.start, f"#{directive} needs the name of a macro")
    return texts[0]


def parse_definition(operands: CodeStretch) -> Macro:
    """Parse what follows `#define`. Raises `PreprocessingError`."""
    name, tokens = macro_name(operands, "define"), operands.tokens()
    parameters, is_variadic, body_start = None, False, 1
    if tokens[1:] and tokens[1].text == "(" and not tokens[1].follows_space:
        body_start = _after_parentheses(tokens, 1)
        parameters, is_variadic = _parse_parameters(tokens[1:body_start])
    body = _parse_body(tokens, range(body_start, len(tokens)), parameters, is_variadic)
    return Macro(name, spell(tokens), parameters, is_variadic, body, tokens)


def _after_parentheses(tokens: Sequence[Token], opener: int) -> int:
    depth = 0
    for index in range(opener, len(tokens)):
        depth += (tokens[index].text == "(") - (tokens[index].text == ")")
        if depth == 0:
            return index + 1
    raise PreprocessingError(tokens[opener].start, "this '(' is not closed in the definition")


def _parse_parameters(tokens: Sequence[Token]) -> tuple[list[str], bool]:
    """Return the names between the parentheses, and whether the last one is variadic."""
    written = spell(tokens[1:-1])
    is_variadic = written.endswith("...")
    names = [name.strip() for name in written.removesuffix("...").split(",")] if written else []
    if is_variadic and not names[-1]:
        names[-1] = VARIADIC
    if not all(map(str.isidentifier, names)) or len(set(names)) < len(names):
        message = "a macro's parameters must be different names, with commas between them"
        raise PreprocessingError(tokens[0].start, message)
    return names, is_variadic


def _parse_body(
    tokens: Sequence[Token], body: range, parameters: Sequence[str] | None, is_variadic: bool
) -> list[BodyPart]:
    for end in (body[0], body[-1]) if body else ():
        if tokens[end].text == "##":
            raise PreprocessingError(tokens[end].start, "'##' needs a token on each side")
    parts, index = [], body.start
    while index < body.stop:
        token, origin = tokens[index], BodyToken(tokens[0].text, index)
        is_pasted = tokens[index - 1].text == "##"
        index += 1
        following = tokens[index].text if index < body.stop else ""
        kind, text, optional_parts = PartKind.TOKEN, token.text, list[BodyPart]()
        if text == "##":
            continue
        if parameters is not None and text == "#":
            if following not in parameters:
                raise PreprocessingError(token.start, "'#' must be followed by a parameter")
            kind, text, index = PartKind.STRING, following, index + 1
        elif parameters is not None and text in parameters:
            kind = PartKind.RAW_ARGUMENT if is_pasted or following == "##" else PartKind.ARGUMENT
        elif is_variadic and (text, following) == ("__VA_OPT__", "("):
            inside = range(index + 1, _after_parentheses(tokens, index) - 1)
            optional_parts = _parse_body(tokens, inside, parameters, is_variadic=False)
            kind, index = PartKind.OPTIONAL, inside.stop + 1
        parts.append(BodyPart(kind, text, token.follows_space, is_pasted, origin, optional_parts))
    return parts
