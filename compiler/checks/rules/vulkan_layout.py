"""A pipeline against its Vulkan layout: by place, type, count and stage, and push constants."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...model.application import EVERY_STAGE, RAY_TRACING, Application, Slot
from ...model.needs import needed_slot, stages_of, whole_words
from ...model.place import Place
from ...model.push_constant import PushConstant
from ...model.target import SPIRV
from ...model.vulkan import INLINE, stage_names
from ...pipeline import Pipeline
from ...prose import listed
from ..application import User, either_side, layout_faults, their_side, users_by_application
from ..finding import Finding, Remedy, Rule, Severity
from ..members import categories, histories, labels, locate
from ..remedies import Remedies

NOT_IN_LAYOUT = Rule(
    "not-in-layout",
    Severity.ERROR,
    "The Vulkan layout lacks a binding or push constants that are used.",
    judges_application=True,
)
LAYOUT_MISMATCH = Rule(
    "layout-mismatch",
    Severity.ERROR,
    "The layout has it, with the wrong type, size or stages.",
    judges_application=True,
)
RULES = (NOT_IN_LAYOUT, LAYOUT_MISMATCH)

_RULES = {"place": "07988", "stage": "07988", "type": "07990", "count": "07991"}
_PUSH_STAGE, _PUSH_BYTES = "07987", "10069"
"""The numbers of the VUIDs, which are the same for each kind of pipeline."""
_OLD_RULES = {"Graphics": "00756", "Compute": "00703", "RayTracing": "03427"}
"""Vulkan 1.3.239 has one for all of these."""


def check_vulkan_layout(pipeline: Pipeline, remedies: Remedies) -> Iterator[Finding]:
    for layout, users in users_by_application(pipeline, SPIRV).items():
        on_place: dict[Place, list[User]] = defaultdict(list)
        faults: dict[tuple[Place, str], list[User]] = defaultdict(list)
        for user in users:
            if place := user.member.resource.place:
                on_place[place].append(user)
                for fault in layout_faults(layout.bindings.get(place), user):
                    faults[place, fault].append(user)
        for (place, fault), own in faults.items():
            move = remedies.move_to_vacancy([user.member for user in own])
            yield _finding(pipeline, layout, fault, own, on_place[place], move)
        for stage, trace in pipeline.stages(SPIRV):
            for block in (own for own in trace.program.push_constants if own.used):
                types = [entry.shader_type for entry in trace.program.entries]
                found = [_push_finding(layout, stage, block, type) for type in types]
                # Which of several entry points uses it is not known.
                yield from filter(None, found[:1] if all(found) else ())


def _vuid(shader_type: str, number: str) -> str:
    kind = "Graphics" if shader_type in EVERY_STAGE - {"compute"} else "Compute"
    kind = "RayTracing" if shader_type in RAY_TRACING else kind
    prefix = f"VUID-Vk{kind}PipelineCreateInfo{'KHR' if kind == 'RayTracing' else ''}-layout-"
    return (
        f"The validation layer calls this {prefix}{number}; an older one,"
        f" {prefix}{_OLD_RULES[kind]}."
    )


def _finding(
    pipeline: Pipeline,
    layout: Application,
    fault: str,
    users: Sequence[User],
    everyone: Sequence[User],
    move: Remedy | None,
) -> Finding:
    """`everyone` is all who are on that binding, and whom a change to the layout must suit."""
    members = list(dict.fromkeys(user.member for user in users))
    resource, names = members[0].resource, listed(labels(members))
    place, stages = resource.place, stage_names(stages_of([user.shader_type for user in users]))
    assert place, "only what has a place is checked"
    slot = layout.bindings.get(place)
    is_, needs = ("is", "needs") if len(labels(members)) == 1 else ("are", "need")
    needed = needed_slot(place, [(user.member.resource, user.shader_type) for user in everyone])
    if slot is None:
        summary = f"{names} {is_} at {place}, which the layout does not have"
        ours, theirs = (
            f"do not use {names}",
            f"add {describe_binding(needed)} to set {place.set} of the layout",
        )
        same_set = [own for own in layout.slots if own.place.set == place.set]
        has = (
            f"has {listed(str(own.place.binding) for own in same_set)}"
            if same_set
            else "is not there"
        )
        other = their_side(
            same_set[0].span if same_set else layout.span,
            f"set {place.set} of the layout {has}",
            members[0].stage,
        )
    else:
        summary, ours, theirs = {
            "type": (
                f"{names} {needs} {listed(categories(members))} at {place}, and the layout"
                f" has {slot.kind}",
                f"declare {names} as what a {slot.kind} holds",
                f"give {place} the descriptorType {describe_type(needed)} in the layout",
            ),
            "count": (
                f"{names} {needs} {needed.length:,} descriptors at {place}, and the layout"
                f" has {1 if slot.kind == INLINE else slot.length:,}",
                f"shorten {names} to fit",
                f"give {place} a descriptorCount of {needed.length:,} in the layout",
            ),
            "stage": (
                f"{names} {is_} used by {listed(stages)}, and the layout gives {place} to"
                f" {listed(stage_names(slot.stages)) or 'no stage'} only",
                f"do not use {names} in that stage",
                f"add {listed(stages)} to the stageFlags of {place} in the layout",
            ),
        }[fault]
        other = their_side(slot.span, f"the layout has {describe_binding(slot)}", members[0].stage)
    return Finding(
        LAYOUT_MISMATCH if slot else NOT_IN_LAYOUT,
        summary,
        labels(members),
        [*map(locate, members), other],
        [*histories(pipeline, members), _vuid(users[0].shader_type, _RULES[fault])],
        either_side(move, ours, theirs),
    )


def describe_type(slot: Slot) -> str:
    return f"{slot.kind} with {listed(slot.mutable_types)}" if slot.mutable_types else slot.kind


def describe_binding(slot: Slot) -> str:
    count = "" if slot.length == 1 else f"{slot.length:,} × "
    stages = listed(stage_names(slot.stages)) or "no stage"
    return f"binding {slot.place.binding} ({count}{describe_type(slot)}, for {stages})"


def _push_finding(
    layout: Application, stage: int, block: PushConstant, shader_type: str
) -> Finding | None:
    stages = stages_of([shader_type])
    visible = [own for own in layout.push_ranges if not own.stages.isdisjoint(stages)]
    covered = block.offset
    for own in sorted(visible):
        covered = max(covered, own.end) if own.offset <= covered else covered
    if covered >= block.end:
        return None
    touching = [
        own for own in layout.push_ranges if own.offset < block.end and block.offset < own.end
    ]
    needs, flags = (
        f"{block.label} needs {block.extent} of push constants",
        listed(stage_names(stages)),
    )
    nearest = next(iter(visible or touching), None)
    if nearest is None:
        summary, label = (
            f"{needs}, and the layout has no such range",
            "no push constant range has those bytes",
        )
    else:
        label = (
            f"{nearest.size:,} bytes at {nearest.offset:,}, for"
            f" {listed(stage_names(nearest.stages))}"
        )
        summary = f"{needs} in {flags}, and the layout has {label}"
    if visible:
        start, end = min(visible[0].offset, block.offset), max(visible[0].end, block.end)
        fix = (
            f"give the range for {flags} the offset {start} and the size {whole_words(end - start)}"
        )
    else:
        fix = (
            f"add a push constant range for {flags}, with offset {block.offset} and size"
            f" {whole_words(block.size)}"
        )
    return Finding(
        LAYOUT_MISMATCH if nearest else NOT_IN_LAYOUT,
        summary,
        [block.label],
        [
            their_side(block.span, needs, stage),
            their_side(nearest.span if nearest else layout.span, label, stage),
        ],
        [_vuid(shader_type, _PUSH_BYTES if visible else _PUSH_STAGE)],
        Remedy(fix, alternative=f"or keep {block.label} within what the layout gives that stage"),
    )
