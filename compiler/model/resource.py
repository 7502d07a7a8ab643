"""A resource as a layout lists it."""

from dataclasses import dataclass

from .declaration import Origin
from .heap import COUNTER_SUFFIX, Heap
from .place import NumberSpace, Place, RegisterClass, place_of
from .resource_type import ResourceType


@dataclass(frozen=True, slots=True)
class Resource:
    """A resource with its name, place and type.

    For DirectX, `set` is the space and `binding` is the first register.
    """

    name: str | None
    set: int | None
    binding: int | None
    count: int
    """The number of descriptors, or 0 if the array is unbounded."""
    origin: Origin
    counter_of: str | None
    used: bool
    line: int

    # The fields below are the engine's own, and no part of the public API.
    id: int
    """The id stays the same at every step."""
    type: ResourceType
    label: str
    """The name, or a stand-in for it if the resource has none."""
    place: Place | None
    owner: int | None = None
    """For a counter, the id of its buffer."""
    heap: Heap | None = None
    """For an array that stands for a heap, that heap."""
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

    # The properties below are no part of the public API either.

    @property
    def is_heap_view(self) -> bool:
        """Whether the resource comes from a heap of the API itself, and so needs no place."""
        has_heaps = self.register_class is not None or self.in_vulkan_heap
        return has_heaps and self.origin == Origin.HEAP

    @property
    def is_absent(self) -> bool:
        """Whether the resource is only declared: nothing uses it, and it has no place."""
        return not self.used and self.place is None and self.heap is None

    @property
    def is_counter(self) -> bool:
        return self.owner is not None or self.counter_of is not None

    @property
    def subject(self) -> str:
        """What a sentence calls the resource. An array of a heap goes by the heap's name."""
        return f"the {self.heap.noun}" if self.heap else self.label

    @property
    def known_as(self) -> str | None:
        """The name that identifies the resource across stages: its heap, or its qualified name."""
        return self.heap or (self.name and self.label)

    @property
    def where(self) -> str:
        """The place as text, or "unbound"."""
        return str(self.place or "unbound")

    @property
    def number_space(self) -> NumberSpace:
        return self.register_class, self.set

    def at(self, set: int, binding: int) -> Place:
        """Return the place that the resource would take at a set and a binding."""
        return place_of(self.register_class, self.count, set, binding)


def array_suffix(count: int) -> str:
    return "" if count == 1 else f"[{count or ''}]"


def place_order(resource: Resource) -> tuple[bool, tuple[int, int, int], str, int]:
    """Return the key that sorts resources by place, with the unbound ones last."""
    place = resource.place or resource.at(resource.set or 0, 0)
    return resource.place is None, place.rank, resource.label if resource.heap else "", resource.id


def common_name(resource: Resource) -> str:
    """Return a name that is the same with every compiler.

    Compilers name counters differently: DXC's `counter.var.Queue` is LLVM's `Queue.counter`.
    """
    return resource.counter_of + COUNTER_SUFFIX if resource.counter_of else resource.label
