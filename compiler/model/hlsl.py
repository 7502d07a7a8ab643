"""What HLSL source says of its resources, before any compiler has its say."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from .application import Application
from .heap import Heap
from .push_constant import PushConstant
from .span import Span
from .target import SPIRV, Target

GLOBALS = "$Globals"
"""The constant buffer that holds the loose variables."""


class Annotations(NamedTuple):
    """As written. Which of them count is the numbering's business."""

    letter: str = ""
    register: int | None = None
    space: int | None = None
    vk_binding: int | None = None
    vk_set: int | None = None
    counter_binding: int | None = None
    combined: bool = False
    """`vk::combinedImageSampler`."""

    def names_a_place(self, target: Target) -> bool:
        return self.register is not None or (target == SPIRV and self.vk_binding is not None)

    @property
    def register_name(self) -> str:
        """Such as `t3` or `t3 space1`; empty if it names none."""
        if self.register is None:
            return ""
        name = f"{self.letter}{self.register}"
        return f"{name} space{self.space}" if self.space else name


class Whole(NamedTuple):
    """The global struct, or flattened array, that a resource is a part of."""

    name: str
    annotations: Annotations
    offset: int
    """How many descriptors of it come before this one."""
    length: int
    span: Span


class Variable(NamedTuple):
    """The declaration of a resource."""

    name: str
    type: str
    span: Span
    annotations: Annotations = Annotations()
    letter: str = ""
    """Of the registers that its type takes."""
    members: tuple[str, ...] = ()
    """What a constant buffer holds."""
    whole: Whole | None = None
    fields: tuple[str, ...] = ()
    """Like `members`, but those of the struct inside, where a buffer holds only that."""
    namespace: str = ""
    """Such as `a::b::`. No compiler keeps it in the name."""
    is_nested_array: bool = False
    """Whether it takes several subscripts, of which the IR makes one index."""


class Unread(NamedTuple):
    """Something that may concern resources, and that the reader did not understand."""

    span: Span
    what: str
    consequence: str
    advice: str = ""
    may_hide: bool = False
    """Whether a resource, or a use of one, may be missing from the layout because of it."""


class WrongHeap(NamedTuple):
    """A sampler from the heap of resources, or the other way round."""

    span: Span
    type: str
    heap: Heap


class Hlsl(NamedTuple):
    text: str
    """Of the main file."""
    variables: Sequence[Variable]
    push_constants: Sequence[PushConstant] = ()
    unread: Sequence[Unread] = ()
    root_signatures: Mapping[str, Callable[[], Application]] = {}
    """By entry point. They are parsed on demand, since only DirectX has a use for them."""
    wrong_heaps: Sequence[WrongHeap] = ()
