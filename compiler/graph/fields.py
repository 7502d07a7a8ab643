"""Which field of which HLSL struct a load or store goes to, where clang leaves only an offset."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..ir.datalayout import DataLayout
from ..ir.module import Module
from ..ir.tokens import references
from ..ir.types import Malformed, Type, first_type
from ..lowering.code import Code
from .parts import operands_of

CONSTANT_OFFSET = re.compile(r"\(i8, .*, i\d+ (\d{1,10})\)$")
_OFFSET = re.compile(r"getelementptr[a-z ]* i8, ptr [^%@]*([%@][-\w$.]+), i\d+ (\d{1,10})\b")
_ACCESS = re.compile(r"^.*?\b(?:load|store) ")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_STRUCT = re.compile(r"\bstruct\s+(\w+)\s*\{([^{}]*)\}")
_ORNAMENT = re.compile(r"\[[^\[\]]*\]|<[^<>]*>|:\s*\w+(?:\([^()]*\))?")
_LAST_WORD = re.compile(r"(\w+)\W*$")


class Field(NamedTuple):
    pointer: str
    """To the whole struct, as the IR names it."""
    path: str


def field_of(code: Code, hlsl: str, access: int, pointer: str, text: str) -> Field | None:
    """`pointer` is the operand of the load or store whose statement is `text`."""
    module, offset = code.shader.module, 0
    if constant := CONSTANT_OFFSET.search(pointer):
        pointer, offset = (references(pointer) or [""])[-1], int(constant[1])
    root = module.resolve(pointer, access)
    if root is not None and root >= 0 and (step := _OFFSET.search(module.code[root])):
        pointer, offset = step[1], int(step[2])
        root = module.resolve(pointer, access)
    if root is None or root < 0:
        return None
    try:
        whole = _pointee(code, root)
        has_parts = whole is not None and (whole.is_struct or bool(whole.items))
        accessed = first_type(_ACCESS.sub("", text, 1)) if has_parts else None
    except Malformed:
        return None
    if whole and accessed:
        path = _path(module, hlsl, whole, offset, accessed)
    else:
        path = "" if whole and not offset else None
    is_base = "getbasepointer" in code.shader.flow.callees.get(root, "")
    if path is None and is_base and not offset:
        path = "[byte 0]"
    return Field(pointer, path) if path else None


def _pointee(code: Code, pointer: int) -> Type | None:
    flow = code.shader.flow
    if pointer not in flow.opcodes:
        return first_type(code.shader.module.code[pointer].partition(" global ")[2])
    if pointer in flow.callees and flow.gives_pointer(pointer):
        for handle in flow.nearest_origins(next(operands_of(code, pointer), None)):
            for element in handle.ir_type.items[:1]:
                return element.items[0] if element.text.startswith("[0 x") else element
    return None


def _path(module: Module, hlsl: str, whole: Type, offset: int, accessed: Type) -> str | None:
    """Such as `.lights[2].color.y`. None where the source does not tell."""
    layout, path = _layout(module), ""
    try:
        size = layout.measure(accessed)[0]
        while offset or layout.measure(whole)[0] > size:
            step, whole, start = _part_at(module, hlsl, whole, offset)
            if offset - start + size > layout.measure(whole)[0]:
                return None if offset else path
            path, offset = path + step, offset - start
    except (Malformed, LookupError, ZeroDivisionError):
        return None
    return path


def _part_at(module: Module, hlsl: str, whole: Type, offset: int) -> tuple[str, Type, int]:
    """How HLSL picks the part that holds an offset, its type, and where it starts."""
    layout = _layout(module)
    if whole.kind in ("array", "vector"):
        stride = layout.measure(whole.items[0])[0]
        index = offset // stride
        step = f"[{index}]" if whole.kind == "array" else "." + "xyzw"[index]
        return step, whole.items[0], index * stride
    members = layout.members(module.struct(whole))
    names = _structs(hlsl)[whole.name.removeprefix("struct.")]
    if len(names) == len(members):
        for name, (type, start) in zip(names, members, strict=True):
            if start <= offset < start + layout.measure(type)[0]:
                return f".{name}", type, start
    raise LookupError(offset)


_layout = lru_cache(maxsize=16)(DataLayout)


@lru_cache(maxsize=16)
def _structs(hlsl: str) -> dict[str, list[str]]:
    """The names of each struct's fields."""
    return {
        name: [
            last[1]
            for declarator in re.split("[;,]", _ORNAMENT.sub(" ", body))
            if (last := _LAST_WORD.search(declarator))
        ]
        for name, body in _STRUCT.findall(_COMMENT.sub(" ", hlsl))
    }
