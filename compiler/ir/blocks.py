"""Numbers a function's unnamed basic blocks, and finds the blocks that can be reached."""

import re
from collections.abc import Iterator

from .calls import parse_call
from .module import IrFunction, Module
from .tokens import NAME, OPCODE, blank_comments, references
from .types import Malformed, first_type

_HEAD = re.compile(rf"\s*+(?:(%{NAME})\s*=\s*)?(?:(?:tail|musttail|notail)\s+)?{OPCODE}")
_TERMINATORS = frozenset(
    {"ret", "br", "switch", "unreachable", "indirectbr", "invoke", "callbr", "resume"}
)
_ENDS_BLOCK = re.compile(rf"\n[ \t]*+(?:{'|'.join(_TERMINATORS)})\b")


def head(text: str) -> tuple[str, str]:
    """Return an instruction's result as written, and its opcode. Either may be empty."""
    match = _HEAD.match(blank_comments(text))
    assert match, "every part of the pattern is optional"
    return match[1] or "", match[2] or ""


def number_unnamed(module: Module, function: IrFunction) -> None:
    """Give blocks without a label, and results without a name, the numbers that LLVM would."""
    labels = {id: name for name, id in function.labels.items()}
    number = sum(module.parameters[~id].name[1:].isdigit() for id in function.parameters)
    for id, starts_block in _walk(module, function):
        name = labels.get(id) or head(module.code[id])[0]
        if starts_block and id not in labels:
            function.labels.setdefault(f"%{number}", id)
            number += 1
        if not name and _has_result(module.code[id]):
            name = f"%{number}"
            function.values.setdefault(name, id)
        if re.fullmatch(r"%[0-9]{1,10}", name):
            number = int(name[1:]) + 1


def unreachable(module: Module, function: IrFunction) -> set[int]:
    """Return the statements of the blocks that no path from the entry block reaches."""
    # Most functions are one block, and this finds that out without walking them.
    if len(function.labels) <= 1 and len(_ENDS_BLOCK.findall(function.text)) <= 1:
        last = next((id for id in reversed(function.body) if head(module.code[id])[1]), None)
        if last is None or (_ends_block(module, last) and not _ends_block(module, function.id + 1)):
            return set()
    blocks: dict[int, list[int]] = {}
    for id, starts_block in _walk(module, function):
        if starts_block:
            block = blocks[id] = []
        block.append(id)
    pending = list(blocks)[:1]
    while pending:
        if reached := blocks.pop(pending.pop(), None):
            targets = references(module.code[reached[-1]])
            pending += [function.labels[name] for name in targets if name in function.labels]
    return {id for block in blocks.values() for id in block}


def _ends_block(module: Module, id: int) -> bool:
    return head(module.code[id])[1] in _TERMINATORS


def _walk(module: Module, function: IrFunction) -> Iterator[tuple[int, bool]]:
    """Yield the labels and instructions of a function, each with whether it starts a block."""
    labels = set(function.labels.values())
    follows_terminator = True
    for id in function.body:
        opcode = module.opcodes[id]
        if opcode or id in labels:
            yield id, follows_terminator or id in labels
            follows_terminator = opcode in _TERMINATORS


def _has_result(text: str) -> bool:
    opcode = head(text)[1]
    if opcode != "call":
        return opcode not in (*_TERMINATORS, "store", "fence", "") and opcode[0] != "#"
    try:
        call = parse_call(text)
        return call is not None and first_type(call.returns).text != "void"
    except Malformed:
        return False
