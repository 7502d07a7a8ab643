"""Finds where the source declares a resource, and what it says there about the binding."""

import re
from typing import NamedTuple

from ....model.span import Span, tidy
from .records import DebugInfo, Position
from .text import CompiledSourceText, GlobalName

_ANNOTATIONS = (
    re.compile(r"\[\[?\s*vk(?:::|_)binding\s*\([^]]*\]\]?"),
    re.compile(
        r"\blayout\s*\((?=[^;{]*?\bbinding\b)(?:[^()]|\([^()]*\))*\)(?:\s*layout\s*\([^()]*\))*"
    ),
    re.compile(r"\bregister\s*\([^()]*\)"),
)
"""The ways to ask for a binding. Where a declaration has several, the first in this list counts."""
_USUAL_WORD = re.compile(
    r"layout|uniform|buffer|readonly|writeonly|coherent|volatile|restrict|(?:high|medium|low)p"
    r"|const|public|internal|extern|[ct]buffer|globallycoherent|register"
)


class Declared(NamedTuple):
    span: Span
    binding_reason: str = ""
    """A sentence on what the source says about the binding, if its text is known."""


def find_declaration(
    debug: DebugInfo, variable: int, name: str, binding: int | None
) -> Declared | None:
    """Find where the source declares a variable, from the debug information.

    `name` may be that of a part of a global, as Slang's `material.albedo` is.
    """
    position = debug.declared_at.get(variable)
    whole = re.split(r"[.\[]", name)[0]
    candidates = [
        (text, declared)
        for text in debug.texts.values()
        if whole and whole in text.text  # Most headers need not be scanned.
        for declared in text.global_names.get(whole, ())
    ]
    if len(candidates) > 1:
        at_position = [pair for pair in candidates if _is_at(*pair, position)]
        candidates = at_position or [pair for pair in candidates if _asks_for(*pair, binding)]
    if len(candidates) != 1:
        span = debug.span(position)
        return Declared(span) if span else None
    text, declared = candidates[0]
    return Declared(text.span(declared.name), _binding_reason(text, declared, whole != name))


def _is_at(text: CompiledSourceText, declared: GlobalName, position: Position | None) -> bool:
    first, last = map(text.line_of, declared.statement)
    return position is not None and position.file == text.name and first <= position.line <= last


def _asks_for(text: CompiledSourceText, declared: GlobalName, binding: int | None) -> bool:
    """Say whether a binding is one of the last two numbers in a declaration's annotation."""
    return str(binding) in re.findall(r"\d+", _annotation(text, declared))[-2:]


def _annotation(text: CompiledSourceText, declared: GlobalName) -> str:
    """Return the text with which a declaration asks for its binding, or an empty string."""
    code = text.code_in(declared.statement)
    return next((tidy(match[0]) for form in _ANNOTATIONS if (match := form.search(code))), "")


def _binding_reason(text: CompiledSourceText, declared: GlobalName, is_part: bool) -> str:
    name, annotation = text.code_in(declared.name), _annotation(text, declared)
    where = f"{text.name}:{text.line_of(declared.statement.start)}"
    code = text.code_in(declared.statement)
    if re.search(r"\bParameterBlock\s*<", code):
        chosen = f"as `{annotation}` asks" if annotation else "which the compiler chose"
        return (
            f"It belongs to the ParameterBlock {name} ({where}). The block has a set of its own,"
            f" {chosen}. Its plain data comes first there, and then its resources in order."
        )
    if annotation and is_part:
        return f"It is a part of {name}, whose parts are numbered from `{annotation}` ({where})."
    if annotation:
        return f"The source asks for its binding with `{annotation}` ({where})."
    if _may_hide_a_macro(code):
        return f"Its declaration ({where}) shows no binding, unless a macro there gives one."
    return f"Its declaration ({where}) names no binding, so the compiler chose one."


def _may_hide_a_macro(code: str) -> bool:
    """Say whether a declaration has extra words, which may be a macro that sets the binding.

    A plain declaration has no words but its qualifiers, its type and its name.
    """
    outside_brackets = re.sub(r"<.*>|\{.*\}|\[.*?\]+|\(.*?\)", " ", code, flags=re.DOTALL)
    words = re.findall(r"\w+", outside_brackets.partition(",")[0])
    return sum(not _USUAL_WORD.fullmatch(word) for word in words) > 2
