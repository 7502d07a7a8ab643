"""Says how resources got their places, and what the user wrote or left out to cause that."""

from collections.abc import Iterator, Sequence

from ..model.change import AUTO_SHIFT_FLAG, RESERVATION_FLAG
from ..model.declaration import Declaration, Origin
from ..model.dxc_flags import Shift
from ..model.hlsl import GLOBALS
from ..model.target import DIRECTX, SPIRV
from ..pipeline import Pipeline, StageResource
from ..prose import listed
from .members import SHOWN, labels, placing_register


def placement_causes(pipeline: Pipeline, members: Sequence[StageResource]) -> list[str]:
    """Return sentences on how the members of a finding got their places."""
    spans_stages = len({member.stage for member in members}) > 1
    place, names = members[0].resource.place, labels(members)
    all_ask_for_it = all(
        resource.origin == Origin.EXPLICIT
        and resource.place == place
        and not trace.is_rebound(resource)
        for _, trace, resource in members
    )
    if len(names) > 1 and not spans_stages and all_ask_for_it:
        causes = [f"{listed(names)} each ask for {place}."]
    else:
        causes = [
            trace.summary(resource, pipeline.titles[stage] if spans_stages else "")
            for stage, trace, resource in members[:SHOWN]
        ]
    causes += [cause for member in members[:SHOWN] for cause in _root_causes(member)]
    return list(dict.fromkeys(causes))


def why_shifts_cannot_help(members: Sequence[StageResource]) -> list[str]:
    """Explain a collision on a register that DXC's shift flags would leave as it is."""
    letters = {written.letter for written in map(placing_register, members) if written}
    if len(letters) != 1 or any(map(skipped_shift, members)):
        return []
    if any(member.trace.program.options.dxc.register_map for member in members):
        return []
    if unshifted := labels(member for member in members if not placing_register(member)):
        return [f"Shift flags move only registers, and none places {listed(unshifted)}."]
    return [f"Shift flags cannot part them, since each has a {letters.pop()} register."]


def skipped_shift(member: StageResource) -> Shift | None:
    """Return the shift that would have moved a resource, if only it named a register."""
    program, resource, written = member.trace.program, member.resource, member.declaration.written
    flags = program.options.dxc
    if not _takes_shifts(member) or flags.shifts_implicit or written is None:
        return None
    if resource.origin != Origin.IMPLICIT or resource.is_counter:
        return None
    shift = flags.shift(written.letter, resource.set or 0)
    return shift if shift and shift.amount else None


def unused_holders(member: StageResource) -> list[str]:
    """Name the unused resources whose registers DXC gave to this implicit resource."""
    program, resource, place = member.trace.program, member.resource, member.resource.place
    compiler = program.compiler
    if not (compiler and compiler.numbers_from_annotations and program.target == DIRECTX):
        return []
    if resource.origin != Origin.IMPLICIT or place is None:
        return []
    return [
        other.label
        for other in program.declarations.values()
        if other.id not in program.used
        and other.written
        and (register := other.written.annotations.register) is not None
        and other.at(other.set or 0, register).overlaps(place)
    ]


def _root_causes(member: StageResource) -> Iterator[str]:
    """Yield the flags and the declarations that put a resource where it may not be expected."""
    label, written = member.resource.label, member.declaration.written
    if shift := skipped_shift(member):
        yield (
            f"{shift} skips {label}, which names no register; with {AUTO_SHIFT_FLAG} it would not."
        )
    if shift := _shift_of_another_space(member):
        yield (
            f"{shift} is for space {shift.space} only, and {label} is in space"
            f" {member.resource.set}; `all` in place of {shift.space} would cover every space."
        )
    if holders := unused_holders(member):
        yield (
            f"{label} could take the register of the unused {listed(holders)}, which DXC keeps free"
            f" only with {RESERVATION_FLAG}."
        )
    if label == GLOBALS and written and written.members:
        yield (
            f"{GLOBALS} exists because of {listed(written.members, 3)}: a global without `static`"
            " is a uniform, even if it is `const` or has an initial value. A constant is"
            " `static const`."
        )
    for counter in _idle_counters(member):
        yield f"{counter.label} takes a binding, though nothing counts with it. {counter.turn}"


def _takes_shifts(member: StageResource) -> bool:
    compiler = member.trace.program.compiler
    return bool(compiler and compiler.takes_vulkan_flags) and member.trace.program.target == SPIRV


def _shift_of_another_space(member: StageResource) -> Shift | None:
    """Return a shift of the resource's letter that misses it by naming another space."""
    flags, letter = member.trace.program.options.dxc, member.declaration.annotations.shift_letter
    if not (flags.shifts and _takes_shifts(member) and placing_register(member)):
        return None
    if flags.shift(letter, member.resource.set or 0):
        return None
    return next((shift for shift in flags.shifts if shift.letter == letter), None)


def _idle_counters(member: StageResource) -> list[Declaration]:
    """Return the first few needless counters that are this resource, or that have pushed it up."""
    trace, place = member.trace, member.resource.place
    if place is None or member.resource.origin == Origin.EXPLICIT or not _takes_shifts(member):
        return []
    return [
        declaration
        for counter in trace.resources.values()
        if counter.is_counter
        and not counter.used
        and counter.set == place.set
        and (counter.binding or 0) <= place.binding
        and (declaration := trace.program.declarations[counter.id]).turn
    ][:3]
