"""Whether declarations in two stages stand for one resource. A name alone does not settle it."""

import re

from ..model.declaration import Block
from ..pipeline import StageResource

COMBINABLE = {"SAMPLER", "SAMPLED_IMAGE", "COMBINED_IMAGE_SAMPLER"}
_SHAPE = re.compile(r"(?:RW)?(Texture\w+)|ConstantBuffer<(.+)>")
_NO_BLOCK = Block("", ())


def role(member: StageResource) -> str:
    """Its descriptor type or class. A combined image sampler is known by its image."""
    category = member.resource.type.category
    return "SAMPLED_IMAGE" if category == "COMBINED_IMAGE_SAMPLER" else category


def is_pair(a: StageResource, b: StageResource) -> bool:
    """Whether they are an image and a sampler."""
    return {role(a), role(b)} == {"SAMPLED_IMAGE", "SAMPLER"}


def are_one(a: StageResource, b: StageResource) -> bool:
    """On one slot, any sign of it will do. On two, nothing may speak against it."""
    first, second = a.resource, b.resource
    if first.heap or second.heap:
        return first.heap == second.heap and a.trace.target == b.trace.target
    if role(a) != role(b):
        return False
    x, y = _block(a), _block(b)
    named_alike = first.known_as is not None and first.known_as == second.known_as
    other_types = bool(x.name and y.name) and x.name != y.name
    if first.place and second.place and first.place.start == second.place.start:
        related = named_alike or (x.name != "" and x.name == y.name)
        return related and not _clash(x, y, other_types)
    shapes = {shape[1] or shape[2] for r in (first, second) if (shape := _SHAPE.match(r.type.hlsl))}
    return named_alike and not other_types and len(shapes) < 2 and _start_alike(x, y)


def _block(member: StageResource) -> Block:
    return member.trace.program.declarations[member.resource.id].block or _NO_BLOCK


def _start_alike(x: Block, y: Block) -> bool:
    """A stage may leave out the members at the end."""
    return all(
        (offset == other_offset or None in (offset, other_offset))
        and (name == other or not (name and other))
        for (name, offset), (other, other_offset) in zip(x.members, y.members, strict=False)
    )


def _clash(x: Block, y: Block, other_types: bool) -> bool:
    """Whether two blocks give the same bytes to members that have nothing in common."""
    if not (x.members and y.members) or x.members[0][1] != y.members[0][1]:
        return False
    if _start_alike(x, y) or not set(x.members).isdisjoint(own for own in y.members if own[0]):
        return False
    return other_types or any(a[1] != b[1] for a, b in zip(x.members, y.members, strict=False))
