"""Decides whether a root signature keeps two stages apart, by binding a register for each."""

from collections.abc import Iterable
from itertools import product

from ..model.application import Application
from ..model.place import Place
from ..model.root_signature import VISIBILITIES
from ..pipeline import Pipeline


def is_hidden(pipeline: Pipeline, place: Place, stage: int, other: int) -> bool:
    """Say whether the other stage is known not to see what `stage` is given at a place."""
    if place.register_class is None or stage == other:
        return False
    for (signature, shader_type), (other_signature, other_type) in product(
        pipeline.bindings[stage], pipeline.bindings[other]
    ):
        if signature is None or other_signature is None:
            return False
        if shader_type == other_type:
            if _parameters(signature) == _parameters(other_signature):
                return False
        elif any(
            slot.place.overlaps(place)
            and slot.is_visible_to(shader_type)
            and slot.is_visible_to(other_type)
            for slot in signature.slots
        ):
            return False
    return True


def are_apart(pipeline: Pipeline, place: Place, stage: int, other: int) -> bool:
    return is_hidden(pipeline, place, stage, other) and is_hidden(pipeline, place, other, stage)


def could_be_apart(pipeline: Pipeline, stages: Iterable[int]) -> bool:
    """Say whether Direct3D has a visibility for each of the stages alone."""
    types = [shader_type for stage in stages for _, shader_type in pipeline.bindings[stage]]
    return len(set(types)) == len(types) and set(types) <= set(VISIBILITIES)


def _parameters(signature: Application) -> list[tuple[object, ...]]:
    """Return what to compare signatures by, since each file that includes one has a copy."""
    return [(slot.place, slot.kind, slot.stages) for slot in signature.slots]
