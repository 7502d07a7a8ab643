"""What following the code records: the operations that matter to resources, and their operands."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum, auto

from ....model.heap import Heap
from ....reach import reachable_from
from ..parsing.symbols import HlslType, VariableSymbol
from ..resources import Global


class Op(Enum):
    """The value of those that are opaque calls is their name in the IR."""

    HANDLE = auto()
    """Of a declared resource. For an array, the operands are the subscripts."""
    HEAP = auto()
    """A handle from a heap. The operand is the index."""
    COUNT = auto()
    CONSTANT = auto()
    THREAD = auto()
    MARK = auto()
    """`NonUniformResourceIndex`."""
    LOOP = auto()
    CARRY = auto()
    """What a variable holds at the end of the previous turn of a loop."""
    REPEAT = auto()
    LOAD = "load"
    SAMPLE = "sample"
    QUERY = "query"
    STORE = "store"
    ATOMIC = "atomic"
    COMPUTE = "compute"
    INPUT = "input"
    """A value that differs from lane to lane."""
    UNIFORM = "uniform"
    WAVE = "wave"
    """A value that all lanes of a wave agree on."""
    BRANCH = "branch"
    OUTPUT = "output"
    EFFECT = "effect"


FLATTENED = 3
"""In place of an axis, for `SV_GroupIndex`."""
HANDLES = (Op.HANDLE, Op.HEAP)
EFFECTS = frozenset({Op.COUNT, Op.STORE, Op.ATOMIC, Op.OUTPUT, Op.EFFECT})


class Node:
    __slots__ = ("at", "guards", "name", "number", "op", "operands", "resource", "type")

    def __init__(self, op: Op, operands: Iterable[Node], at: int, name: str = ""):
        self.op = op
        self.operands = list(operands)
        self.at = at
        self.name = name
        self.number = 0
        """A constant's value, a thread ID's axis, or what a counter moves by."""
        self.guards: Sequence[Node] = ()
        """The branches that decide whether an effect happens."""
        self.resource: Global | Heap | VariableSymbol | None = None
        """What a handle is of, or the push constant that is read."""
        self.type: HlslType | None = None
        """Of a handle. One from a heap has none until it is given to something that has."""

    @property
    def has_unmarked_index(self) -> bool:
        """For a handle: whether an index is neither a constant nor marked as non-uniform."""
        return any(own.op not in (Op.CONSTANT, Op.MARK) for own in self.operands)


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Node] = []
        """In an order in which they could run."""
        self.guards: list[Node] = []
        """The branches that decide whether the code now being followed runs."""
        self.counters_asked: dict[Global, None] = {}
        """The buffers that are counted with, passed or assigned, in that order."""

    def add(self, op: Op, operands: Iterable[Node], at: int, name: str = "") -> Node:
        node = Node(op, operands, at, name)
        if op in EFFECTS or op == Op.BRANCH:
            node.guards = self.guards[-1:]
        self.nodes.append(node)
        return node

    def constant(self, value: int) -> Node:
        node = Node(Op.CONSTANT, (), 0)
        node.number = value
        return node

    def live(self) -> set[Node]:
        """The nodes that an effect depends on."""
        effects = [node for node in self.nodes if node.op in EFFECTS]
        return reachable_from(effects, lambda node: (*node.operands, *node.guards))
