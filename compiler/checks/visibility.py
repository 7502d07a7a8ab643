"""Whether a root signature keeps two stages apart: Direct3D can bind a register for each stage."""

from collections.abc import Iterable
from itertools import product

from ..model.application import Application
from ..model.place import Place
from ..model.root_signature import VISIBILITIES
from ..pipeline import Pipeline


def is_hidden(pipeline: Pipeline, place: Place, stage: int, other: int) -> bool:
    """Whether the other stage is known not to see what one stage is given at a place."""
    if place.register_class is None or stage == other:
        return False
    for (signature, type), (second, other_type) in product(
        pipeline.bindings[stage], pipeline.bindings[other]
    ):
        if signature is None or second is None:
            return False
        if type == other_type:
            if _parameters(signature) == _parameters(second):
                return False
        elif any(
            slot.place.overlaps(place)
            and slot.is_visible_to(type)
            and slot.is_visible_to(other_type)
            for slot in signature.slots
        ):
            return False
    return True


def are_apart(pipeline: Pipeline, place: Place, stage: int, other: int) -> bool:
    return is_hidden(pipeline, place, stage, other) and is_hidden(pipeline, place, other, stage)


def could_be_apart(pipeline: Pipeline, stages: Iterable[int]) -> bool:
    """Whether each of the stages has a visibility of its own in Direct3D."""
    types = [type for stage in stages for _, type in pipeline.bindings[stage]]
    return len(set(types)) == len(types) and set(types) <= set(VISIBILITIES)


def _parameters(signature: Application) -> list[tuple[object, ...]]:
    """Each file that includes a signature has a copy of its own."""
    return [(slot.place, slot.kind, slot.stages) for slot in signature.slots]
