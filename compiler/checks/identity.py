"""Decides whether declarations in two stages stand for one resource. A name does not settle it."""

import re
from collections.abc import Hashable

from ..model.declaration import Block
from ..model.vulkan import COMBINED
from ..pipeline import StageResource

_SHAPE = re.compile(r"(?:RW)?(Texture\w+)|ConstantBuffer<(.+)>")
_NO_BLOCK = Block("", ())


def role(member: StageResource) -> str:
    """Return the descriptor type or class. A combined image sampler counts as its image."""
    category = member.resource.type.category
    return "SAMPLED_IMAGE" if category == COMBINED else category


def are_image_and_sampler(first: StageResource, second: StageResource) -> bool:
    return {role(first), role(second)} == {"SAMPLED_IMAGE", "SAMPLER"}


def are_one_resource(first: StageResource, second: StageResource) -> bool:
    """Say whether two stages' declarations mean the same resource.

    On one slot, a common name or block name is enough, unless the contents clash.

    On different slots, the names must be equal, and so must all that is known of the contents.
    """
    resource, other = first.resource, second.resource
    if resource.heap or other.heap:
        return resource.heap == other.heap and first.trace.target == second.trace.target
    if role(first) != role(second):
        return False
    block, other_block = (member.declaration.block or _NO_BLOCK for member in (first, second))
    same_name = resource.known_as is not None and resource.known_as == other.known_as
    if resource.place and other.place and resource.place.start == other.place.start:
        same_block_name = block.name != "" and block.name == other_block.name
        return (same_name or same_block_name) and not _contents_clash(block, other_block)
    matches = (_SHAPE.match(type.hlsl) for type in (resource.type, other.type))
    shapes = {match[1] or match[2] for match in matches if match}
    return (
        same_name
        and len(shapes) < 2
        and not _names_differ(block, other_block)
        and _start_alike(block, other_block)
    )


def identity_of(member: StageResource) -> Hashable:
    """Return all that `are_one_resource` looks at. Members with equal results get equal answers."""
    resource = member.resource
    names = resource.known_as, resource.type.hlsl, member.declaration.block
    return member.trace.target, role(member), resource.set, resource.binding, names


def _names_differ(block: Block, other: Block) -> bool:
    return bool(block.name and other.name) and block.name != other.name


def _start_alike(block: Block, other: Block) -> bool:
    """Say whether two blocks agree on the names and offsets of the members that both have.

    A stage may leave out the members at the end of a block.
    """
    pairs = zip(block.members, other.members, strict=False)
    return all(
        (offset == other_offset or None in (offset, other_offset))
        and (name == other_name or not (name and other_name))
        for (name, offset), (other_name, other_offset) in pairs
    )


def _contents_clash(block: Block, other: Block) -> bool:
    """Say whether two blocks give the same bytes to members that have nothing in common."""
    offsets, other_offsets = ([offset for _, offset in side.members] for side in (block, other))
    if not offsets or offsets[:1] != other_offsets[:1] or _start_alike(block, other):
        return False
    if any(name for name, _ in set(block.members) & set(other.members)):
        return False
    common = min(len(offsets), len(other_offsets))
    return _names_differ(block, other) or offsets[:common] != other_offsets[:common]
