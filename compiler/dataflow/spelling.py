"""Spells a node of compiled code as an expression, from its form and the names of its operands."""

import re
from collections.abc import Callable
from string import Formatter

from .node import Node, Op

ELSEWHERE = "⋯"
"""This stands for a value that has no name, and is not spelled out."""
_DEEPEST = 12
_LONGEST_INDEX = 60
_OPERATOR = re.compile(r" [-+*/%<>=!&|^?]+ | or ")
_OPENERS = ("(", "[", "{", ", ", " = ", "return ")
_CLOSERS = (")", "]", "}", ",", " = ")


def spell(node: Node, refer: Callable[[Node], str | None], depth: int = 0) -> str:
    """Write a node as an expression, by filling its operands into its form.

    `refer` returns the name of an operand, or None if the operand is to be written out too.
    """
    if node.quote or depth > _DEEPEST:
        return node.quote or ELSEWHERE
    pieces = list(Formatter().parse(node.form))
    text = ""
    for count, (before, field, _, _) in enumerate(pieces, 1):
        text += before
        if field is None:
            continue
        if int(field) >= len(node.operands):  # A what-if has dropped the operand.
            text += ELSEWHERE
            continue
        operand = node.operands[int(field)]
        term = refer(operand) or spell(operand, refer, depth + 1)
        after = pieces[count][0] if count < len(pieces) else ""
        is_first = not text or text.endswith(_OPENERS)
        stands_alone = is_first and (not after or after.startswith(_CLOSERS))
        text += f"({term})" if _OPERATOR.search(term) and not stands_alone else term
    return text


def index_text(handle: Node) -> str:
    """Return a lookup's index as the source has it, or else as it is computed if that is short."""
    if handle.index:
        return handle.index.text
    if not handle.operands:
        return ELSEWHERE if handle.number is None else str(handle.number)
    return "][".join(map(_computed, handle.operands))


def _computed(index: Node) -> str:
    """Spell how an index is computed. If that is long or incomplete, name its instruction."""
    while index.op is Op.MARK and index.operands:
        index = index.operands[0]
    budget = _LONGEST_INDEX  # Shared operands would otherwise make the spelling grow exponentially.

    def refer(node: Node) -> str | None:
        nonlocal budget
        budget -= 1
        is_opaque = not node.form or (node.sources and node.op is Op.JOIN)
        return node.name or (ELSEWHERE if budget < 0 or is_opaque else None)

    text = refer(index) or spell(index, refer)
    is_clear = ELSEWHERE not in text and len(text) <= _LONGEST_INDEX
    return text if is_clear else index.instruction.strip().partition(" ")[0] or ELSEWHERE


def has_several_subscripts(index: str) -> bool:
    """Say whether an index is into an array of arrays. It then has brackets, as in `[1][row]`."""
    return index.startswith("[")


def element_text(array: str, index: str) -> str:
    return array + (index if has_several_subscripts(index) else f"[{index}]")


def escape_braces(text: str) -> str:
    """Escape literal text for a node's `form`, which is a template for `str.format`."""
    return text.replace("{", "{{").replace("}", "}}")
