"""The two ResourceProperties words of `annotateHandle`, field by field (`getAnnotateProps`)."""

from typing import NamedTuple

from ...analysis.handle_types import handle_type, is_rasterizer_ordered
from ...ir.datalayout import DataLayout
from ...ir.types import Type
from ...limits import U32
from ...model.resource_type import ResourceKind
from ...prose import counted

_KIND_WORDS = {
    ResourceKind.TypedBuffer: "typed buffer",
    ResourceKind.RawBuffer: "raw buffer",
    ResourceKind.StructuredBuffer: "structured buffer",
    ResourceKind.CBuffer: "cbuffer",
    ResourceKind.Sampler: "sampler",
}
_COMPONENTS = {"i16": 3, "i32": 5, "i64": 7, "half": 8, "float": 9, "double": 10}
"""The signed integer types are one less."""
_COMPONENT_NAMES = {
    2: "i16",
    3: "u16",
    4: "i32",
    5: "u32",
    6: "i64",
    7: "u64",
    8: "f16",
    9: "f32",
    10: "f64",
}


class Field(NamedTuple):
    word: int
    low: int
    high: int
    value: int
    meaning: str


def property_fields(type: Type, layout: DataLayout, has_counter: bool = False) -> list[Field]:
    """The fields that are set. Raises `Malformed` for contents that have no size."""
    handle = handle_type(type)
    found = [Field(0, 0, 7, handle.kind.value, _KIND_WORDS.get(handle.kind, handle.kind.name))]
    if handle.kind == ResourceKind.StructuredBuffer and type.items[0].kind in (
        "named",
        "struct",
        "packed",
    ):
        align = layout.measure(type.items[0])[1]
        found.append(Field(0, 8, 11, align.bit_length() - 1, f"aligned to {align}"))
    bits = {
        12: handle.writable and "UAV",
        13: is_rasterizer_ordered(type) and "rasterizer ordered",
        15: (handle.writable and has_counter and "has counter")
        or (handle.is_sampler and type.numbers[0] == 1 and "comparison"),
    }
    found += [Field(0, bit, bit, 1, meaning) for bit, meaning in bits.items() if meaning]
    return found + _second_word(type, handle.kind, layout)


def property_words(found: list[Field]) -> list[int]:
    masked = [(f.word, (f.value & ((2 << f.high - f.low) - 1)) << f.low) for f in found]
    return [sum(bits for word, bits in masked if word == number) & U32 for number in (0, 1)]


def _second_word(type: Type, kind: ResourceKind, layout: DataLayout) -> list[Field]:
    match type.name:
        case "dx.FeedbackTexture":
            return [
                Field(1, 0, 31, type.numbers[0], "MipRegionUsed" if type.numbers[0] else "MinMip")
            ]
        case "dx.CBuffer":
            size = layout.measure(type.items[0])[0]
            return [Field(1, 0, 31, size, f"{size} bytes")]
        case "dx.RawBuffer" if kind == ResourceKind.StructuredBuffer:
            size = layout.measure(type.items[0])[0]
            return [Field(1, 0, 31, size, f"stride {size}")]
        case "dx.TypedBuffer" | "dx.Texture" | "dx.MSTexture":
            return _texel(type)
    return []


def _texel(type: Type) -> list[Field]:
    element, count = type.items[0], 1
    if element.kind == "vector":
        element, count = element.items[0], element.numbers[0]
    component = _COMPONENTS.get(element.text, 0)
    if component and type.numbers[2] and element.text.startswith("i"):
        component -= 1
    found = [
        Field(1, 0, 7, component, _COMPONENT_NAMES.get(component, "no known component type")),
        Field(1, 8, 15, count, counted(count, "component")),
    ]
    if type.name == "dx.MSTexture":
        found.append(Field(1, 16, 23, type.numbers[1], f"{type.numbers[1]} samples"))
    return found
