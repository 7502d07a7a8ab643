"""A pipeline against its root signature, as DXC's validator has it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from ...limits import U32
from ...model.application import EVERY_STAGE, Application, Slot
from ...model.needs import spell_range, spell_table
from ...model.place import NumberSpace
from ...model.root_signature import HEAP_FLAGS
from ...model.target import DIRECTX
from ...pipeline import Pipeline, StageResource
from ...prose import listed
from ..application import (
    User,
    can_hold,
    either_side,
    needs_a_table,
    their_side,
    users_by_application,
)
from ..finding import Finding, Remedy, Rule, Severity
from ..members import SHOWN, histories, labels, locate
from ..remedies import Remedies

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
RULES = (NOT_IN_ROOT_SIGNATURE, BAD_ROOT_SIGNATURE)

_MOST_OVERLAPS = 100


def check_root_signature(pipeline: Pipeline, remedies: Remedies) -> Iterator[Finding]:
    for signature, users in users_by_application(pipeline, DIRECTX).items():
        stage = users[0].member.stage if users else 0
        for span, what, fix in signature.flaws:
            at = their_side(span, "Direct3D refuses this", stage)
            yield Finding(
                BAD_ROOT_SIGNATURE,
                what,
                [],
                [at],
                ["No root signature can be created from it."],
                Remedy(fix),
            )
        spaces: dict[NumberSpace, list[Slot]] = defaultdict(list)
        for slot in sorted(signature.slots, key=lambda own: own.place.rank):
            spaces[slot.place.number_space].append(slot)
        yield from islice(_overlaps(spaces.values(), stage), _MOST_OVERLAPS)
        yield from _flags(signature, users)
        for user in users:
            if place := user.member.resource.place:
                yield from _coverage(
                    pipeline, signature, spaces[place.number_space], user, remedies
                )


def describe_slot(slot: Slot) -> str:
    stages = "all stages" if slot.stages == EVERY_STAGE else f"the {listed(slot.stages)} shader"
    return f"{slot.place} ({', '.join(filter(None, [slot.name, slot.kind]))}, for {stages})"


def _overlaps(spaces: Iterable[Sequence[Slot]], stage: int) -> Iterator[Finding]:
    for slots in spaces:
        for at, slot in enumerate(slots):
            for other in _rivals(slot, islice(slots, at + 1, None)):
                yield Finding(
                    BAD_ROOT_SIGNATURE,
                    f"two ranges of the root signature overlap at {other.place.start}",
                    [],
                    [their_side(own.span, describe_slot(own), stage) for own in (other, slot)],
                    ["A register may be given twice only to different stages."],
                    Remedy(
                        "remove or move one of them, or give each the visibility of its own stage"
                    ),
                )


def _rivals(slot: Slot, higher: Iterable[Slot]) -> Iterator[Slot]:
    touching = takewhile(lambda own: own.place.overlaps(slot.place), higher)
    return (own for own in touching if not own.stages.isdisjoint(slot.stages))


def _flags(signature: Application, users: Sequence[User]) -> Iterator[Finding]:
    wrong: dict[str, list[StageResource]] = defaultdict(list)
    for member, shader_type in users:
        heap, denial = member.resource.heap, f"DENY_{shader_type.upper()}_SHADER_ROOT_ACCESS"
        if heap and member.resource.is_heap_view and HEAP_FLAGS[heap] not in signature.flags:
            wrong[HEAP_FLAGS[heap]].append(member)
        elif member.resource.place and denial in signature.flags:
            wrong[denial].append(member)
    for flag, members in wrong.items():
        is_denial, names = flag in signature.flags, labels(members)
        has = f"has {flag}" if is_denial else f"lacks {flag}"
        yield Finding(
            NOT_IN_ROOT_SIGNATURE,
            "the shader uses"
            f" {listed(names, 3) if is_denial else members[0].resource.subject}, and the"
            f" root signature {has}",
            names,
            [
                *map(locate, members[:SHOWN]),
                their_side(signature.span, f"RootFlags {has}", members[0].stage),
            ],
            [
                "That flag hides every parameter from the stage."
                if is_denial
                else "A heap can be indexed only if the root signature allows it."
            ],
            Remedy(
                f"remove {flag} from RootFlags" if is_denial else f"add {flag} to RootFlags",
                alternative="or use no resource in that stage"
                if is_denial
                else "or declare the resources with registers",
            ),
        )


def _coverage(
    pipeline: Pipeline,
    signature: Application,
    slots: Sequence[Slot],
    user: User,
    remedies: Remedies,
) -> Iterator[Finding]:
    member, shader_type = user
    place, label = member.resource.place, member.resource.label
    assert place and place.register_class, "only registers are checked"
    needed = (
        place if place.slots else place.start
    )  # Of an unbounded array, the start must be there.
    touching = [own for own in slots if own.place.overlaps(needed)]
    covering = signature.covering(place)
    if any(can_hold(own, user) for own in covering):
        return
    visible = [own for own in touching if own.is_visible_to(shader_type)]
    is_clear = not any(
        own.place.overlaps(place) and own.is_visible_to(shader_type) for own in slots
    )
    table, code = (
        spell_table([place if is_clear else needed], [shader_type]),
        NOT_IN_ROOT_SIGNATURE,
    )
    subject = label if member.resource.name is None else f"{label} at {place}"
    if root := next((own for own in covering if own in visible), None):
        code, summary = (
            BAD_ROOT_SIGNATURE,
            f"{subject} {needs_a_table(root, member)}, and so cannot be a root descriptor",
        )
        fix = f"put {spell_table([place], root.stages)} in place of {root.name}"
    elif visible:
        spans = [needed, *(own.place for own in visible)]
        first, last = min(own.binding for own in spans), max(own.last for own in spans)
        whole = replace(place, binding=first, slots=last - first + 1 if last < U32 else 0)
        summary = f"{subject} does not lie inside one range of the root signature"
        fix = (
            f"put {spell_range(whole)} in a table, in place of"
            f" {listed(str(own.place) for own in visible)}"
        )
    else:
        summary = f"{subject} is not in the root signature" + (
            f" for the {shader_type} shader" if touching else ""
        )
        fix = f"add {table} to the root signature"
        is_alone = covering and sum(own.place.overlaps(covering[0].place) for own in slots) == 1
        if is_alone and not remedies.ties.has_strangers(member):
            fix = (
                f"give {touching[0].place} the visibility SHADER_VISIBILITY_ALL in the root"
                " signature"
            )
    shown = (
        touching[:SHOWN]
        or sorted(slots, key=lambda own: abs(own.place.binding - place.binding))[:1]
    )
    theirs = [
        their_side(
            own.span,
            f"{'' if touching else 'the nearest is '}{describe_slot(own)}",
            member.stage,
        )
        for own in shown
    ]
    lacks = f"this root signature has no {place.register_class.letter} register in space{place.set}"
    yield Finding(
        code,
        summary,
        [label],
        [locate(member), *(theirs or [their_side(signature.span, lacks, member.stage)])],
        histories(pipeline, [member]),
        either_side(
            remedies.move_to_vacancy([member]),
            f"do not use {label} in the {shader_type} shader",
            fix,
        ),
    )
