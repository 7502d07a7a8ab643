"""Describes the resources of a shader as its HLSL declares them, before any are numbered."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from .application import Application
from .heap import Heap
from .push_constant import PushConstant
from .span import Span
from .target import SPIRV, Target

GLOBALS = "$Globals"
"""The name of the constant buffer that holds the global variables outside any `cbuffer`."""
NOT_UNDERSTOOD = "not understood"


class Annotations(NamedTuple):
    """The annotations of a declaration. A compiler's numbering decides which of them count."""

    letter: str = ""
    register: int | None = None
    space: int | None = None
    vk_binding: int | None = None
    vk_set: int | None = None
    counter_binding: int | None = None
    combined: bool = False
    """Whether the declaration has `vk::combinedImageSampler`."""

    def names_a_place(self, target: Target) -> bool:
        return self.register is not None or (target == SPIRV and self.vk_binding is not None)

    @property
    def shift_letter(self) -> str:
        """The letter whose shift the register takes. A combined sampler follows its texture."""
        return "t" if self.combined and self.letter == "s" else self.letter

    @property
    def register_name(self) -> str:
        """The register as `t3` or `t3 space1`, or an empty string if the declaration names none."""
        if self.register is None:
            return ""
        name = f"{self.letter}{self.register}"
        return f"{name} space{self.space}" if self.space else name


class Whole(NamedTuple):
    """A global struct or a flattened array, of which a resource is one part."""

    name: str
    annotations: Annotations
    offset: int
    """The number of descriptors that come before this resource in the struct or the array."""
    length: int
    span: Span


class Variable(NamedTuple):
    """The declaration of a resource. Its span is the declared name."""

    name: str
    type: str
    span: Span
    annotations: Annotations = Annotations()
    letter: str = ""
    """The letter of the registers that the resource's type takes."""
    members: tuple[str, ...] = ()
    """The names of the variables in a constant buffer."""
    whole: Whole | None = None
    fields: tuple[str, ...] = ()
    """The same as `members`, but if the buffer holds only a struct, the names of its fields."""
    namespace: str = ""
    """The enclosing namespaces, such as `a::b::`. No compiler keeps them in the resource's name."""
    is_nested_array: bool = False
    """Whether the array takes several subscripts, which the IR combines into one index."""


class Unread(NamedTuple):
    """A piece of source that may concern resources, and that the reader did not understand."""

    span: Span
    what: str
    consequence: str
    advice: str = ""
    may_hide: bool = False
    """Whether a resource, or a use of a resource, may be missing from the layout as a result."""
    label: str = NOT_UNDERSTOOD
    """The words that a report puts under the span."""


class WrongHeap(NamedTuple):
    """A sampler that is taken from the resource heap, or a resource from the sampler heap."""

    span: Span
    type: str
    heap: Heap


class BufferRead(NamedTuple):
    """A read of a constant buffer."""

    end: int
    """The offset after the last byte of the member that is read, by Direct3D's packing rules."""
    span: Span


class Hlsl(NamedTuple):
    """What the reader of HLSL learns from the source, and the IR does not keep."""

    text: str
    """The text of the main file."""
    variables: Sequence[Variable]
    push_constants: Sequence[PushConstant] = ()
    unread: Sequence[Unread] = ()
    root_signatures: Mapping[str, Callable[[], Application]] = {}
    """For each entry point, a function that parses its root signature. Only DirectX calls these."""
    wrong_heaps: Sequence[WrongHeap] = ()
    furthest_read: Callable[[Variable], BufferRead | None] = lambda _: None
    """A function that finds the read which reaches furthest into a constant buffer."""
    consults_macro: Callable[[str], bool] = lambda _: True
    """A function that says whether the preprocessor looked a name up, defined or not."""
