"""What an application binds: a Vulkan pipeline layout, or a Direct3D root signature."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .place import Place
from .span import Span
from .target import SPIRV, Target

GRAPHICS = ("vertex", "hull", "domain", "geometry", "pixel")
RAY_TRACING = ("raygeneration", "anyhit", "closesthit", "miss", "intersection", "callable")
SHADER_TYPES = (*GRAPHICS, "compute", "amplification", "mesh", *RAY_TRACING)
"""In the order of Vulkan's stage bits."""
EVERY_STAGE = frozenset(SHADER_TYPES)


class Slot(NamedTuple):
    """A binding of a set layout; or a range, a root argument or a static sampler."""

    place: Place
    kind: str
    """VkDescriptorType less its prefix, or a `RootKind`."""
    length: int
    """How many descriptors, 0 if unbounded; for root constants, how many DWORDs."""
    stages: frozenset[str]
    span: Span
    name: str = ""
    """For people: a binding's name, or which root parameter it is."""
    mutable_types: tuple[str, ...] = ()
    """What a mutable binding may hold, if the layout says."""

    def is_visible_to(self, shader_type: str) -> bool:
        """Where the stage is not known, only a root signature has a rule: it must be for all."""
        if shader_type in EVERY_STAGE:
            return shader_type in self.stages
        return self.place.register_class is None or self.stages == EVERY_STAGE


class PushRange(NamedTuple):
    offset: int
    size: int
    stages: frozenset[str]
    span: Span

    @property
    def end(self) -> int:
        return self.offset + self.size


class Flaw(NamedTuple):
    """Something that Direct3D refuses in a root signature, whatever the shader."""

    span: Span
    what: str
    fix: str


@dataclass(frozen=True, eq=False)
class Application:
    target: Target
    span: Span
    slots: Sequence[Slot]
    push_ranges: Sequence[PushRange] = ()
    flags: frozenset[str] = frozenset()
    """A root signature's."""
    flaws: Sequence[Flaw] = ()
    files: Sequence[str] = ()
    """What it was read from, if not from a shader."""
    name: str = ""
    """What reads it again: a path, or `header.hlsli:MACRO`."""

    @property
    def noun(self) -> str:
        return "layout" if self.target == SPIRV else "root signature"

    def covering(self, place: Place) -> list[Slot]:
        """The slots that have all of a place. Of an unbounded array, only the start is needed."""
        if place.register_class is None:
            return [self.bindings[place]] if place in self.bindings else []
        last = place.last if place.slots else place.binding
        return [
            own
            for own in self.slots
            if own.place.number_space == place.number_space
            and own.place.binding <= place.binding
            and last <= own.place.last
        ]

    @cached_property
    def bindings(self) -> dict[Place, Slot]:
        """A layout's, by place. Vulkan ignores a binding without descriptors."""
        return {own.place: own for own in self.slots if own.length}
