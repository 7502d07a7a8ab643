"""Whether an image and a sampler on one binding belong together, or only share a number.

Vulkan puts t0 and s0 on one binding. Some authors count on that, and a port from Direct3D does not.
"""

from ..model.hlsl import Annotations
from ..model.vulkan import COMBINED
from ..pipeline import Pipeline, StageResource
from .identity import COMBINABLE, role


class Pairs:
    def __init__(self, pipeline: Pipeline):
        self._pipeline = pipeline
        self._strays: dict[int, set[str]] = {}

    def is_meant(self, a: StageResource, b: StageResource) -> bool:
        """The attribute decides, then the layout, then how they were placed and are used."""
        sampler, written = a if role(a) == "SAMPLER" else b, [_annotations(a), _annotations(b)]
        if any(own.combined for own in written):
            return True
        if (combines := self._layout_combines(sampler)) is not None:
            return combines
        is_asked = all(own.vk_binding is not None for own in written)
        if is_asked or not sampler.trace.program.language.has_registers:
            return True
        stages = range(len(self._pipeline.traces))
        return not any(sampler.resource.label in self._strays_of(stage) for stage in stages)

    def _layout_combines(self, sampler: StageResource) -> bool | None:
        """By their binding; or, where that is for neither, by all of its samplers."""
        (layout, _), place = self._pipeline.bindings[sampler.stage][0], sampler.resource.place
        if layout is None or place is None:
            return None
        kinds = {slot.kind for slot in layout.covering(place)} & COMBINABLE
        kinds = kinds or {slot.kind for slot in layout.slots} & {COMBINED, "SAMPLER"}
        return COMBINED in kinds if len(kinds) == 1 else None

    def _strays_of(self, stage: int) -> set[str]:
        """The samplers that are used with an image on another binding."""
        if stage not in self._strays:
            members = self._pipeline.live(stage)
            images = {
                statement: own.resource.place
                for own in members
                if role(own) == "SAMPLED_IMAGE"
                for statement in _statements(own)
            }
            self._strays[stage] = {
                own.resource.label
                for own in members
                if role(own) == "SAMPLER"
                and {images[at] for at in _statements(own) if at in images} - {own.resource.place}
            }
        return self._strays[stage]


def _annotations(member: StageResource) -> Annotations:
    written = member.trace.program.declarations[member.resource.id].written
    return written.annotations if written else Annotations()


def _statements(member: StageResource) -> list[int]:
    _, trace, resource = member
    uses = trace.code.accesses(resource.id) if trace.code else trace.program.uses(resource.id)
    return [use.statement for use in uses]
