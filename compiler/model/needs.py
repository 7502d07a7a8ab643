"""What shaders need of an application, and a root signature's words for it."""

from collections.abc import Collection, Iterable, Sequence

from .application import EVERY_STAGE, Slot
from .place import Place
from .resource import Resource
from .root_signature import visibility_of
from .span import Span
from .vulkan import COMBINED, MUTABLE

UNBOUNDED_COUNT = 1024
"""What a Vulkan layout gives a runtime array, whose real length only the application knows."""


def stages_of(shader_types: Iterable[str]) -> frozenset[str]:
    """A library's code may run in any stage."""
    types = frozenset(shader_types)
    return types if types <= EVERY_STAGE else EVERY_STAGE


def whole_words(size: int) -> int:
    return -(-size // 4) * 4


def needed_slot(place: Place, users: Sequence[tuple[Resource, str]]) -> Slot:
    """The one Vulkan binding that suits these resources, each with its type of shader."""
    types = sorted({resource.descriptor_type for resource, _ in users if resource.descriptor_type})
    if len(types) > 1 and {"SAMPLER", "SAMPLED_IMAGE", COMBINED}.issuperset(types):
        types = [COMBINED]
    return Slot(
        place,
        types[0] if len(types) == 1 else MUTABLE,
        max(resource.count or UNBOUNDED_COUNT for resource, _ in users),
        stages_of(type for _, type in users),
        Span("", 0),
        ", ".join(dict.fromkeys(str(resource.heap or resource.label) for resource, _ in users)),
        () if len(types) == 1 else tuple(types),
    )


def spell_range(place: Place) -> str:
    assert place.register_class, "a range is of registers"
    parts = [f"{place.register_class.letter}{place.binding}"]
    if place.slots != 1:
        parts.append(f"numDescriptors = {place.slots or 'unbounded'}")
    if place.set:
        parts.append(f"space = {place.set}")
    return f"{place.register_class}({', '.join(parts)})"


def spell_table(places: Sequence[Place], stages: Collection[str]) -> str:
    parts, visibility = list(map(spell_range, places)), visibility_of(stages)
    if not visibility.endswith("_ALL"):
        parts.append(f"visibility = {visibility}")
    return f"DescriptorTable({', '.join(parts)})"
