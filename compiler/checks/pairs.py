"""Decides whether an image and a sampler on one binding belong together, or only share a number.

Vulkan puts t0 and s0 on one binding. Some authors count on that, and a port from Direct3D does not.
"""

from ..dataflow.accesses import accesses_to
from ..model.vulkan import COMBINABLE, COMBINED
from ..pipeline import Pipeline, StageResource
from .identity import are_image_and_sampler, role


class Pairs:
    """Judges the images and samplers of one pipeline, and remembers how each stage uses them."""

    def __init__(self, pipeline: Pipeline):
        self._pipeline = pipeline
        self._strays: dict[int, set[str]] = {}

    def belong_together(self, first: StageResource, second: StageResource) -> bool:
        """Say whether an image and a sampler are meant as one combined image sampler.

        The attribute decides first, then the layout, then how the two were placed and are used.
        """
        if not are_image_and_sampler(first, second):
            return False
        sampler = first if role(first) == "SAMPLER" else second
        both = first.declaration.annotations, second.declaration.annotations
        if any(annotations.combined for annotations in both):
            return True
        if (combines := self._layout_combines(sampler)) is not None:
            return combines
        both_name_the_binding = all(annotations.vk_binding is not None for annotations in both)
        if both_name_the_binding or not sampler.trace.program.language.has_registers:
            return True
        stages = range(len(self._pipeline.traces))
        return not any(sampler.resource.label in self._stray_samplers(stage) for stage in stages)

    def _layout_combines(self, sampler: StageResource) -> bool | None:
        """Say whether the layout treats a sampler as combined, or return None if it does not tell.

        The sampler's own binding decides, or else the kind that all of the layout's samplers have.
        """
        (layout, _), place = self._pipeline.bindings[sampler.stage][0], sampler.resource.place
        if layout is None or place is None:
            return None
        kinds = {slot.kind for slot in layout.covering(place)} & COMBINABLE
        kinds = kinds or {slot.kind for slot in layout.slots} & {COMBINED, "SAMPLER"}
        return COMBINED in kinds if len(kinds) == 1 else None

    def _stray_samplers(self, stage: int) -> set[str]:
        """Return the labels of the samplers that are used with an image on another binding."""
        if stage not in self._strays:
            live = self._pipeline.live(stage)
            members = [member for member in live if role(member) in ("SAMPLED_IMAGE", "SAMPLER")]
            if len({member.resource.place for member in members}) == 1:
                members = []  # No sampler can stray, so the graph need not be built.
            image_places = {
                statement: image.resource.place
                for image in members
                if role(image) == "SAMPLED_IMAGE"
                for statement in _accessing_statements(image)
            }
            self._strays[stage] = {
                sampler.resource.label
                for sampler in members
                if role(sampler) == "SAMPLER"
                for statement in _accessing_statements(sampler)
                if statement in image_places and image_places[statement] != sampler.resource.place
            }
        return self._strays[stage]


def _accessing_statements(member: StageResource) -> list[int]:
    _, trace, resource = member
    graph = trace.program.dataflow
    return [access.node.id for access in accesses_to(graph, resource.id)] if graph else []
