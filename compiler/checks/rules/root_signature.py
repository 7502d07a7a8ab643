"""Rules that hold a pipeline against its root signature, as DXC's validator does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from ...model.application import Application, Slot
from ...model.needs import whole_words
from ...model.place import NumberSpace, Place
from ...model.root_signature import HEAP_FLAGS, RootKind
from ...model.target import DIRECTX
from ...pipeline import Pipeline, StageResource
from ...prose import counted, listed
from ..application import (
    Demand,
    demands_by_application,
    describe_parameter,
    meets,
    why_table_needed,
)
from ..causes import placement_causes
from ..finding import Finding, Location, Rule, Severity
from ..goals import CoverRootConstants, FitApplication, ToggleRootFlag
from ..members import SHOWN, labels, locate

NOT_IN_ROOT_SIGNATURE = Rule(
    "not-in-root-signature",
    Severity.ERROR,
    "No parameter of the root signature covers what is used.",
    judges_application=True,
)
BAD_ROOT_SIGNATURE = Rule(
    "bad-root-signature",
    Severity.ERROR,
    "Direct3D would refuse the root signature.",
    judges_application=True,
)
PAST_ROOT_CONSTANTS = Rule(
    "past-root-constants",
    Severity.WARNING,
    "A shader reads more of a constant buffer than its root constants supply.",
    judges_application=True,
)
RULES = NOT_IN_ROOT_SIGNATURE, BAD_ROOT_SIGNATURE, PAST_ROOT_CONSTANTS

_MOST_OVERLAPS = 100


def check_root_signature(pipeline: Pipeline) -> Iterator[Finding]:
    for signature, demands in demands_by_application(pipeline, DIRECTX).items():
        stage = demands[0].member.stage if demands else 0
        spaces: dict[NumberSpace, list[Slot]] = defaultdict(list)
        for slot in sorted(signature.slots, key=lambda slot: slot.place.rank):
            spaces[slot.place.number_space].append(slot)
        yield from _flaws(signature, stage)
        yield from islice(_overlaps(spaces.values(), stage), _MOST_OVERLAPS)
        yield from _wrong_flags(signature, demands)
        for demand in demands:
            if (place := demand.member.resource.place) is None:
                continue
            if meets(signature, demand, place):
                yield from _past_root_constants(signature, demand, place)
            else:
                yield _uncovered(pipeline, signature, spaces[place.number_space], demand, place)


def _flaws(signature: Application, stage: int) -> Iterator[Finding]:
    for flaw in signature.flaws:
        yield Finding(
            BAD_ROOT_SIGNATURE,
            flaw.what,
            [],
            [Location(flaw.span, "Direct3D refuses this", stage)],
            ["No root signature can be created from it."],
            advice=[flaw.fix],
        )


def _overlaps(spaces: Iterable[Sequence[Slot]], stage: int) -> Iterator[Finding]:
    for slots in spaces:
        for position, lower in enumerate(slots):
            for upper in _rivals(lower, islice(slots, position + 1, None)):
                yield Finding(
                    BAD_ROOT_SIGNATURE,
                    f"two ranges of the root signature overlap at {upper.place.start}",
                    [],
                    [
                        Location(slot.span, describe_parameter(slot), stage)
                        for slot in (upper, lower)
                    ],
                    ["A register may be given twice only to different stages."],
                    advice=[
                        "remove or move one of them, or give each the visibility of its own stage"
                    ],
                )


def _rivals(slot: Slot, higher: Iterable[Slot]) -> Iterator[Slot]:
    """Yield the higher slots that give some stage a register that `slot` gives it too."""
    touching = takewhile(lambda other: other.place.overlaps(slot.place), higher)
    return (other for other in touching if not other.stages.isdisjoint(slot.stages))


def _wrong_flags(signature: Application, demands: Sequence[Demand]) -> Iterator[Finding]:
    """Report each flag that denies a stage its resources, and each missing flag for a heap."""
    victims: dict[str, list[StageResource]] = defaultdict(list)
    for member, shader_type in demands:
        heap, denial = member.resource.heap, f"DENY_{shader_type.upper()}_SHADER_ROOT_ACCESS"
        if heap and member.resource.is_heap_view and HEAP_FLAGS[heap] not in signature.flags:
            victims[HEAP_FLAGS[heap]].append(member)
        elif member.resource.place and denial in signature.flags:
            victims[denial].append(member)
    for flag, members in victims.items():
        if flag in signature.flags:
            used, fault = listed(labels(members), 3), f"has {flag}"
            cause = "That flag hides every parameter from the stage."
            advice = "use no resource in that stage"
        else:
            used, fault = members[0].resource.subject, f"lacks {flag}"
            cause = "A heap can be indexed only if the root signature allows it."
            advice = "declare the resources with registers"
        in_signature = Location(signature.span, f"RootFlags {fault}", members[0].stage)
        yield Finding(
            NOT_IN_ROOT_SIGNATURE,
            f"the shader uses {used}, and the root signature {fault}",
            labels(members),
            [*map(locate, members[:SHOWN]), in_signature],
            [cause],
            ToggleRootFlag(signature, flag),
            [advice],
        )


def _past_root_constants(signature: Application, demand: Demand, place: Place) -> Iterator[Finding]:
    member, shader_type = demand
    hlsl, written = member.trace.program.hlsl, member.declaration.written
    for slot in signature.covering(place):
        if slot.kind != RootKind.CONSTANTS or not slot.is_visible_to(shader_type):
            continue
        read = hlsl.furthest_read(written) if hlsl and written else None
        if read is None or (dwords := whole_words(read.end) // 4) <= slot.length:
            continue
        label, supplied = member.resource.label, counted(slot.length, "DWORD")
        yield Finding(
            PAST_ROOT_CONSTANTS,
            f"{label} at {place} is read up to DWORD {dwords:,}, and its root constants have only"
            f" {supplied}",
            [label],
            [
                locate(member)._replace(span=read.span, label=f"this ends at byte {read.end:,}"),
                Location(slot.span, f"{slot.name} supplies {supplied}", member.stage),
            ],
            ["DXC does not object, and what is read past the end is undefined."],
            CoverRootConstants(signature, slot, dwords),
        )


def _uncovered(
    pipeline: Pipeline, signature: Application, slots: Sequence[Slot], demand: Demand, place: Place
) -> Finding:
    """Build the finding for a resource that the root signature does not cover.

    `slots` are those of the signature that have the class and the space of `place`.
    """
    member, shader_type = demand
    label, causes = member.resource.label, placement_causes(pipeline, [member])
    subject = label if member.resource.name is None else f"{label} at {place}"
    touching = [slot for slot in slots if slot.place.overlaps(needed_registers(place))]
    visible = [slot for slot in touching if slot.is_visible_to(shader_type)]
    rule = NOT_IN_ROOT_SIGNATURE
    # A visible slot that covers the place can fail it only by being a root descriptor.
    if descriptor := next((slot for slot in signature.covering(place) if slot in visible), None):
        rule, reason = BAD_ROOT_SIGNATURE, why_table_needed(descriptor, member)
        summary = f"{subject} {reason}, and so cannot be a root descriptor"
        causes.append(
            "A root descriptor is only the address of a buffer, so it has no counter and no format."
        )
    elif visible:
        summary = f"{subject} does not lie inside one range of the root signature"
    elif touching:
        summary = f"{subject} is not in the root signature for the {shader_type} shader"
    else:
        summary = f"{subject} is not in the root signature"
    return Finding(
        rule,
        summary,
        [label],
        [locate(member), *_signature_side(signature, slots, touching, place, member.stage)],
        causes,
        FitApplication(signature, [demand], f"do not use {label} in the {shader_type} shader"),
    )


def needed_registers(place: Place) -> Place:
    """Return what a root signature must cover. Of an unbounded array, that is only the start."""
    return place if place.slots else place.start


def _signature_side(
    signature: Application,
    slots: Sequence[Slot],
    touching: Sequence[Slot],
    place: Place,
    stage: int,
) -> list[Location]:
    """Point at the slots that touch a place, or else at the nearest, or else at the signature."""
    if touching:
        return [Location(slot.span, describe_parameter(slot), stage) for slot in touching[:SHOWN]]
    if slots:
        nearest = min(slots, key=lambda slot: abs(slot.place.binding - place.binding))
        return [Location(nearest.span, f"the nearest is {describe_parameter(nearest)}", stage)]
    assert place.register_class, "a root signature is held only against registers"
    lack = f"this root signature has no {place.register_class.letter} register in space{place.set}"
    return [Location(signature.span, lack, stage)]
