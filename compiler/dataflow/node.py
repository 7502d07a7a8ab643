"""A node of the dataflow graph: one operation of a shader, and the values that it takes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, Self

from ..model.span import Span


class Op(Enum):
    HANDLE = auto()
    """Takes a descriptor. The operands are the indices into its array or heap."""
    COUNTER = auto()
    """Takes the counter of the buffer whose handle is the operand."""
    ADDRESS = auto()
    """Points into its first operand. It is plumbing, with no counterpart in the source."""
    JOIN = auto()
    """Is one of several values: a phi, a select, a parameter or a loop's variable."""

    READ = auto()
    SAMPLE = auto()
    QUERY = auto()
    WRITE = auto()
    ATOMIC = auto()
    COUNT = auto()
    """Moves a buffer's counter by `number`."""

    INPUT = auto()
    """Comes from outside the shader's code: a stage input, a built-in or a push constant."""
    CONSTANT = auto()
    ARITHMETIC = auto()
    MARK = auto()
    """Is `NonUniformResourceIndex` of its operand."""
    WAVE = auto()
    """Is a value on which all lanes of a wave agree, whatever its operands are."""

    CALL = auto()
    """Calls a function that has nodes of its own. The result arrives through `sources`."""
    BRANCH = auto()
    OUTPUT = auto()
    EFFECT = auto()
    """Is any other side effect, such as `discard` or a call of an unknown function."""

    __hash__ = object.__hash__  # An enum's own hash is Python code, and this one is hashed often.


SIDE_EFFECTS = frozenset({Op.WRITE, Op.ATOMIC, Op.COUNT, Op.OUTPUT, Op.EFFECT})
HANDLES = frozenset({Op.HANDLE, Op.COUNTER})


class Variation(Enum):
    """How a node's value differs within a draw or a workgroup, whatever its operands are."""

    NONE = auto()
    INSTANCE = auto()
    LANE = auto()


class CallSite(NamedTuple):
    """A call that a reader has followed, so that the callee's nodes belong to this call alone."""

    function: str
    """The name of the function that is called, such as `Handle::Get`."""
    span: Span | None
    """Where the call is written."""


class WrittenIndex(NamedTuple):
    """The index of a lookup as the source has it."""

    text: str
    """The index in the caller's terms: an argument stands in place of a wrapper's parameter."""
    span: Span
    """Where the caller wrote that argument, or else the same as `subscript`."""
    via: Sequence[CallSite]
    """The calls between `span` and `subscript`, outermost first."""
    subscript: Span
    """What stands in the brackets where the array or the heap is indexed."""
    argument: Span
    """The outermost expression that is passed on unchanged to be the subscript."""
    in_macros: Mapping[Span, str] = {}
    """For a span that is only the use of a macro, the part of the macro's body that is meant."""


class Node:
    """One operation. Struct members and vector components each have their own nodes.

    What only people need, such as the name and the span, is a property. A reader's subclass works
    it out when it is asked for, since most nodes are never shown.
    """

    statement: int | None = None
    """The statement of the IR that does this, if there is one."""
    sources: Sequence[Node] = ()
    """Values that arrive without being operands: through a call, or through memory."""
    guards: Sequence[Node] = ()
    """The branches that decide whether this happens."""
    variation = Variation.NONE
    location: object = None
    """For a stage's input or output, the key by which it meets the neighbouring stage's."""
    number: int | None = None
    """A constant's value, a handle's constant index, or the amount by which a counter moves."""
    resource: int | None = None
    """For a handle or a counter, the id of its resource."""
    is_element = False
    """Whether a handle is taken from an array or a heap."""
    is_marked = False
    """Whether a handle is flagged or decorated as non-uniform, whatever its index is."""
    has_mark_in_brackets = False
    """Whether a handle's subscript itself has a mark, with only operators and casts around it."""
    is_loop_variable = False
    """Whether a join stands for a variable at the top of a loop, so that it quotes the loop."""
    copies_mark = False
    """Whether the value is a mark's, or on some path an unchanged copy of a mark's."""

    def __init__(self, op: Op, operands: Sequence[Node], id: int = 0):
        self.op = op
        self.operands = operands
        self.id = id
        """Unique in its graph. The first node of a statement has that statement's id."""
        self.has_effect = op in SIDE_EFFECTS

    def __repr__(self) -> str:
        return f"<{self.op.name} {self.id} {self.name}>"

    def copy(self) -> Self:
        """Return a shallow copy. This is quicker than `copy.copy`."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def inputs(self) -> Iterator[Node]:
        """Yield the nodes whose values this node takes."""
        yield from self.operands
        yield from self.sources

    @property
    def name(self) -> str:
        """The name that a person gave to the value, if there is one."""
        return ""

    @property
    def type(self) -> str:
        """For a handle, its type as the source spells it, if that is known."""
        return ""

    @property
    def member(self) -> str:
        """For an access, the part of the resource that it reaches, such as `.light.color`."""
        return ""

    @property
    def span(self) -> Span | None:
        """Where the user's files have the operation."""
        return None

    @property
    def quote(self) -> str:
        """The source text of the operation, which is the text at `span`, or an empty string."""
        return ""

    @property
    def form(self) -> str:
        """Without a quote, the operation as an expression over the operands: `{0} * {1}`.

        This is a template for `str.format`, so a brace that is meant is doubled.
        """
        return ""

    @property
    def instruction(self) -> str:
        """For compiled code, the instruction as a disassembler would show it."""
        return ""

    @property
    def function(self) -> str:
        """The function under which the node is drawn: an entry point, if calls were followed."""
        return ""

    @property
    def calls(self) -> Sequence[CallSite]:
        """The calls that were followed from `function` to this node, outermost first."""
        return ()

    @property
    def index(self) -> WrittenIndex | None:
        """For a handle from an array or a heap, its index as the source has it."""
        return None
