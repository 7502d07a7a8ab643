"""A resource as a layout lists it."""

import re
from dataclasses import dataclass

from .handle_types import REGISTER_LETTERS, HandleType

RESOURCE_HEAP = "ResourceDescriptorHeap"
SAMPLER_HEAP = "SamplerDescriptorHeap"
COUNTER_SUFFIX = ".counter"
COUNTER_HEAP = RESOURCE_HEAP + COUNTER_SUFFIX
HEAP_TITLES = {
    RESOURCE_HEAP: "resource heap",
    SAMPLER_HEAP: "sampler heap",
    COUNTER_HEAP: "counter heap",
}

_HEAP_ARRAY = re.compile(rf"({RESOURCE_HEAP}|{SAMPLER_HEAP})(?:\.\d+)?(\.counter)?")


@dataclass(frozen=True, slots=True)
class Resource:
    """One name, place and type. For DirectX, `set` and `binding` are space and first register."""

    name: str | None
    set: int | None
    binding: int | None
    count: int
    """0 if unbounded."""
    origin: str
    """explicit, implicit or heap."""
    counter_of: str | None
    used: bool
    line: int

    # The fields below are the engine's own, and no part of the public API.
    id: int
    """The same at every step."""
    type: HandleType
    label: str
    """The name, or what stands in for one."""
    owner: int | None = None
    """For a counter, its buffer."""
    heap: str | None = None
    """For a heap array, which heap."""

    @property
    def descriptor_type(self) -> str | None:
        return self.type.descriptor

    @property
    def register_class(self) -> str | None:
        return self.type.register_class

    @property
    def hlsl_type(self) -> str:
        is_array = not (self.register_class and self.origin == "heap")
        return self.type.hlsl + array_suffix(self.count) * is_array

    @property
    def subject(self) -> str:
        """What holds its place, for a sentence: a heap's arrays are bound as one. Not public."""
        return f"the {HEAP_TITLES[self.heap]}" if self.heap else self.label

    @property
    def place(self) -> str:
        if self.set is None or self.binding is None:
            return "unbound"
        return spell_place(self.set, self.binding, self.register_class, self.count)


def array_suffix(count: int) -> str:
    return "" if count == 1 else f"[{count or ''}]"


def spell_registers(register_class: str, first: int, count: int = 1) -> str:
    letter = REGISTER_LETTERS[register_class]
    last = "" if count == 1 else f"-{letter}{first + count - 1}" if count else "+"
    return f"{letter}{first}{last}"


def spell_place(set: int, binding: int, register_class: str | None = None, count: int = 1) -> str:
    """`0:2` for Vulkan; `u2`, `t3-t6 space1` or, if unbounded, `t3+` for DirectX."""
    if register_class is None:
        return f"{set}:{binding}"
    return spell_registers(register_class, binding, count) + (f" space{set}" if set else "")


def heap_named(name: str | None, count: int) -> str | None:
    """The heap that an array is a view of, by the name that legalization gave it."""
    match = _HEAP_ARRAY.fullmatch(name) if name and count == 0 else None
    return None if match is None else COUNTER_HEAP if match[2] else match[1]
