"""Reads a Vulkan pipeline layout from JSON whose keys are the names of Vulkan's fields."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ...errors import InputError
from ...limits import U32
from ...model.application import EVERY_STAGE, GRAPHICS, SHADER_TYPES, Application, PushRange, Slot
from ...model.binding_flags import BINDING_FLAGS, flag_names
from ...model.place import Binding, Place
from ...model.span import Span
from ...model.target import SPIRV
from ...model.vulkan import DESCRIPTOR_TYPES, INLINE, MUTABLE, STAGE_NAMES
from ..file import InputFile, decode

_BRACES = re.compile(r'"(?:[^"\\]|\\.)*"|[{}\n]')
_STAGES = {name: frozenset({type}) for type, name in STAGE_NAMES.items()}
_STAGES |= {"ALL": EVERY_STAGE, "ALL_GRAPHICS": frozenset(GRAPHICS)}
_TYPES = {name: name for name in DESCRIPTOR_TYPES.values()} | {
    "MUTABLE": MUTABLE,
    "MUTABLE_VALVE": MUTABLE,
    "INLINE_UNIFORM_BLOCK_EXT": INLINE,
    "ACCELERATION_STRUCTURE": "ACCELERATION_STRUCTURE_KHR",
}


class _JsonObject(NamedTuple):
    """A JSON object. Its span is the line of its first key."""

    fields: dict[str, object]
    span: Span

    def error(self, message: str) -> InputError:
        return InputError(self.span.file, message, self.span.line)

    def get(self, key: str, default: object = None) -> object:
        if (value := self.fields.get(key, default)) is None:
            raise self.error(f'"{key}" is missing here')
        return value

    def number(self, key: str, default: int | None = None) -> int:
        value = self.get(key, default)
        if type(value) is not int or not 0 <= value <= U32:
            raise self.error(f'"{key}" must be a whole number of 32 bits')
        return value

    def records(self, key: str, default: Sequence[object] | None = None) -> list["_JsonObject"]:
        value = self.get(key, default)
        if not isinstance(value, list) or not all(
            isinstance(element, _JsonObject) for element in value
        ):
            raise self.error(f'"{key}" must be a list of objects')
        return value


def read_vulkan_layout(file: InputFile) -> Application:
    document = _parse(_text(file), file.name)
    if "modules" in document.fields:
        raise document.error(
            "this is a lock file, for `diff`; `emit --format json` writes a layout"
        )
    if (schema := document.number("schema")) != 1:
        raise document.error(f"the layout has schema {schema}; this bindscope reads 1")
    slots: dict[Place, Slot] = {}
    for layout in document.records("sets"):
        for record in layout.records("bindings"):
            slot = _slot(layout.number("set"), record)
            if (first := slots.setdefault(slot.place, slot)) is not slot:
                raise record.error(f"{slot.place} is given twice, first on line {first.span.line}")
    ranges = [
        PushRange(record.number("offset", 0), record.number("size"), _stages(record), record.span)
        for record in document.records("pushConstantRanges", [])
    ]
    return Application(SPIRV, document.span, list(slots.values()), ranges)


def _text(file: InputFile) -> str:
    """Decode the file, which may be in UTF-16, since PowerShell's `>` writes that."""
    encoding = json.detect_encoding(file.data)
    return file.data.decode(encoding, "replace") if "16" in encoding else decode(file)


def _parse(text: str, file: str) -> _JsonObject:
    """Parse JSON into objects that know their lines. Raises `InputError`."""
    lines, positions = text.split("\n"), _closing_order(text)

    def record(fields: dict[str, object]) -> _JsonObject:
        line = next(positions)
        return _JsonObject(fields, Span(file, line, lines[line - 1].rstrip("\r")))

    try:
        document = json.loads(text, object_hook=record)
    except (ValueError, RecursionError) as error:
        place = getattr(error, "lineno", 1), getattr(error, "colno", 1)
        raise InputError(file, f"not valid JSON: {getattr(error, 'msg', error)}", *place) from None
    if not isinstance(document, _JsonObject):
        raise InputError(file, 'a layout is an object with "schema" and "sets"')
    return document


def _closing_order(text: str) -> Iterator[int]:
    """Yield the line of each object's first key, in the order in which the objects close."""
    line, open_lines, has_opened = 1, list[int](), False
    for match in _BRACES.finditer(text):
        if match[0] == "\n":
            line += 1
            continue
        if has_opened:
            open_lines[-1] = line
        if has_opened := match[0] == "{":
            open_lines.append(line)
        elif match[0] == "}":
            yield open_lines.pop()


def _slot(set: int, record: _JsonObject) -> Slot:
    mutable_types = record.get("mutableDescriptorTypes", [])
    if not isinstance(mutable_types, list):
        raise record.error('"mutableDescriptorTypes" must be a list')
    return Slot(
        Binding(set, record.number("binding")),
        _type(record, record.get("descriptorType")),
        record.number("descriptorCount"),
        _stages(record),
        record.span,
        str(record.fields.get("name") or ""),
        tuple(_type(record, name) for name in mutable_types),
        _binding_flags(record),
    )


def _binding_flags(record: _JsonObject) -> tuple[str, ...]:
    """Read flags that are given as a number, as a list of names, or as names joined by `|`."""
    value = record.get("bindingFlags", 0)
    if type(value) is int and 0 <= value <= U32:
        return flag_names(value, BINDING_FLAGS)
    words = value if isinstance(value, list) else str(value).split("|")
    names = [
        re.sub(r"^VK_DESCRIPTOR_BINDING_|_BIT(_EXT)?$", "", str(word).strip()) for word in words
    ]
    for name in names:
        if name not in BINDING_FLAGS.values():
            raise record.error(f"{name!r:.60} is not a binding flag, such as PARTIALLY_BOUND")
    return tuple(names)


def _type(record: _JsonObject, value: object) -> str:
    if type(value) is int and value in DESCRIPTOR_TYPES:
        return DESCRIPTOR_TYPES[value]
    if isinstance(value, str) and (name := _TYPES.get(value.removeprefix("VK_DESCRIPTOR_TYPE_"))):
        return name
    raise record.error(f"{value!r:.60} is not a descriptor type, such as UNIFORM_BUFFER")


def _stages(record: _JsonObject) -> frozenset[str]:
    value = record.get("stageFlags")
    if isinstance(value, str):
        value = value.split("|")
    flags = value if isinstance(value, list) else [value]
    return frozenset(type for flag in flags for type in _stage(record, flag))


def _stage(record: _JsonObject, flag: object) -> Collection[str]:
    if type(flag) is int and 0 <= flag <= U32:
        return [shader_type for bit, shader_type in enumerate(SHADER_TYPES) if flag >> bit & 1]
    name = re.sub(r"^VK_SHADER_STAGE_|(?:_BIT)?(?:_EXT|_KHR|_NV)?$", "", str(flag).strip())
    if name not in _STAGES:
        raise record.error(f"{flag!r:.60} is not a stage, such as VERTEX, FRAGMENT or COMPUTE")
    return _STAGES[name]
