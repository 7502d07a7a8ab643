"""What a recorded Vulkan application made and bound, as plain values.

A call is known by its number, which is its place among the blocks of the capture, counted from 0.
That is the `index` by which gfxrecon-convert lists the call.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...prose import listed


class RecordedCall(NamedTuple):
    number: int
    name: str


@dataclass(eq=False, kw_only=True, slots=True)
class VulkanObject:
    """An object that the application created. Only its name changes afterwards."""

    noun: str
    handle: int
    """The recorder's id for the object, or 0 for an object that Vulkan gives no handle."""
    call: RecordedCall
    name: str = ""
    """The debug name, which a later call gives."""

    @property
    def label(self) -> str:
        """The debug name in quotes, or else a phrase such as `set layout #12`."""
        if self.name:
            return f'"{self.name}"'
        return f"{self.noun} #{self.handle}" if self.handle else self.noun

    @property
    def call_text(self) -> str:
        return f"{self.call.name} → {self.label}"


class LayoutBinding(NamedTuple):
    """One `VkDescriptorSetLayoutBinding`, with what the chained structures say about it."""

    binding: int
    kind: str
    """The VkDescriptorType, without its prefix."""
    length: int
    stage_flags: int
    flags: tuple[str, ...] = ()
    """The VkDescriptorBindingFlagBits, without their prefix and suffix."""
    mutable_types: tuple[str, ...] = ()
    immutable_samplers: tuple[int, ...] = ()
    """The samplers' handles. Samplers that were created alike all have the handle of the first."""


@dataclass(eq=False, kw_only=True, slots=True)
class SetLayout(VulkanObject):
    flags: tuple[str, ...]
    bindings: Sequence[LayoutBinding]
    """The bindings that have descriptors, in the order of their numbers."""
    definition: int
    """Set layouts that Vulkan calls identically defined have the same number here."""


class ConstantRange(NamedTuple):
    """One `VkPushConstantRange`."""

    offset: int
    size: int
    stage_flags: int


@dataclass(eq=False, kw_only=True, slots=True)
class PipelineLayout(VulkanObject):
    sets: Sequence[SetLayout | None]
    """A layout with independent sets may leave a set out."""
    push_ranges: Sequence[ConstantRange]
    has_independent_sets: bool
    definition: int
    """Pipeline layouts that are identically defined have the same number here."""

    def set_layout(self, number: int) -> SetLayout | None:
        return self.sets[number] if number < len(self.sets) else None


@dataclass(eq=False, kw_only=True, slots=True)
class DescriptorSet(VulkanObject):
    """A descriptor set, or what takes a set's place: pushed descriptors or a descriptor buffer."""

    layout: SetLayout | None
    """None if the capture does not say."""


@dataclass(eq=False, kw_only=True, slots=True)
class ShaderModule(VulkanObject):
    code: bytes


class CapturedStage(NamedTuple):
    """One shader of a pipeline."""

    module: ShaderModule
    entry: str
    shader_type: str
    specialization: Mapping[int, bytes]
    """The bytes of each specialization constant that the pipeline sets, by constant id."""


class SetBind(NamedTuple):
    """What one call binds: descriptor sets, pushed descriptors, or offsets in a buffer."""

    call_name: str
    layout: PipelineLayout
    first: int
    sets: Sequence[DescriptorSet | None]
    """None stands for VK_NULL_HANDLE."""

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + len(self.sets))

    @property
    def contents(self) -> str:
        return listed(bound.label if bound else "VK_NULL_HANDLE" for bound in self.sets)

    @property
    def call_text(self) -> str:
        return f"{self.call_name}({self.layout.label}, set {self.first}, {self.contents})"


class Disturbance(NamedTuple):
    """The call after which a bound set could no longer be used."""

    call: RecordedCall
    bind: SetBind | None
    """None if the call ran secondary command buffers, which leaves every binding undefined."""

    @property
    def call_text(self) -> str:
        return self.bind.call_text if self.bind else self.call.name


class BoundSet(NamedTuple):
    """What a command buffer holds at one set number."""

    descriptor_set: DescriptorSet | None
    bind: SetBind
    call: int
    disturbance: Disturbance | None = None


BoundSets = tuple[BoundSet | None, ...]
"""What one bind point holds, by set number. None means that nothing was ever bound there."""


def bound_at(sets: BoundSets, number: int) -> BoundSet | None:
    return sets[number] if number < len(sets) else None


class StateChange(NamedTuple):
    """A call that changed the bound sets, with the sets before and after the call."""

    call: RecordedCall
    bind: SetBind | None
    """None for vkCmdExecuteCommands."""
    before: BoundSets
    after: BoundSets


@dataclass(eq=False, slots=True)
class Draw:
    """The draws or dispatches that ran one pipeline with equivalent sets, as the first saw it."""

    call: RecordedCall
    pipeline_bind: RecordedCall
    sets_at_pipeline_bind: BoundSets
    sets: BoundSets
    changes: Sequence[StateChange]
    """The calls that bound or disturbed the sets which the pipeline's layout has."""
    bound_elsewhere: Mapping[int, str] = field(default_factory=dict)
    """For a set number that another bind point of the command buffer has filled, that point."""
    count: int = 0
    """How many there were. It is 0 if the capture ends where a draw could have come next."""

    @property
    def noun(self) -> str:
        name = self.call.name
        return "dispatch" if "Dispatch" in name else "trace" if "TraceRays" in name else "draw"


@dataclass(eq=False, kw_only=True, slots=True)
class CapturedPipeline(VulkanObject):
    """A pipeline, a library that was never linked, or shader objects that were bound together."""

    stages: Sequence[CapturedStage]
    layout: PipelineLayout | None
    libraries: Sequence["CapturedPipeline"] = ()
    """The libraries or the shader objects that it is made of."""
    has_failed: bool = False
    """Whether the call that should have created it gave no handle."""
    is_guess: bool = False
    """Whether no call created it, and it only pairs the last modules with a last layout."""
    copies: list[VulkanObject] = field(default_factory=list)
    """The later pipelines that are equal to this one, and were folded into it."""
    draws: dict[object, Draw] = field(default_factory=dict)
    """The draws, by a key that stands for everything on which their validity depends."""


class CaptureGap(NamedTuple):
    """Something in the capture that was not checked."""

    call: RecordedCall
    problem: str
    total: int = 1
    """How many calls of this name had the same problem."""


class Capture(NamedTuple):
    """All that replaying a capture has found."""

    file: str
    pipelines: Sequence[CapturedPipeline]
    untaken_modules: Sequence[ShaderModule]
    """The modules that no pipeline took and that the application never destroyed."""
    untaken_layouts: Sequence[PipelineLayout]
    suspect_layouts: Sequence[PipelineLayout]
    """If the run may have died while it created a pipeline, the layouts that it may have used."""
    gaps: Sequence[CaptureGap]
    last_call: int
    is_cut_short: bool
    may_have_crashed: bool
    """Whether the run stops while it is still creating objects."""
