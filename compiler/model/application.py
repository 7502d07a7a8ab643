"""Describes what an application binds: a Vulkan pipeline layout, or a root signature."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from .place import Place
from .span import Span
from .target import SPIRV, Target

if TYPE_CHECKING:
    from .capture.history import CallHistory

GRAPHICS = ("vertex", "hull", "domain", "geometry", "pixel")
RAY_TRACING = ("raygeneration", "anyhit", "closesthit", "miss", "intersection", "callable")
SHADER_TYPES = (*GRAPHICS, "compute", "amplification", "mesh", *RAY_TRACING)
"""The shader types are in the order of Vulkan's stage bits."""
EVERY_STAGE = frozenset(SHADER_TYPES)


class Slot(NamedTuple):
    """A binding of a set layout, or a root signature's range, root argument or static sampler."""

    place: Place
    kind: str
    """The kind is a `VkDescriptorType` without its prefix, or a `RootKind`."""
    length: int
    """The number of descriptors, which is 0 if unbounded. Root constants count their DWORDs."""
    stages: frozenset[str]
    span: Span
    name: str = ""
    """The name of a binding, or a phrase such as `parameter 2` for a root parameter."""
    mutable_types: tuple[str, ...] = ()
    """The descriptor types that a mutable binding may hold, if the layout lists them."""
    flags: tuple[str, ...] = ()
    """A Vulkan binding's flags, as `binding_flags` names them."""
    parameter: int | None = None
    """The index of the root parameter. A static sampler and an added table have none."""
    arguments: tuple[str, ...] | None = ()
    """The root signature's arguments that no check reads, in HLSL, or None if they are unknown."""

    def is_visible_to(self, shader_type: str) -> bool:
        """Say whether a shader of a type can see the slot.

        A shader of unknown stage sees any Vulkan binding, but only a root parameter that is visible
        to all stages.
        """
        if shader_type in EVERY_STAGE:
            return shader_type in self.stages
        return self.place.register_class is None or self.stages == EVERY_STAGE


class PushRange(NamedTuple):
    """A range of push constants that a Vulkan layout gives to some stages."""

    offset: int
    size: int
    stages: frozenset[str]
    span: Span

    @property
    def end(self) -> int:
        return self.offset + self.size


class Flaw(NamedTuple):
    """A fault for which Direct3D refuses a root signature, whichever shader uses the signature."""

    span: Span
    what: str
    fix: str


@dataclass(frozen=True, eq=False)
class Application:
    """A Vulkan pipeline layout or a Direct3D root signature: what a shader is held against."""

    target: Target
    span: Span
    slots: Sequence[Slot]
    push_ranges: Sequence[PushRange] = ()
    flags: frozenset[str] = frozenset()
    """The names of a root signature's flags."""
    flaws: Sequence[Flaw] = ()
    files: Sequence[str] = ()
    """The files that the application was read from, unless it is part of a shader."""
    name: str = ""
    """The argument of `--layout` that names the application: a path, or `header.hlsli:MACRO`."""
    calls: "CallHistory | None" = None
    """For a layout from a capture, the recorded calls that made and ran the pipeline."""

    @property
    def noun(self) -> str:
        return "layout" if self.target == SPIRV else "root signature"

    def covering(self, place: Place) -> list[Slot]:
        """Return the slots that hold all of a place, or the first register of an unbounded one."""
        if place.register_class is None:
            return [self.bindings[place]] if place in self.bindings else []
        last = place.last if place.slots else place.binding
        return [
            slot
            for slot in self.slots
            if slot.place.number_space == place.number_space
            and slot.place.binding <= place.binding
            and last <= slot.place.last
        ]

    @cached_property
    def bindings(self) -> dict[Place, Slot]:
        """A Vulkan layout's bindings, by place. Vulkan ignores a binding without descriptors."""
        return {slot.place: slot for slot in self.slots if slot.length}
