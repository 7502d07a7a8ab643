"""Finds a resource's declaration as it was written, and rewrites its annotations."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...model.hlsl import Variable
from ...readers.hlsl.source.tokens import Tokens
from .written import Edit, Token, Unpatchable, WrittenFile, edited

REGISTER = "register"
"""The one annotation that is not an attribute, as `binding` and `counter_binding` are."""
_BOUNDARIES = (";", "{", "}")


class Declarator(NamedTuple):
    name: Token
    comma: Token | None
    """The one before it."""
    end: int
    """Of its name and its lengths."""
    registers: tuple[tuple[int, int], ...]
    """Where the arguments of each `register` start and end."""


class Statement(NamedTuple):
    """Such as `[[vk::binding(0)]] Texture2D a, b;`, whose prefix is all before the `a`."""

    start: int
    attributes: tuple[tuple[str, int, int], ...]
    """Those of Vulkan, each with where its arguments start and end."""
    declarators: tuple[Declarator, ...]


def find_declaration(
    file: WrittenFile, parsed: Tokens, at: int, variable: Variable, annotation: str
) -> tuple[Statement, Declarator]:
    """`at` is the parser's token for the name. Raises `Unpatchable`."""
    what = f"the declaration of {variable.name}"
    name, first = file.find(at, what), at
    while first and parsed.texts[first - 1] not in _BOUNDARIES:
        first -= 1
    if parsed.span(first).file != variable.span.file:
        raise Unpatchable(f"{what} starts in another file")
    start, line = name, parsed.span(first).line
    while start and file.text_at(start - 1) not in _BOUNDARIES:
        if file.tokens[start - 1].line < line:
            break
        start -= 1
    names = _names(file, start)
    # A macro before it on the line may end a statement with no `;` to be seen.
    follows_one = first > 0 and parsed.are_on_one_line(first - 1, first)
    is_seen = start > 0 and file.tokens[start - 1].line == line
    if name not in names or names[0] == start or (follows_one and not is_seen):
        raise file.by_macro(at, what)
    declarators = tuple(_declarator(file, own, own != names[0]) for own in names)
    statement = Statement(
        file.tokens[start].start, tuple(_attributes(file, start, names[0])), declarators
    )
    declarator, written = declarators[names.index(name)], variable.annotations
    present = {own for own, *_ in statement.attributes}
    is_hidden = {
        REGISTER: (written.register, written.space) != (None, None) and not declarator.registers,
        "binding": written.vk_binding is not None and "binding" not in present,
        "counter_binding": written.counter_binding is not None and annotation not in present,
    }
    if is_hidden[annotation]:
        raise file.by_macro(at, f"the {annotation.replace('_', ' ')} of {variable.name}")
    if annotation == REGISTER and len(declarator.registers) > 1:
        raise Unpatchable(f"{variable.name} has several registers, for different profiles")
    if len(names) > 1 and "#" in file.text[statement.start : declarators[-1].end]:
        raise Unpatchable(f"{what} is shared with others, and has a directive in it")
    return statement, declarator


def _outermost(file: WrittenFile, start: int) -> Iterator[int]:
    """A statement's tokens outside all brackets, the opening ones included, and the last."""
    at, angles = start, 0
    while (text := file.text_at(at)) and text not in _BOUNDARIES:
        angles += (text == "<") - (text == ">")
        if angles == 0:
            yield at
        at = (file.closer(at) or len(file.tokens)) + 1 if text in ("(", "[") else at + 1
    yield at


def _names(file: WrittenFile, start: int) -> list[int]:
    """Of the declarators. The first stands after a type; one of a macro's arguments is none."""
    outermost = list(_outermost(file, start))
    commas = [at for at in outermost if file.text_at(at) == ","]
    words: list[int] = []
    for at in outermost:
        text = file.text_at(at)
        is_length = text == "[" and file.text_at(at + 1) != "[" and len(words) > 1
        if text in (":", ",", "=") or is_length:
            break
        if text.isidentifier() and file.text_at(at + 1) != "(":
            words.append(at)
    return [*words[-1:], *(at + 1 for at in commas)] if words else []


def _declarator(file: WrittenFile, name: int, has_comma: bool) -> Declarator:
    last = name
    while file.text_at(last + 1) == "[" and (closer := file.closer(last + 1)):
        last = closer
    registers = []
    for at in _outermost(file, last + 1):
        if file.text_at(at) == ",":
            break
        if file.text_at(at).lower() == REGISTER and (arguments := _arguments(file, at + 1)):
            registers.append(arguments)
    comma = file.tokens[name - 1] if has_comma else None
    return Declarator(file.tokens[name], comma, file.tokens[last].end, tuple(registers))


def _attributes(file: WrittenFile, start: int, stop: int) -> Iterator[tuple[str, int, int]]:
    for at in range(start, stop):
        is_vulkans = (file.text_at(at - 2), file.text_at(at - 1)) == ("vk", "::")
        if is_vulkans and (arguments := _arguments(file, at + 1)):
            yield file.text_at(at), *arguments


def _arguments(file: WrittenFile, opener: int) -> tuple[int, int] | None:
    closer = file.closer(opener) if file.text_at(opener) == "(" else None
    return (file.tokens[opener].end, file.tokens[closer].start) if closer else None


def rewrite(
    text: str, statement: Statement, wanted: Mapping[Declarator, Mapping[str, str]]
) -> Iterator[Edit]:
    """An attribute holds for every declarator of a statement, so to give one, it is split."""
    splits = any(own != REGISTER for annotations in wanted.values() for own in annotations)
    for declarator in statement.declarators:
        annotations, name = wanted.get(declarator, {}), declarator.name
        if arguments := annotations.get(REGISTER):
            added = Edit(declarator.end, declarator.end, f" : register({arguments})")
            yield Edit(*declarator.registers[0], arguments) if declarator.registers else added
        edits = list(_attribute_edits(statement, annotations))
        if declarator.comma is None:
            yield from edits
        elif splits:
            stop = statement.declarators[0].name.start
            prefix = edited(text[:stop], edits)[statement.start :]
            gap = " " if declarator.comma.end == name.start else ""
            yield Edit(declarator.comma.start, declarator.comma.end, ";")
            yield Edit(name.start, name.start, gap + prefix)


def _attribute_edits(statement: Statement, annotations: Mapping[str, str]) -> Iterator[Edit]:
    for attribute, arguments in annotations.items():
        present = [span for own, *span in statement.attributes if own == attribute]
        yield from (Edit(start, end, arguments) for start, end in present)
        if attribute != REGISTER and not present:
            yield Edit(statement.start, statement.start, f"[[vk::{attribute}({arguments})]] ")
