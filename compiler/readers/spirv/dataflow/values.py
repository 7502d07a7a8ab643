"""What an id of a binary stands for while its code is followed.

Only an operation becomes a node. Constants, pointers, and the building and taking apart of
composites are described by the other values here, and end up in the `form` of the nodes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ....dataflow.node import CallSite, Node, Op, WrittenIndex
from ....model.span import Span
from ..instructions import Instruction

if TYPE_CHECKING:
    from ..debug.subscripts import WrittenLookup
    from .locating import Locator
    from .spelling import Spelling

PathStep: TypeAlias = int | None
"""The number of a member, an element or a component. None stands for any element."""


class Constant(NamedTuple):
    id: int


UNDEFINED = Constant(0)


class NodePart(NamedTuple):
    """A part of a node that cannot be divided, such as one member of a struct that was read."""

    node: SpirvNode
    path: tuple[PathStep, ...]
    type: int


class Composite:
    """A struct, an array or a vector of which some parts are known separately."""

    __slots__ = ("parts", "rest", "type")

    def __init__(self, type: int, parts: dict[PathStep, Value], rest: Value = UNDEFINED):
        self.type = type
        self.parts = parts
        """A part under the key None stands for every element."""
        self.rest = rest
        """The composite that supplies the parts that are not listed."""


class Pointer(NamedTuple):
    variable: int
    """The variable that the pointer leads into, or 0 if it leads into `target`."""
    target: Value
    """A handle, or an address that was computed."""
    type: int
    """The type to which the first index applies."""
    indices: tuple[Index, ...] = ()


class ExpandedCall(NamedTuple):
    """One expansion of a function."""

    spelling: Spelling
    locator: Locator
    entry: str
    function: int
    caller: ExpandedCall | None = None
    instruction: Instruction | None = None

    def chain(self) -> list[ExpandedCall]:
        """Return the calls that lead from the entry point to this expansion, outermost first."""
        calls, call = [], self
        while call.caller:
            calls.append(call)
            call = call.caller
        return calls[::-1]


class SpirvNode(Node):
    """A node that an instruction of a binary made. Its words and its span are found on demand."""

    is_divisible = False
    """Whether each part of the result comes from the same part of each composite argument."""
    whole: SpirvNode | None = None
    """For a node that computes one part, the node that computes the whole composite."""
    path: tuple[PathStep, ...] = ()
    """The path from the instruction's result to the part that this node computes."""
    pointer: Pointer | None = None
    """For a node that reaches memory or takes a descriptor, the place that it reaches."""
    is_copy = False
    """Whether the node only gives its one argument, which is no node, a place in the graph."""
    resolve: Callable[[Value], Value]
    """Gives the value that has replaced a merge which turned out to be trivial."""
    terms: Sequence[Node] = ()
    """The operands as they were linked. A what-if's copy of the node has other `operands`."""
    variable = 0
    """The first named variable in which the value is stored."""

    def __init__(
        self,
        op: Op,
        arguments: list[Value],
        origin: Instruction,
        value_type: int,
        call: ExpandedCall,
    ):
        super().__init__(op, ())
        self.arguments = arguments
        """The values that the operation takes. The operands are the nodes among them."""
        self.origin = origin
        self.value_type = value_type
        self.call = call
        self.order = 0
        """When the node was made. The parts of a node share its order."""

    @property
    def name(self) -> str:
        return self.call.spelling.name(self)

    @property
    def member(self) -> str:
        return self.call.spelling.member(self)

    @property
    def form(self) -> str:
        return self.call.spelling.form(self)

    @property
    def instruction(self) -> str:
        return self.call.spelling.instruction(self.origin)

    @property
    def function(self) -> str:
        return self.call.entry

    @property
    def calls(self) -> Sequence[CallSite]:
        return self.call.locator.calls(self)

    @property
    def span(self) -> Span | None:
        return self._written.span if self._written else self.call.locator.span(self)

    @property
    def quote(self) -> str:
        return self._written.span.quote if self._written else ""

    @property
    def index(self) -> WrittenIndex | None:
        return self._written.index if self._written else None

    @cached_property
    def _written(self) -> WrittenLookup | None:
        return self.call.locator.lookup(self) if self.is_element else None


class Merge(SpirvNode):
    """A phi, which has an argument for each edge by which its block can be reached."""

    is_divisible = True
    deciders: Callable[[tuple[int | None, ...]], Sequence[SpirvNode]] | None = None
    """Gives the branches that choose among the edges, where equal numbers stand for equal values.

    The value at the head of a loop has none, since all lanes in the loop are in one iteration.
    """
    loop_start: int | None = None
    """For a value that leaves a loop, the order of the loop's first node."""
    conditions: Sequence[Value] = ()


Value: TypeAlias = SpirvNode | Constant | NodePart | Composite | Pointer
Index: TypeAlias = int | Value


def variable_indices(indices: Sequence[Index]) -> list[Value]:
    return [index for index in indices if not isinstance(index, int)]


def nodes_in(
    values: Sequence[Value], resolve: Callable[[Value], Value] = lambda value: value
) -> Iterator[SpirvNode]:
    """Yield the nodes of which some values are made, from left to right."""
    pending, seen = list(reversed(values)), set()
    while pending:
        value = resolve(pending.pop())
        if isinstance(value, SpirvNode):
            yield value
        elif isinstance(value, NodePart):
            yield value.node
        elif isinstance(value, Pointer):
            pending += reversed([value.target, *variable_indices(value.indices)])
        elif isinstance(value, Composite) and value not in seen:
            seen.add(value)
            pending += reversed([*value.parts.values(), value.rest])
