"""Which field of which HLSL struct a load or store goes to, where clang leaves only an offset."""

import re
from functools import lru_cache

from ..ir.datalayout import DataLayout
from ..ir.module import Module
from ..ir.types import Malformed, Type

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_STRUCT = re.compile(r"\bstruct\s+(\w+)\s*\{([^{}]*)\}")
_ORNAMENT = re.compile(r"\[[^\[\]]*\]|<[^<>]*>|:\s*\w+(?:\([^()]*\))?|\[\s*\]")
_LAST_WORD = re.compile(r"(\w+)\W*$")


def field_path(module: Module, hlsl: str, whole: Type, offset: int, accessed: Type) -> str | None:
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
    struct, fields, end = module.struct(whole), [], 0
    for item in struct.items:
        size, align = layout.measure(item)
        start = end if struct.kind == "packed" else -(-end // align) * align
        end = start + size
        if not item.name.endswith(".Padding"):
            fields.append((item, start, end))
    names = _structs(hlsl)[whole.name.removeprefix("struct.")]
    for name, (item, start, end) in zip(names, fields, strict=False):
        if start <= offset < end and len(names) == len(fields):
            return f".{name}", item, start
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
