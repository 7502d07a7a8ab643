"""What to call a handle, a value and a place in the source, in the graph and in sentences."""

import os

from ..dataflow.node import Node, Op
from ..dataflow.spelling import ELSEWHERE, element_text, index_text, spell
from ..model.heap import COUNTER_SUFFIX
from ..model.program import Program
from ..model.span import Span

_LONGEST_QUOTE = 88


def handle_name(program: Program, handle: Node) -> str:
    """Name a handle after its resource, its variable, or else the index that it is taken by."""
    if handle.op is Op.COUNTER and handle.operands and handle.operands[0].op is Op.HANDLE:
        return handle_name(program, handle.operands[0]) + COUNTER_SUFFIX
    declaration = program.declarations[handle.resource or 0]
    if not handle.is_element:
        return declaration.label
    if not declaration.heap:
        return element_text(declaration.label, index_text(handle))
    if handle.name:
        return handle.name
    index = index_text(handle)
    return index if handle.index and handle.number is None else f"{declaration.heap}[{index}]"


def value_name(program: Program, node: Node) -> str:
    """Return a node's name, or else a short expression for it, to use in a sentence."""

    def refer(operand: Node) -> str | None:
        if operand.op in (Op.HANDLE, Op.COUNTER):
            return handle_name(program, operand)
        return None if operand.op is Op.ADDRESS else operand.name or ELSEWHERE

    if node.op in (Op.HANDLE, Op.COUNTER):
        return handle_name(program, node)
    member = node.member.rpartition(".")[2] if node.op is Op.READ and not node.name else ""
    if node.quote and member not in node.quote and node.operands[0].op is Op.HANDLE:
        return handle_name(program, node.operands[0]) + node.member  # The quote is only a macro.
    return node.name or brief(spell(node, refer))


def brief(text: str) -> str:
    """Cut a long quote at a space, and end it with `⋯`."""
    if len(text) <= _LONGEST_QUOTE:
        return text
    return f"{text[:_LONGEST_QUOTE].rpartition(' ')[0] or text[:_LONGEST_QUOTE]} {ELSEWHERE}"


def short_place(span: Span) -> str:
    """Return `line 12`, or `lights.hlsli:12` for a line of a header."""
    return f"{os.path.basename(span.file)}:{span.line}" if span.included_at else f"line {span.line}"
