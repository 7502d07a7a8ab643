"""Spells an instruction of LLVM IR as an expression of HLSL, with a slot for each operand."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ...dataflow.accesses import ACTIONS
from ...dataflow.node import Op
from ...dataflow.spelling import ELSEWHERE, escape_braces
from ...ir.analysis.dxil_operations import operation_of
from ...ir.blocks import head
from ...ir.calls import instruction_operands, parse_call, value_of
from ...ir.tokens import blank_comments, references
from . import words

_ORDERING = re.compile(r" (?:syncscope|monotonic|acquire|release|acq_rel|seq_cst)\b.*")
_CONSTANT_OFFSET = re.compile(r"\(i8, .*, i\d+ (\d{1,10})\)$")
_BY_BYTES = re.compile(r"getelementptr[a-z ]* i8,")
_COMPARISON = re.compile(r"[if]cmp [a-z ]*?[ous]?(eq|ne|gt|ge|lt|le) ")
_LONGEST_CONSTANT = 200


class _Parts(NamedTuple):
    opcode: str
    callee: str
    values: list[str]
    """The operands, without their types."""


def form_of(text: str, op: Op, name: str, slot_of: Callable[[str], int | None]) -> str:
    """Return an instruction's form: a `str.format` template that writes it as an expression.

    `slot_of` gives the position of a local value among the node's operands.
    """
    opcode, callee, values = _parts(text)
    terms = [_term(value, slot_of) for value in values]
    if operation := operation_of(callee):
        return _dxil_operation(operation, op, name, terms[1:])
    if callee:
        return _call(callee, op, name, values, terms)
    if opcode == "getelementptr" and terms:
        return _member(text, name, terms)
    return _operation(opcode, terms, text) if terms else opcode


def _term(value: str, slot_of: Callable[[str], int | None]) -> str:
    """Spell one operand: a local value as its slot, and a global or a constant as itself."""
    if value.startswith("%"):
        slot = slot_of(value)
        return ELSEWHERE if slot is None else f"{{{slot}}}"
    if value.startswith("@"):
        name = words.demangled(value)
        return f"variable{name}" if name.isdigit() else escape_braces(name)
    if "@" in value and (variables := references(value)):
        offset = _CONSTANT_OFFSET.search(value)
        place = f"byte {offset[1]}" if offset else ELSEWHERE
        return escape_braces(f"{words.demangled(variables[-1])}[{place}]")
    return escape_braces(words.constant(value)) if len(value) < _LONGEST_CONSTANT else ELSEWHERE


def _subscripts(indices: list[str]) -> str:
    return "".join(f"[{index}]" for index in indices)


def _member(text: str, name: str, terms: list[str]) -> str:
    """Spell a `getelementptr` as a member access if it has a name, or else as subscripts."""
    base, *indices = terms
    if name:
        return f"{base}.{escape_braces(name.rpartition('.')[2])}"
    if _BY_BYTES.search(text):
        return f"{base}[byte {', '.join(indices)}]"
    return base + _subscripts(indices[1:] if indices[:1] == ["0"] else indices)


def _call(callee: str, op: Op, name: str, values: list[str], terms: list[str]) -> str:
    """Spell a call as a system value, a subscript, a method of a resource or a function."""
    intrinsic = words.short_name(callee)
    if intrinsic in words.SYSTEM_VALUES:
        return words.SYSTEM_VALUES[intrinsic] + "".join(map(words.swizzle, terms))
    if intrinsic == "load.input":
        return escape_braces(name) or "input"
    if terms and intrinsic == "store.output":
        return f"output = {terms[-1]}"
    if terms and op is Op.ADDRESS:
        return terms[0] + _subscripts(terms[1:])
    if terms and op is Op.COUNT:
        return _counter_update(terms)
    if terms and ".resource." in callee and op not in (Op.MARK, Op.JOIN):
        has_zero_offset = values[-1] == "zeroinitializer" and len(terms) > 3
        arguments = terms[1 : -1 if has_zero_offset else None]
        return f"{terms[0]}.{words.method_word(callee)}({', '.join(arguments)})"
    return f"{escape_braces(words.function_word(callee))}({', '.join(terms)})"


def _dxil_operation(operation: str, op: Op, name: str, terms: list[str]) -> str:
    """Write a `dx.op` call as an expression that resembles HLSL.

    `terms` are the operands after the opcode. DXIL passes `undef` for those it does not need.
    """
    terms = [term for term in terms if term != "undef"]
    if operation in words.SYSTEM_VALUES:
        return words.SYSTEM_VALUES[operation] + "".join(map(words.swizzle, terms))
    if operation == "loadInput":
        return escape_braces(name) or "input"
    if terms and op is Op.ADDRESS:
        return terms[0]
    if terms and op is Op.OUTPUT:
        return f"output = {terms[-1]}"
    if terms and op is Op.COUNT:
        return _counter_update(terms)
    if terms and operation.startswith("cbufferLoad"):
        return terms[0] + _subscripts(terms[1:2])
    if terms and op in ACTIONS and op is not Op.EFFECT:
        return f"{terms[0]}.{escape_braces(operation)}({', '.join(terms[1:])})"
    return f"{escape_braces(operation)}({', '.join(terms)})"


def _counter_update(terms: list[str]) -> str:
    method = "DecrementCounter" if terms[-1].startswith("-") else "IncrementCounter"
    return f"{terms[0]}.{method}()"


def _operation(opcode: str, terms: list[str], text: str) -> str:
    """Spell an instruction that is not a call."""
    first, last = terms[0], terms[-1]
    if comparison := _COMPARISON.search(text):
        return f"{first} {words.COMPARISONS[comparison[1]]} {last}"
    if opcode in words.OPERATORS:
        return f"{first} {words.OPERATORS[opcode]} {last}".replace(" + -", " - ")
    if opcode in words.CASTS:
        return words.CASTS[opcode] + first
    if opcode in words.SILENT or opcode in ("load", "addrspacecast"):
        return first
    match opcode, terms:
        case "fneg", _:
            return f"-{first}"
        case "store", [value, target, *_]:
            return f"{target} = {value}"
        case "atomicrmw", [target, value, *_]:
            operation = text.partition("atomicrmw")[2].replace("volatile", "").split()[0]
            word = operation.removeprefix("u").replace("xchg", "exchange").title()
            return f"Interlocked{escape_braces(word)}({target}, {value})"
        case "select", [condition, if_true, if_false]:
            return f"{condition} ? {if_true} : {if_false}"
        case "extractelement", [vector, index]:
            return vector + (words.swizzle(index) or f"[{index}]")
        case "extractvalue", [row, index] if "%dx.types." in text and words.swizzle(index):
            return row + words.swizzle(index)
        case "insertelement", ["poison" | "undef", value, _]:
            return value
        case "insertelement", [vector, value, _] if "poison" in vector:
            return vector.replace("poison", value, 1)
        case "insertelement", [vector, value, _]:
            return f"{{{{{vector}, {value}}}}}"
        case "shufflevector", [vector, "poison" | "undef", mask]:
            return vector if mask == "0" else vector + words.swizzle(mask)
        case "shufflevector", [left, right, _]:
            return f"{{{{{left}, {right}}}}}"
        case "br" | "switch", [condition, *_]:
            return f"{'if' if opcode == 'br' else opcode} ({condition})"
        case "ret", [value]:
            return "return" if value == "void" else f"return {value}"
        case "phi", _ if " i1 " in text:  # Between conditions, "or" would read as `||`.
            return f"either({', '.join(dict.fromkeys(terms))})"
        case "phi", _:
            return " or ".join(dict.fromkeys(terms))
    return f"{escape_braces(opcode)}({', '.join(terms)})"


def _parts(text: str) -> _Parts:
    """Split an instruction into its opcode, its callee and the values of its operands."""
    line = " ".join(blank_comments(text).split())
    if call := parse_call(line):
        return _Parts("call", call.callee, list(map(value_of, call.arguments)))
    result, opcode = head(line)
    body = line.partition(" = ")[2] if result else line.partition(f"{opcode} ")[2]
    operands = [part for part in instruction_operands(body) if not part.startswith(("!", "align "))]
    if opcode == "phi":
        incoming = (pair[pair.rfind("[ ") + 1 :].rstrip("] ") for pair in operands)
        return _Parts(opcode, "", [pair.rpartition(",")[0].strip() for pair in incoming])
    if opcode in words.CASTS or opcode in words.SILENT or opcode == "addrspacecast":
        operands = [operand.partition(" to ")[0] for operand in operands]
    if opcode in ("atomicrmw", "cmpxchg"):
        operands = [_ORDERING.sub("", operand) for operand in operands]
    if opcode in ("load", "getelementptr"):  # These name a type before their first operand.
        operands = operands[1:]
    return _Parts(opcode, "", list(map(_value, operands)))


def _value(operand: str) -> str:
    """Return the value of an operand that may still have an opcode and flags before its type."""
    if operand.endswith((")", ">")) and (start := re.search(r"<\d+ x |ptr ", operand)):
        return value_of(operand[start.start() :])
    return value_of(operand)
