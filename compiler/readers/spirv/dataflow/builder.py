"""Makes the nodes of a binary, and takes values apart and puts them together."""

from collections.abc import Sequence
from typing import TypeVar

from ....dataflow.node import Op
from ....errors import InputError
from ....limits import SPIRV_STEPS, TYPE_DEPTH
from ..binary import Binary
from ..constants import Constants
from ..debug.records import DebugInfo
from ..instructions import UNKNOWN, Instruction
from .locating import Locator
from .spelling import Spelling
from .values import (
    UNDEFINED,
    Composite,
    Constant,
    ExpandedCall,
    Index,
    Merge,
    NodePart,
    PathStep,
    SpirvNode,
    Value,
)

_AnyNode = TypeVar("_AnyNode", bound=SpirvNode)
_ROOTS = frozenset(Op) - {Op.JOIN, Op.INPUT, Op.CONSTANT, Op.ARITHMETIC, Op.WAVE}
_STEPS_PER_INSTRUCTION = 4
"""This allows for merging variables and dividing composites, and stops only pathological code."""


class Builder:
    """Makes nodes for the instruction that is being followed, within a budget of work."""

    call: ExpandedCall
    """The expansion of a function that is being followed."""

    def __init__(self, binary: Binary, constants: Constants, debug: DebugInfo):
        self.binary, self.constants = binary, constants
        self.spelling = Spelling(binary, constants)
        self.locator = Locator(binary, constants, debug)
        self.instruction = Instruction(0, UNKNOWN, 0, 0, (0,), (), 0, 0)
        """The instruction that is being followed."""
        self.guards: Sequence[SpirvNode] = ()
        """The branches that decide whether the current instruction runs."""
        self.roots: list[SpirvNode] = []
        """The nodes that belong in the graph even if no other node takes their value."""
        self.decorated: list[Value] = []
        """The values that are decorated as NonUniform."""
        self.node_count = 0
        self._steps_left = _STEPS_PER_INSTRUCTION * (SPIRV_STEPS + binary.length)
        self._parts: dict[tuple[SpirvNode, PathStep], SpirvNode] = {}
        self._any_elements: dict[Composite, Value] = {}

    def spend(self, steps: int) -> None:
        """Count some work against the budget. Raises `InputError` when the budget is used up."""
        self._steps_left -= steps
        if self._steps_left < 0:
            message = "its code has too many variables and branches to follow"
            raise InputError(self.binary.file, message)

    def node(self, op: Op, arguments: list[Value], type: int | None = None) -> SpirvNode:
        """Make a node for the current instruction, by default of that instruction's type."""
        type = self.instruction.type if type is None else type
        node = self.give_order(SpirvNode(op, arguments, self.instruction, type, self.call))
        if op in _ROOTS:
            self.roots.append(node)
            if node.has_effect or op is Op.BRANCH:
                node.guards = self.guards
        return node

    def merge(self, choices: list[Value], type: int, variable: int = 0) -> Merge:
        """Make a phi node, which has one of `choices` for each edge into the current block."""
        merge = self.give_order(Merge(Op.JOIN, choices, self.instruction, type, self.call))
        merge.variable = variable
        return merge

    def choice(self, arguments: list[Value], type: int) -> SpirvNode:
        """Make a node that is one of its arguments, as chosen by a scalar that is among them."""
        node = self.node(Op.JOIN, arguments, type)
        node.is_divisible = True
        return node

    def give_order(self, node: _AnyNode) -> _AnyNode:
        """Record that a node is the latest to be made, and return the node."""
        self.node_count += 1
        node.order = self.node_count
        return node

    def part(self, value: Value, step: PathStep) -> Value:
        """Return one part of a composite. Every part of a scalar is the scalar itself."""
        while isinstance(value, Composite):
            if step is None:
                return self._any_element(value)
            if (listed := value.parts.get(step, value.parts.get(None))) is not None:
                return listed
            value = value.rest
        if isinstance(value, SpirvNode):
            if not (type := self.binary.part_type(value.value_type, step)):
                return value
            if value.is_divisible and len(value.path) < TYPE_DEPTH:
                return self._divide(value, step, type)
            return NodePart(value, (step,), type)
        if isinstance(value, NodePart) and (type := self.binary.part_type(value.type, step)):
            return NodePart(value.node, (*value.path, step), type)
        if isinstance(value, Constant) and step is not None:
            return self._part_of_constant(value, step)
        return value

    def _part_of_constant(self, constant: Constant, step: int) -> Constant:
        if not self.binary.op(constant.id).endswith("Composite"):
            return constant
        members = self.binary.definitions[constant.id].words
        return Constant(members[step]) if step < len(members) else UNDEFINED

    def _any_element(self, composite: Composite) -> Value:
        """Return a value that stands for any element of a composite, for an index that varies."""
        if composite not in self._any_elements:
            self.spend(len(composite.parts))
            elements = list(composite.parts.values())
            if composite.rest != UNDEFINED:
                elements.append(self.part(composite.rest, None))
            type = self.binary.part_type(composite.type, None)
            self._any_elements[composite] = self.choice(elements, type)
        return self._any_elements[composite]

    def _divide(self, whole: SpirvNode, step: PathStep, type: int) -> SpirvNode:
        """Return the node for one part. It gets its arguments last, when all loops are closed."""
        if (whole, step) not in self._parts:
            self.spend(1)
            part = whole.copy()
            part.whole, part.path, part.value_type = whole, (*whole.path, step), type
            self._parts[whole, step] = part
        return self._parts[whole, step]

    def element(self, value: Value, index: Index, type: int) -> Value:
        """Return the part, of the type `type`, that an index picks out of a composite."""
        if isinstance(index, int):
            return self.part(value, index)
        return self.choice([self.part(value, None), index], type)

    def replace(self, whole: Value, type: int, indices: Sequence[Index], new: Value) -> Value:
        """Return a composite of the type `type` in which the part at `indices` is `new`."""
        if not indices:
            return new
        if len(indices) > TYPE_DEPTH:
            raise ValueError("the indices go deeper than any type")
        index = indices[0]
        step = index if isinstance(index, int) else None
        if len(indices) > 1:
            part_type = self.binary.part_type(type, step)
            new = self.replace(self.part(whole, step), part_type, indices[1:], new)
        if not isinstance(index, int):
            return self.choice([whole, Composite(type, {None: new}), index], type)
        if not isinstance(whole, Composite):
            return Composite(type, {index: new}, whole)
        self.spend(len(whole.parts) // 64)
        parts = {**whole.parts, index: new}
        is_complete = len(parts) == self.binary.part_count(type, self.constants.number)
        return Composite(type, parts, UNDEFINED if is_complete else whole.rest)
