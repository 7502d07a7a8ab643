"""An instruction taken apart, and put together again as an expression of HLSL."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..ir.blocks import head
from ..ir.calls import instruction_operands, parse_call, value_of
from ..ir.tokens import blank_comments
from . import words

_ORDERING = re.compile(r" (?:syncscope|monotonic|acquire|release|acq_rel|seq_cst)\b.*")


class Instruction(NamedTuple):
    result: str
    opcode: str
    callee: str
    operands: list[str]
    """Without their types."""


def spell_call(callee: str, given: list[str]) -> str:
    name = words.short_name(callee)
    if given and name in words.SPIRV_OPCODES:
        return spell_operation(words.SPIRV_OPCODES[name], given, "")
    if name in words.SPIRV_COMPARISONS:
        return f" {words.SPIRV_COMPARISONS[name]} ".join(given)
    if name in ("CompositeExtract", "VectorShuffle") and len(set(given)) == 1:
        return f"{given[0]}[⋯]"
    if name == "CompositeConstruct":
        return given[0] if len(set(given)) == 1 else f"{{{', '.join(given)}}}"
    return f"{words.function_word(callee)}({', '.join(given)})"


def spell_operation(opcode: str, given: list[str], text: str) -> str:
    """An instruction that is no call."""
    terms = [f"({own})" if re.search(r" [-+*/%<>=!&|^?]+ ", own) else own for own in given]
    first, last = terms[0], terms[-1]
    if comparison := re.search(r"[if]cmp [a-z ]*?[ous]?(eq|ne|gt|ge|lt|le) ", text):
        return f"{first} {words.COMPARISONS[comparison[1]]} {last}"
    if opcode in words.OPERATORS:
        return f"{first} {words.OPERATORS[opcode]} {last}".replace(" + -", " - ")
    if opcode in words.CASTS:
        return words.CASTS[opcode] + first
    if opcode in words.SILENT or opcode in ("load", "addrspacecast"):
        return given[0]
    match opcode, given:
        case "fneg", _:
            return f"-{first}"
        case "store", [value, target, *_]:
            return f"{target} = {value}"
        case "atomicrmw", [target, value, *_]:
            operation = text.partition("atomicrmw")[2].replace("volatile", "").split()[0]
            word = operation.removeprefix("u").replace("xchg", "exchange").title()
            return f"Interlocked{word}({target}, {value})"
        case "select", [_, _, _]:
            return f"{first} ? {terms[1]} : {last}"
        case "extractelement", [_, index]:
            return first + (words.swizzle(index) or f"[{index}]")
        case "insertelement", ["poison" | "undef", value, _]:
            return value
        case "insertelement", [vector, value, _] if "poison" in vector:
            return vector.replace("poison", value, 1)
        case "insertelement", [vector, value, _]:
            return f"{{{vector.removeprefix('{').removesuffix('}')}, {value}}}"
        case "shufflevector", [vector, "poison" | "undef", mask]:
            return vector if mask == "0" else first + words.swizzle(mask)
        case "shufflevector", [one, other, _]:
            return f"{{{one}, {other}}}"
        case "br" | "switch", [condition, *_]:
            return f"{'if' if opcode == 'br' else opcode} ({condition})"
        case "ret", [value]:
            return "return" if value == "void" else f"return {value}"
        case "phi", _ if " i1 " in text:  # Between conditions, "or" would read as `||`.
            return f"either({', '.join(dict.fromkeys(given))})"
        case "phi", _:
            return " or ".join(dict.fromkeys(terms))
    return f"{opcode}({', '.join(given)})"


@lru_cache(maxsize=8192)
def read_instruction(text: str) -> Instruction:
    line = " ".join(blank_comments(text).split())
    if call := parse_call(line):
        return Instruction(call.result, "call", call.callee, list(map(value_of, call.arguments)))
    result, opcode = head(line)
    body = line.partition(f"{opcode} ")[2] if not result else line.partition(" = ")[2]
    parts = [own for own in instruction_operands(body) if not own.startswith(("!", "align "))]
    if opcode == "phi":
        incoming = (own[own.rfind("[ ") + 1 :].rstrip("] ") for own in parts)
        return Instruction(result, opcode, "", [own.rpartition(",")[0].strip() for own in incoming])
    if opcode in words.CASTS or opcode in words.SILENT or opcode == "addrspacecast":
        parts = [own.partition(" to ")[0] for own in parts]
    if opcode in ("atomicrmw", "cmpxchg"):
        parts = [_ORDERING.sub("", own) for own in parts]
    parts = parts[1:] if opcode in ("load", "getelementptr") else parts
    return Instruction(result, opcode, "", list(map(_value, parts)))


def _value(operand: str) -> str:
    """`value_of`, for an operand that may still have an opcode and flags before its type."""
    if operand.endswith((")", ">")) and (start := re.search(r"<\d+ x |ptr ", operand)):
        return value_of(operand[start.start() :])
    return value_of(operand)
