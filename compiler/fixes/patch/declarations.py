"""Finds the bytes of a resource's declaration, and rewrites the declaration's annotations."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...readers.hlsl.parsing.symbols import VariableSymbol
from ...readers.hlsl.source.tokens import Tokens
from .edits import ByteEdit, ByteRange, FileBytes, Unpatchable, apply_edits

REGISTER = "register"
"""This annotation follows the name. The others, such as `binding`, are attributes in `vk::`."""


class Declarator(NamedTuple):
    """The bytes of one name in a declaration, such as `b[2] : register(t1)`."""

    start: int
    end: int
    """The end of the name and its array lengths, where a register can be added."""
    comma: ByteRange | None
    """The comma before the name, unless the name is the statement's first."""
    register: ByteRange | None
    """What stands between the parentheses of `register(...)`."""


class WrittenDeclaration(NamedTuple):
    """The bytes of a statement such as `[[vk::binding(0)]] Texture2D a, b;`."""

    start: int
    attributes: tuple[tuple[str, ByteRange], ...]
    """The name of each attribute, with what stands between its parentheses."""
    declarators: tuple[Declarator, ...]


def written_by_macro(tokens: Tokens, at: int, what: str) -> Unpatchable:
    span = tokens.span(at)
    return Unpatchable(f"a macro writes {what} at {span.file}:{span.line}")


def find_declaration(
    file: FileBytes, tokens: Tokens, symbol: VariableSymbol, annotation: str
) -> tuple[WrittenDeclaration, Declarator]:
    """Return the bytes that declare a global, in which an annotation is to be written.

    `file` is the file that has the global's name. Raises `Unpatchable`.
    """
    _require_editable(tokens, symbol, annotation)
    assert symbol.statement, "the parser keeps the statement of each resource"
    first, variables = symbol.statement

    def token_bytes(at: int) -> ByteRange:
        return file.range_of(tokens.span(at))

    def arguments(opener: int) -> ByteRange:
        return ByteRange(token_bytes(opener).end, token_bytes(tokens.closer(opener)).start)

    def declarator(variable: VariableSymbol) -> Declarator:
        openers = [register.opener for register in variable.registers]
        return Declarator(
            token_bytes(variable.at).start,
            file.range_of(tokens.span(variable.at, variable.declarator_last)).end,
            None if variable is variables[0] else token_bytes(variable.at - 1),
            next((arguments(opener) for opener in openers if _is_written(tokens, opener)), None),
        )

    attributes = tuple(
        (name, arguments(opener))
        for name, opener in symbol.attributes.openers
        if _is_written(tokens, opener)
    )
    declarators = tuple(map(declarator, variables))
    declaration = WrittenDeclaration(token_bytes(first).start, attributes, declarators)
    return declaration, declarators[variables.index(symbol)]


def _is_written(tokens: Tokens, opener: int) -> bool:
    """Say whether the user wrote a pair of parentheses outside any macro."""
    return tokens.is_outside_macros(opener) and tokens.is_outside_macros(tokens.closer(opener))


def _require_editable(tokens: Tokens, symbol: VariableSymbol, annotation: str) -> None:
    """Raise `Unpatchable` unless the annotation can be written into the declaration's own text."""
    assert symbol.statement, "the parser keeps the statement of each resource"
    (first, variables), what = symbol.statement, f"the declaration of {symbol.name}"
    last = max(
        [variables[-1].declarator_last, *(register.opener for register in variables[-1].registers)]
    )
    if len({tokens.span(at).file for at in range(first, tokens.closer(last) + 1)}) > 1:
        raise Unpatchable(f"{what} is spread over two files")
    names = [variable.at for variable in variables]
    commas = [name - 1 for name in names[1:]]
    if not tokens.starts_its_span(first) or not all(map(tokens.is_outside_macros, names + commas)):
        raise written_by_macro(tokens, symbol.at, what)
    if annotation == REGISTER:
        openers = [register.opener for register in symbol.registers]
    else:
        openers = [at for name, at in symbol.attributes.openers if name == f"vk::{annotation}"]
    if not all(_is_written(tokens, opener) for opener in openers):
        what = f"the {annotation.replace('_', ' ')} of {symbol.name}"
        raise written_by_macro(tokens, symbol.at, what)
    if annotation == REGISTER and len(openers) > 1:
        raise Unpatchable(f"{symbol.name} has several registers, for different profiles")
    if annotation != REGISTER and commas and "#" in tokens.span(first, names[-1]).quote:
        raise Unpatchable(f"{what} is shared with others, and has a directive in it")


def rewrite_declaration(
    data: bytes, declaration: WrittenDeclaration, wanted: Mapping[Declarator, Mapping[str, bytes]]
) -> Iterator[ByteEdit]:
    """Yield the edits that give each declarator the wanted arguments for its annotations.

    An attribute holds for all the names in a statement, so a statement with several names is
    split into one statement for each name before an attribute is written.
    """
    is_split = any(name != REGISTER for annotations in wanted.values() for name in annotations)
    for declarator in declaration.declarators:
        annotations = wanted.get(declarator, {})
        if (arguments := annotations.get(REGISTER)) and declarator.register:
            yield ByteEdit(*declarator.register, arguments)
        elif arguments:
            yield ByteEdit(declarator.end, declarator.end, b" : register(%s)" % arguments)
        attribute_edits = _attribute_edits(declaration, annotations)
        if declarator.comma is None:
            yield from attribute_edits
        elif is_split:
            before_names = data[: declaration.declarators[0].start]
            attributes_and_type = apply_edits(before_names, attribute_edits)[declaration.start :]
            gap = b" " if declarator.comma.end == declarator.start else b""
            yield ByteEdit(*declarator.comma, b";")
            yield ByteEdit(declarator.start, declarator.start, gap + attributes_and_type)


def _attribute_edits(
    declaration: WrittenDeclaration, annotations: Mapping[str, bytes]
) -> Iterator[ByteEdit]:
    for annotation, arguments in annotations.items():
        if annotation == REGISTER:
            continue
        present = [inside for name, inside in declaration.attributes if name == f"vk::{annotation}"]
        yield from (ByteEdit(*inside, arguments) for inside in present)
        if not present:
            attribute = b"[[vk::%s(%s)]] " % (annotation.encode(), arguments)
            yield ByteEdit(declaration.start, declaration.start, attribute)
