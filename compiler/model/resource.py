"""A resource as a layout lists it."""

from dataclasses import dataclass

from .declaration import Origin
from .heap import COUNTER_SUFFIX, Heap
from .place import NumberSpace, Place, RegisterClass, place_of
from .resource_type import ResourceType


@dataclass(frozen=True, slots=True)
class Resource:
    """One name, place and type. For DirectX, `set` and `binding` are space and first register."""

    name: str | None
    set: int | None
    binding: int | None
    count: int
    """0 if unbounded."""
    origin: Origin
    counter_of: str | None
    used: bool
    line: int

    # The fields below are the engine's own, and no part of the public API.
    id: int
    """The same at every step."""
    type: ResourceType
    label: str
    """The name, or what stands in for one."""
    place: Place | None
    owner: int | None = None
    """For a counter, its buffer."""
    heap: Heap | None = None
    """For a heap array, which heap."""
    in_vulkan_heap: bool = False

    @property
    def descriptor_type(self) -> str | None:
        return self.type.descriptor

    @property
    def register_class(self) -> RegisterClass | None:
        return self.type.register_class

    @property
    def hlsl_type(self) -> str:
        return self.type.hlsl if self.is_heap_view else self.type.hlsl + array_suffix(self.count)

    # Nor are these public.

    @property
    def is_heap_view(self) -> bool:
        """Whether it is a descriptor of a real heap, as DirectX has, and so needs no place."""
        has_heaps = self.register_class is not None or self.in_vulkan_heap
        return has_heaps and self.origin == Origin.HEAP

    @property
    def is_absent(self) -> bool:
        """Whether it is only declared: unused, and given no place."""
        return not self.used and self.place is None and self.heap is None

    @property
    def is_counter(self) -> bool:
        return self.owner is not None or self.counter_of is not None

    @property
    def subject(self) -> str:
        """What holds its place, for a sentence: a heap's arrays are bound as one."""
        return f"the {self.heap.noun}" if self.heap else self.label

    @property
    def known_as(self) -> str | None:
        """What ties it to a resource of another stage: its heap, or its name with any namespace."""
        return self.heap or (self.name and self.label)

    @property
    def where(self) -> str:
        """Its place, for a sentence."""
        return str(self.place or "unbound")

    @property
    def number_space(self) -> NumberSpace:
        return self.register_class, self.set

    def at(self, set: int, binding: int) -> Place:
        """The place that it would take there."""
        return place_of(self.register_class, self.count, set, binding)


def array_suffix(count: int) -> str:
    return "" if count == 1 else f"[{count or ''}]"


def place_order(resource: Resource) -> tuple[bool, tuple[int, int, int], str, int]:
    """For sorting: by place, and last those that have none."""
    place = resource.place or resource.at(resource.set or 0, 0)
    return resource.place is None, place.rank, resource.label if resource.heap else "", resource.id


def common_name(resource: Resource) -> str:
    """Each compiler has its own name for a counter, such as DXC's `counter.var.Queue`."""
    return resource.counter_of + COUNTER_SUFFIX if resource.counter_of else resource.label
