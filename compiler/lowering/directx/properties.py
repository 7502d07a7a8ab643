"""Builds the two ResourceProperties words of `annotateHandle`, as `getAnnotateProps` does."""

from typing import NamedTuple

from ...ir.analysis.handle_types import handle_type, is_rasterizer_ordered
from ...ir.datalayout import DataLayout
from ...ir.types import Type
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
"""DXIL's number for each component type. A signed integer's number is one less than shown."""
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
    """The bits `low` to `high` of one of the two words, with their value and its meaning."""

    word: int
    low: int
    high: int
    value: int
    meaning: str


def property_fields(type: Type, layout: DataLayout, has_counter: bool) -> list[Field]:
    """Return the fields that are set. Raise `Malformed` if the contents have no size."""
    handle = handle_type(type)
    fields = [Field(0, 0, 7, handle.kind.value, _KIND_WORDS.get(handle.kind, handle.kind.name))]
    if handle.kind == ResourceKind.StructuredBuffer and type.items[0].is_struct:
        align = layout.measure(type.items[0])[1]
        fields.append(Field(0, 8, 11, align.bit_length() - 1, f"aligned to {align}"))
    if handle.writable:
        fields.append(_flag(12, "UAV"))
    if is_rasterizer_ordered(type):
        fields.append(_flag(13, "rasterizer ordered"))
    if handle.writable and has_counter:
        fields.append(_flag(15, "has counter"))
    if handle.is_sampler and type.numbers[0] == 1:
        fields.append(_flag(15, "comparison"))
    return fields + _second_word(type, handle.kind, layout)


def property_words(fields: list[Field]) -> list[int]:
    words = [0, 0]
    for word, low, high, value, _ in fields:
        mask = (1 << (high - low + 1)) - 1
        words[word] |= (value & mask) << low
    return words


def _flag(bit: int, meaning: str) -> Field:
    return Field(0, bit, bit, 1, meaning)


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
    """Return the fields that describe a typed resource's element."""
    element, count = type.items[0], 1
    if element.kind == "vector":
        element, count = element.items[0], element.numbers[0]
    component = _COMPONENTS.get(element.text, 0)
    if component and type.numbers[2] and element.text.startswith("i"):
        component -= 1
    fields = [
        Field(1, 0, 7, component, _COMPONENT_NAMES.get(component, "no known component type")),
        Field(1, 8, 15, count, counted(count, "component")),
    ]
    if type.name == "dx.MSTexture":
        fields.append(Field(1, 16, 23, type.numbers[1], f"{type.numbers[1]} samples"))
    return fields
