"""The nodes that following HLSL records, each with the expression that it stands for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ....dataflow.node import CallSite, Node, Op, WrittenIndex
from ....model.heap import Heap
from ....model.span import Span, tidy
from ..parsing.symbols import VariableSymbol
from ..parsing.syntax import TokenRange
from ..parsing.types import HlslType
from ..resources import Global
from .frame import Frame
from .written_index import Subscript, written_index

FLATTENED = 3
"""`SV_GroupIndex` has this in place of an axis."""


class SourceNode(Node):
    """A node of HLSL, which knows its tokens and the followed call that it belongs to."""

    operands: Sequence[SourceNode]
    sources: Sequence[SourceNode]
    guards: Sequence[SourceNode]

    variable = ""
    """The variable, or the member of one, that is given the value."""
    declared: Global | Heap | VariableSymbol | None = None
    """What a handle is taken from, or the push constant that an input reads."""
    hlsl_type: HlslType | None = None
    """A handle's type. One from a heap has none until it is given to something that has."""
    path = ""
    """The members and elements of a resource's contents that an access reaches."""
    subscripts: Sequence[Subscript] = ()
    thread_axis: int | None = None
    is_declaration = False
    """Whether `written` is only the name that declares the value, and no expression."""

    def __init__(self, op: Op, operands: Sequence[SourceNode], written: TokenRange, frame: Frame):
        super().__init__(op, operands)
        self.written = written
        self.frame = frame

    @property
    def name(self) -> str:
        return self.variable

    @property
    def type(self) -> str:
        return str(self.hlsl_type or "")

    @property
    def member(self) -> str:
        return self.path

    @cached_property
    def span(self) -> Span:
        return self.frame.tokens.span(*self.written)

    @property
    def quote(self) -> str:
        return "" if self.is_declaration else tidy(self.span.quote)

    @property
    def function(self) -> str:
        return self.frame.entry.function.name

    @property
    def calls(self) -> Sequence[CallSite]:
        return self.frame.calls

    @cached_property
    def index(self) -> WrittenIndex | None:
        return written_index(self.subscripts) if self.subscripts else None


class LoopStart(NamedTuple):
    carries: list[SourceNode]
    """A join for each value that the previous turn may have left in a variable."""


class LoopEnd(NamedTuple):
    pass


class Recording:
    def __init__(self, frame: Frame):
        self.events: list[SourceNode | LoopStart | LoopEnd] = []
        """The nodes in an order in which they could run, with the bounds of the loops."""
        self.frame = frame
        """The call that is being followed."""
        self.guards: list[SourceNode] = []
        """The branches that decide whether the code that is being followed runs."""

    @property
    def nodes(self) -> list[SourceNode]:
        return [event for event in self.events if isinstance(event, SourceNode)]

    def add(
        self, op: Op, operands: Sequence[SourceNode], written: TokenRange, variable: str = ""
    ) -> SourceNode:
        node = SourceNode(op, operands, written, self.frame)
        if variable:
            node.variable = variable
        if node.has_effect or op is Op.BRANCH:
            node.guards = self.guards[-1:]
        self.events.append(node)
        return node

    def guard_since(self, start: int, condition: Sequence[SourceNode], written: TokenRange) -> None:
        """Make the side effects among the events from `start` on depend on a condition."""
        later = self.events[start:]
        effects = [node for node in later if isinstance(node, SourceNode) and node.has_effect]
        if effects and condition:
            branch = self.add(Op.BRANCH, condition, written)
            self.events.insert(start, self.events.pop())
            for effect in effects:
                effect.guards = [*effect.guards, branch]

    def declare(self, op: Op, symbol: VariableSymbol, name: str) -> SourceNode:
        """Add a node that stands where a variable is declared, such as an input."""
        node = self.add(op, (), TokenRange(symbol.at, symbol.at), name)
        node.is_declaration = True
        return node

    def constant(self, value: int, written: TokenRange) -> SourceNode:
        """Return a node for a constant. It is only ever an operand, so it is not recorded."""
        node = SourceNode(Op.CONSTANT, (), written, self.frame)
        node.number = value
        return node
