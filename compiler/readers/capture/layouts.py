"""Replays the calls that create layouts and descriptor sets."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import zip_longest

from ...model.binding_flags import BINDING_FLAGS, flag_names
from ...model.capture.values import (
    ConstantRange,
    DescriptorSet,
    LayoutBinding,
    PipelineLayout,
    RecordedCall,
    SetLayout,
)
from ...model.vulkan import COMBINED, DESCRIPTOR_TYPES, MUTABLE
from . import limits
from .decoder import Fields, Undecodable
from .objects import Objects

_SET_LAYOUT_FLAGS = {
    0x1: "PUSH_DESCRIPTOR",
    0x2: "UPDATE_AFTER_BIND_POOL",
    0x4: "HOST_ONLY_POOL",
    0x10: "DESCRIPTOR_BUFFER",
    0x20: "EMBEDDED_IMMUTABLE_SAMPLERS",
    0x40: "PER_STAGE",
    0x80: "INDIRECT_BINDABLE",
}
_INDEPENDENT_SETS = 0x2


class Layouts:
    """Replays the calls that create samplers, layouts and descriptor sets.

    Each public method that takes a call and its fields replays the call of that name.
    """

    def __init__(self, objects: Objects):
        self._objects = objects
        self._definitions: dict[Hashable, int] = {}
        self._samplers: dict[int, int] = {}
        """For each sampler's handle, that of the first sampler which was created alike."""
        self._first_samplers: dict[str, int] = {}
        self._pools: dict[int, set[int]] = {}
        """The handles of the descriptor sets that each pool has at present."""
        self.template_points: dict[int, int] = {}
        """The bind point of each descriptor update template."""

    def _definition(self, *arguments: Hashable) -> int:
        """Return a number, never 0, that is the same whenever the arguments are."""
        return self._definitions.setdefault(arguments, len(self._definitions) + 1)

    def create_sampler(self, call: RecordedCall, fields: Fields) -> None:
        for handle in fields["pSampler"]:
            self._objects.spend(1)
            definition = repr(fields["pCreateInfo"])
            self._samplers[handle] = self._first_samplers.setdefault(definition, handle)

    def create_template(self, call: RecordedCall, fields: Fields) -> None:
        for info, handle in _created(fields, "pDescriptorUpdateTemplate"):
            self.template_points[handle] = info["pipelineBindPoint"]

    def create_set_layout(self, call: RecordedCall, fields: Fields) -> None:
        for info, handle in _created(fields, "pSetLayout"):
            bindings = tuple(sorted(self._bindings(info)))
            samplers = sum(len(binding.immutable_samplers) for binding in bindings)
            self._objects.spend(len(bindings) + samplers)
            flags = flag_names(info["flags"], _SET_LAYOUT_FLAGS)
            layout = SetLayout(
                noun="set layout",
                handle=handle,
                call=call,
                flags=flags,
                bindings=bindings,
                definition=self._definition(flags, bindings),
            )
            self._objects.add(layout)

    def _bindings(self, info: Fields) -> Iterable[LayoutBinding]:
        """Yield the bindings of a set layout that have at least one descriptor.

        The chained flags and mutable types go by a binding's position, not by its number.
        """
        chain = info["pNext"]
        all_flags = chain.get("VkDescriptorSetLayoutBindingFlagsCreateInfo", {})
        all_types = chain.get("VkMutableDescriptorTypeCreateInfoEXT", {})
        for binding, flags, types in zip_longest(
            info["pBindings"],
            all_flags.get("pBindingFlags", ()),
            all_types.get("pMutableDescriptorTypeLists", ()),
        ):
            if not binding or not binding["descriptorCount"]:
                continue
            kind = _type_name(binding["descriptorType"])
            mutable_types = types["pDescriptorTypes"] if types and kind == MUTABLE else ()
            samplers = binding["pImmutableSamplers"] if kind in ("SAMPLER", COMBINED) else ()
            yield LayoutBinding(
                binding["binding"],
                kind,
                binding["descriptorCount"],
                binding["stageFlags"],
                flag_names(flags or 0, BINDING_FLAGS),
                tuple(map(_type_name, sorted(mutable_types))),
                tuple(self._samplers.get(sampler, 0) for sampler in samplers),
            )

    def create_pipeline_layout(self, call: RecordedCall, fields: Fields) -> None:
        for info, handle in _created(fields, "pPipelineLayout"):
            self._objects.add(self.layout_from(call, info, handle))

    def layout_from(
        self,
        call: RecordedCall,
        info: Fields,
        handle: int = 0,
        independent_bit: int = _INDEPENDENT_SETS,
    ) -> PipelineLayout:
        """Read a structure that lists set layouts and push constant ranges."""
        if len(info["pSetLayouts"]) > limits.SETS:
            raise Undecodable(f"it has more than the limit of {limits.SETS} sets")
        sets = [self._objects.optional(SetLayout, layout) for layout in info["pSetLayouts"]]
        ranges = [
            ConstantRange(push["offset"], push["size"], push["stageFlags"])
            for push in info["pPushConstantRanges"]
        ]
        return self._layout(call, handle, sets, ranges, bool(info["flags"] & independent_bit))

    def union(self, call: RecordedCall, layouts: Sequence[PipelineLayout]) -> PipelineLayout:
        """Return the layout of a pipeline whose parts may each leave some sets out."""
        first = layouts[0]
        columns = zip_longest(*(layout.sets for layout in layouts))
        sets = [next(filter(None, candidates), None) for candidates in columns]
        if sets == list(first.sets):
            return first
        return self._layout(call, 0, sets, first.push_ranges, first.has_independent_sets)

    def _layout(
        self,
        call: RecordedCall,
        handle: int,
        sets: Sequence[SetLayout | None],
        ranges: Iterable[ConstantRange],
        has_independent_sets: bool,
    ) -> PipelineLayout:
        push_ranges = tuple(sorted(ranges))
        definitions = tuple(layout.definition if layout else 0 for layout in sets)
        return PipelineLayout(
            noun="pipeline layout" if handle else f"the layout of call {call.number}",
            handle=handle,
            call=call,
            sets=sets,
            push_ranges=push_ranges,
            has_independent_sets=has_independent_sets,
            definition=self._definition(definitions, push_ranges, has_independent_sets),
        )

    def allocate_sets(self, call: RecordedCall, fields: Fields) -> None:
        for info in fields["pAllocateInfo"]:
            pool = self._pools.setdefault(info["descriptorPool"], set())
            for handle, layout in zip(fields["pDescriptorSets"], info["pSetLayouts"], strict=False):
                set_layout = self._objects.find(SetLayout, layout)
                self._objects.add(
                    DescriptorSet(
                        noun="descriptor set", handle=handle, call=call, layout=set_layout
                    )
                )
                pool.add(handle)

    def free_sets(self, call: RecordedCall, fields: Fields) -> None:
        handles = fields["pDescriptorSets"]
        self._pools.get(fields["descriptorPool"], set()).difference_update(handles)
        self._objects.forget(handles)

    def empty_pool(self, call: RecordedCall, fields: Fields) -> None:
        self._objects.forget(self._pools.pop(fields["descriptorPool"], ()))


def _created(fields: Fields, output: str) -> Iterable[tuple[Fields, int]]:
    """Return the create info with the new handle, or nothing if the call failed."""
    return zip(fields["pCreateInfo"], fields[output], strict=False)


def _type_name(descriptor_type: int) -> str:
    return DESCRIPTOR_TYPES.get(descriptor_type, f"descriptor type {descriptor_type}")
