"""A resource as its input declares it, before it is numbered."""

from collections.abc import Callable
from typing import NamedTuple

from .heap import Heap
from .hlsl import Annotations, Variable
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
    """The name and the members of a buffer, where the input has them."""

    name: str
    """GLSL's block name, by which stages match their blocks. It may be empty."""
    members: tuple[tuple[str, int | None], ...]
    """The name and the offset of each member. Either may be unknown."""


class Declaration(NamedTuple):
    """One resource, with its type and the place that it asks for, if any."""

    id: int
    """The id of the resource, which stays the same at every step."""
    name: str | None
    label: str
    """The name, or a stand-in for it if the resource has none."""
    type: ResourceType
    length: int
    """The number of descriptors, or 0 if the array is unbounded."""
    origin: Origin
    set: int | None
    binding: int | None
    """The binding or the first register that the resource asks for, within `set`."""
    order: int | None = None
    """LLVM's order ID, for an implicit resource."""
    is_counter: bool = False
    owner: int | None = None
    """For a counter, the id of its buffer, if that is known."""
    counter_of: str | None = None
    heap: Heap | None = None
    symbol: str = ""
    """The symbol that identifies the resource in its input. Namesakes may differ in this."""
    block: Block | None = None
    is_aliased: bool = False
    """Whether the declaration says that other names reach the same memory."""
    in_vulkan_heap: bool = False
    """Whether the resource comes from a heap of VK_EXT_descriptor_heap, which has no binding."""
    counter_order: str | None = None
    """For an explicit counter, the order in which its call's set and binding were read."""
    written: Variable | None = None
    """The declaration in HLSL, if there is one."""
    span: Span | None = None
    """Where the user's files declare the resource. A binary needs debug information for this."""
    find_first_lookup: Callable[[], Span | None] | None = None
    """For a view of a heap in source, finds where a caller first chooses an index into it."""
    label_in_ir: str = ""
    """For a view of a heap in source, its label in the IR, by which JSON sorts the views."""
    type_reason: str = ""
    """A sentence that explains the descriptor type, if no source shows it."""
    binding_reason: str = ""
    """For compiled code whose source is known, what the source says about the binding."""
    has_counter: bool = False
    """Whether a DXIL container says that this buffer has a counter."""
    turn: str = ""
    """A sentence that explains `order`, where that is not the order of the declarations."""
    is_rebound: bool = False
    """Whether a what-if has given a binary's resource its place. Edited IR records that itself."""

    def at(self, set: int, binding: int) -> Place:
        """Return the place that the resource would take at a set and a binding."""
        return place_of(self.type.register_class, self.length, set, binding)

    @property
    def asked(self) -> Place | None:
        """The place that the declaration asks for, or None if the numbering must choose."""
        if self.set is None or self.binding is None:
            return None
        return self.at(self.set, self.binding)

    @property
    def annotations(self) -> Annotations:
        """The annotations in HLSL. They are all empty if the resource has no HLSL."""
        return self.written.annotations if self.written else Annotations()
