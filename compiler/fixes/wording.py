"""Says what the user must write to give a resource a place."""

from collections.abc import Iterable

from ..checks.members import SHOWN
from ..model.hlsl import GLOBALS
from ..model.place import Place, Register, RegisterClass
from ..numbering.rules import annotation
from ..pipeline import StageResource


def can_be_placed(member: StageResource) -> bool:
    """Say whether the source or a flag can give the resource another binding in its set."""
    resource, numbering = member.resource, member.trace.numbering
    if numbering.can_pin(resource):
        return True
    return resource.is_counter and bool(numbering.pin_counter(resource, resource.at(0, 0)))


def instruction(member: StageResource, place: Place, register: tuple[int, int] | None) -> str:
    """Return the instruction that moves a resource, by `register` if that is given."""
    resource, numbering = member.resource, member.trace.numbering
    if register:
        number, space = register
        register_class = RegisterClass.of_letter(member.declaration.annotations.letter)
        written = Register(space, number, register_class)
        shifted = f" (shifted to {place})" if number != place.binding else ""
        return f"declare {resource.label} {annotation(written)}{shifted}"
    if numbering.can_pin(resource):
        return numbering.pin(resource, place)
    if resource.label == GLOBALS:
        return f"put the loose variables in a cbuffer, declared {annotation(place)}"
    if can_be_placed(member):
        return numbering.pin_counter(resource, place)
    if member.trace.program.is_source:
        return f"bind {resource.subject} to {place} (HLSL has no way to say so)"
    return (
        f"in the IR, bind {resource.subject} to set {place.set}, binding {place.binding}"
        " (HLSL has no way to say so)"
    )


def abridged(instructions: Iterable[str]) -> list[str]:
    """Drop repeated instructions, and count those beyond the first few."""
    distinct = list(dict.fromkeys(instructions))
    if len(distinct) > SHOWN + 1:
        distinct[SHOWN:] = [f"do likewise for {len(distinct) - SHOWN:,} more"]
    return distinct
