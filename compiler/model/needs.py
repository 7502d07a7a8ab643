"""Works out the bindings that shaders need, and spells them as parts of a root signature."""

from collections.abc import Collection, Iterable, Sequence

from .application import EVERY_STAGE, Slot
from .place import Place
from .resource import Resource
from .root_signature import visibility_of
from .span import Span
from .vulkan import COMBINABLE, COMBINED, MUTABLE

UNBOUNDED_COUNT = 1024
"""A runtime array is given this many descriptors, since only the application knows its length."""


def stages_of(shader_types: Iterable[str]) -> frozenset[str]:
    """Return the stages in which shaders of these types run. A library may run in any stage."""
    types = frozenset(shader_types)
    return types if types <= EVERY_STAGE else EVERY_STAGE


def whole_words(size: int) -> int:
    """Round a number of bytes up to a multiple of four."""
    return -(-size // 4) * 4


def needed_slot(place: Place, users: Sequence[tuple[Resource, str]]) -> Slot:
    """Return the Vulkan binding that suits the users, which are resources with shader types."""
    types = sorted({resource.descriptor_type for resource, _ in users if resource.descriptor_type})
    if len(types) > 1 and COMBINABLE.issuperset(types):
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


def spell_range(place: Place, arguments: Sequence[str] = (), keyword: str | None = None) -> str:
    """Spell a range of a descriptor table, such as `SRV(t0, numDescriptors = 4)`."""
    assert place.register_class, "a range is of registers"
    parts = [f"{place.register_class.letter}{place.binding}"]
    if place.slots != 1:
        parts.append(f"numDescriptors = {place.slots or 'unbounded'}")
    if place.set:
        parts.append(f"space = {place.set}")
    return f"{keyword or place.register_class}({', '.join([*parts, *arguments])})"


def spell_table(places: Sequence[Place], stages: Collection[str]) -> str:
    parts, visibility = list(map(spell_range, places)), visibility_of(stages)
    if not visibility.endswith("_ALL"):
        parts.append(f"visibility = {visibility}")
    return f"DescriptorTable({', '.join(parts)})"
