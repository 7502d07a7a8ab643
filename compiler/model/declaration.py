"""A resource as its input declares it, before it is numbered."""

from typing import NamedTuple

from .heap import Heap
from .hlsl import Variable
from .place import Place, place_of
from .resource_type import ResourceType
from .span import Span
from .word import Word


class Origin(Word):
    """Who chooses a resource's place."""

    EXPLICIT = "explicit"
    IMPLICIT = "implicit"
    HEAP = "heap"


class Block(NamedTuple):
    """What a buffer holds, where the input says."""

    name: str
    """GLSL's block name, which stages know it by. It may be empty, as may a member's."""
    members: tuple[tuple[str, int | None], ...]
    """Each with its offset, where that is known."""


class Declaration(NamedTuple):
    id: int
    """The resource's, at every step."""
    name: str | None
    label: str
    """The name, or what stands in for one."""
    type: ResourceType
    length: int
    """How many descriptors; 0 if unbounded."""
    origin: Origin
    set: int | None
    binding: int | None
    """With `set`, what it asks for."""
    order: int | None = None
    """LLVM's order ID, for an implicit resource."""
    is_counter: bool = False
    owner: int | None = None
    """For a counter, its buffer, if that is known."""
    counter_of: str | None = None
    heap: Heap | None = None
    symbol: str = ""
    """What the compiler knows it by. Two resources with one name may differ in this."""
    block: Block | None = None
    is_aliased: bool = False
    """Whether it says that other names reach its memory."""
    in_vulkan_heap: bool = False
    """Whether it comes from a heap of VK_EXT_descriptor_heap, which has no binding."""
    counter_order: str | None = None
    """For an explicit counter, how its call was read."""
    written: Variable | None = None
    """Its declaration in HLSL, if there is one."""
    span: Span | None = None
    """Where the user's files declare it. A binary tells only in its debug information."""
    first_lookup: Span | None = None
    """For a view of a heap in source, where a caller first chooses an index into it."""
    label_in_ir: str = ""
    """For a view of a heap whose label is in the source's terms, the label that orders it."""
    type_reason: str = ""
    """Why it has its descriptor type, if no source shows that."""
    binding_reason: str = ""
    """For compiled code whose source is known, what the source says about the binding."""
    has_counter: bool = False
    """Whether a DXIL container says that this buffer has a counter."""
    turn: str = ""
    """A sentence that explains `order`, where that is not the order of the declarations."""
    is_rebound: bool = False
    """Whether a what-if has given a binary's resource its place. Edited IR records that itself."""

    def at(self, set: int, binding: int) -> Place:
        return place_of(self.type.register_class, self.length, set, binding)

    @property
    def asked(self) -> Place | None:
        if self.set is None or self.binding is None:
            return None
        return self.at(self.set, self.binding)
