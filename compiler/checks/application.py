"""What the checks against a layout and against a root signature share."""

from typing import NamedTuple

from ..model.application import Application, Slot
from ..model.resource_type import ResourceKind
from ..model.root_signature import RootKind
from ..model.span import Span
from ..model.target import Target
from ..model.vulkan import INLINE, suits
from ..pipeline import Pipeline, StageResource
from .finding import Location, Remedy

_BUFFERS = (
    ResourceKind.RawBuffer,
    ResourceKind.StructuredBuffer,
    ResourceKind.CBuffer,
    ResourceKind.RTAccelerationStructure,
)
"""What a root descriptor, which is only an address, can stand for."""


class User(NamedTuple):
    """A resource, with the type of shader that uses it."""

    member: StageResource
    shader_type: str


def users_by_application(
    pipeline: Pipeline, target: Target | None = None
) -> dict[Application, list[User]]:
    found: dict[Application, dict[tuple[int, int, str], User]] = {}
    bound = dict.fromkeys(
        (pipeline.application_of(stage, entry), stage, entry.shader_type, entry.resources)
        for stage, entry in (pipeline.entries(target) if pipeline.applications else ())
    )
    for application, stage, shader_type, resources in bound:
        if application:
            users = found.setdefault(application, {})
            for member in pipeline.members(stage, sorted(resources)):
                users[stage, member.resource.id, shader_type] = User(member, shader_type)
    return {application: list(users.values()) for application, users in found.items()}


def their_side(span: Span, label: str, stage: int) -> Location:
    return Location(span, label, stage)


def can_hold(slot: Slot, user: User) -> bool:
    if slot.place.register_class is None:
        return not layout_faults(slot, user)
    return slot.is_visible_to(user.shader_type) and not needs_a_table(slot, user.member)


def layout_faults(slot: Slot | None, user: User) -> list[str]:
    if slot is None:
        return ["place"]
    resource = user.member.resource
    is_bytes = slot.kind == INLINE
    tests = {
        "type": resource.descriptor_type and not suits(slot, resource.descriptor_type),
        "count": resource.count > (1 if is_bytes else slot.length),
        "stage": not slot.is_visible_to(user.shader_type),
    }
    return [fault for fault, has_it in tests.items() if has_it]


def needs_a_table(slot: Slot, member: StageResource) -> str:
    """What it is, if that is too much for a root descriptor."""
    if slot.kind != RootKind.DESCRIPTOR:
        return ""
    if member.trace.program.has_counter(member.resource.id):
        return "has a counter"
    return "" if member.resource.type.kind in _BUFFERS else "is a texture or a typed buffer"


def either_side(move: Remedy | None, in_shader: str, in_application: str) -> Remedy:
    """`in_shader` is for where no move will do."""
    if move and move.changes:
        return move._replace(alternative=f"or {in_application}")
    return Remedy(in_application, alternative=f"or {in_shader}")
