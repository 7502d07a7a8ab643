"""Gives each instruction its value, and keeps what the local and private variables hold."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from ....dataflow.node import Op, Variation
from ..heaps import HEAPS
from ..instructions import VARIABLES, Instruction, StorageClass
from ..pointers import chain_of
from .builder import Builder
from .operations import differs_by_lane, operation_of, works_by_component
from .resources import Resources
from .stage import Stage
from .values import (
    UNDEFINED,
    Composite,
    Constant,
    ExpandedCall,
    Index,
    Merge,
    PathStep,
    Pointer,
    SpirvNode,
    Value,
    nodes_in,
)

Memory: TypeAlias = dict[int, Value]
"""What each variable holds that only this invocation can change."""

_CONTROL = ("Label", "Phi", "SelectionMerge", "LoopMerge", "Branch", "BranchConditional", "Switch")
_WITHOUT_VALUE = (*_CONTROL, "Return", "ReturnValue", "Unreachable", "Nop", "Undef")
_COPIES = ("CopyObject", "CopyLogical", "FreezeKHR", "ExpectKHR")
_COUNTER_STEPS = {"AtomicIAdd": 1, "AtomicISub": -1, "AtomicIIncrement": 1, "AtomicIDecrement": -1}


class InstructionEvaluator:
    """Evaluates one entry point's instructions symbolically, one at a time.

    Control flow is left to the `Walker`, which sets `values` and `memory` for each block.
    """

    def __init__(self, builder: Builder, resources: Resources, stage: Stage):
        self._builder, self._binary = builder, builder.binary
        self._resources, self._stage = resources, stage
        self.values: dict[int, Value] = {}
        """The values of the ids of the function that is being followed."""
        self.memory: Memory = {}
        self._globals: dict[int, Value] = {}
        self._last_stores: dict[int, tuple[Instruction, ExpandedCall]] = {}
        self._rules: dict[str, Callable[[Instruction], Value | None]] = {
            **dict.fromkeys(_WITHOUT_VALUE, lambda _: None),
            **dict.fromkeys(_COPIES, lambda copy: self.value(copy.ids[0])),
            **dict.fromkeys(VARIABLES, self._declare),
            **dict.fromkeys(("CopyMemory", "CopyMemorySized"), self._copy_memory),
            **dict.fromkeys(("EmitVertex", "EmitStreamVertex"), lambda _: self.write_outputs()),
            "Load": lambda load: self._load(self.value(load.ids[0]), load.type),
            "Store": lambda store: self._store(self.value(store.ids[0]), self.value(store.ids[1])),
            "Bitcast": self._bitcast,
            "CompositeConstruct": self._construct,
            "CompositeExtract": self._extract,
            "CompositeInsert": self._insert,
            "VectorShuffle": self._shuffle,
            "SampledImage": self._construct,
            "Image": lambda image: self._builder.part(self.value(image.ids[0]), 0),
            "ImageTexelPointer": self._texel_pointer,
            "UntypedImageTexelPointerEXT": self._texel_pointer,
            "BufferPointerEXT": self._buffer_pointer,
        }

    def initial_memory(self) -> Memory:
        return {
            id: self._initializer(variable)
            for id, variable in self._binary.variables.items()
            if variable.words[0] in (StorageClass.PRIVATE, StorageClass.OUTPUT)
        }

    def write_outputs(self) -> None:
        """Make a node for each output that was stored to, at the place of its last store."""
        builder = self._builder
        current = builder.instruction, builder.call
        for variable, place in self._last_stores.items():
            builder.instruction, builder.call = place
            self._stage.write(variable, self.memory[variable])
        builder.instruction, builder.call = current

    def evaluate(self, instruction: Instruction) -> None:
        rule = self._rules.get(instruction.op)
        if rule is None:
            rule = self._access_chain if "AccessChain" in instruction.op else self._operation
            self._rules[instruction.op] = rule
        value = rule(instruction)
        if value is not None and instruction.result:
            self.define(instruction.result, value)

    def define(self, id: int, value: Value) -> None:
        self.values[id] = value
        if id in self._binary.non_uniform:
            self._builder.decorated.append(value)

    def value(self, id: int) -> Value:
        if id in self.values:
            return self.values[id]
        if id not in self._globals:
            self._globals[id] = self._global(id)
        return self._globals[id]

    def _global(self, id: int) -> Value:
        if variable := self._binary.variables.get(id):
            if id in self._resources:
                return self._resources.pointer_to(id)
            return Pointer(id, UNDEFINED, self._binary.contents(variable))
        return Constant(id) if "Constant" in self._binary.op(id) else UNDEFINED

    def _declare(self, variable: Instruction) -> Value:
        self.memory[variable.result] = self._initializer(variable)
        return Pointer(variable.result, UNDEFINED, self._binary.contents(variable))

    def _initializer(self, variable: Instruction) -> Value:
        ids = variable.words[1 if variable.op == "Variable" else 2 :]
        return self.value(ids[0]) if ids else UNDEFINED

    def _index(self, id: int) -> Index:
        """Return an index as a number if it is a constant, and otherwise as a value."""
        value = self.value(id)
        number = self._builder.constants.literal(value.id) if isinstance(value, Constant) else None
        return value if number is None else number

    def _access_chain(self, instruction: Instruction) -> Value:
        if not (chain := chain_of(instruction)):
            return UNDEFINED
        base = self.value(chain.base)
        if not isinstance(base, Pointer):
            base = Pointer(0, base, self._binary.pointee(chain.base))
        if chain.type and not base.indices and not self._resources.is_array(base):
            base = base._replace(type=chain.type)
        indices = [self._index(id) for id in chain.indices]
        if self._resources.is_array(base):
            element = self._resources.index(base, indices)
            into_array = chain.indices[: len(indices) - len(element.indices)]
            if not self._binary.non_uniform.isdisjoint(into_array):
                self._builder.decorated.append(element)
            return element
        return Pointer(base.variable, base.target, base.type, (*base.indices, *indices))

    def _is_heap(self, pointer: Value) -> bool:
        return isinstance(pointer, Pointer) and self._binary.built_in(pointer.variable) in HEAPS

    def _descriptor(self, pointer: Value) -> Value:
        """Return the descriptor to which a pointer points, and take it from its heap if need be."""
        if not isinstance(pointer, Pointer):
            return pointer
        if self._is_heap(pointer):
            resource = self._resources.heap_views.get(self._builder.instruction.at)
            return UNDEFINED if resource is None else self._resources.pick(resource, pointer)
        if pointer.variable in self.memory:
            return self._parts(self.memory[pointer.variable], pointer.type, pointer.indices)
        return pointer if pointer.variable else pointer.target

    def _buffer_pointer(self, instruction: Instruction) -> Value:
        handle = self._descriptor(self.value(instruction.ids[0]))
        type = self._binary.pointee(instruction.result)
        return Pointer(0, handle, type)

    def _texel_pointer(self, instruction: Instruction) -> Value:
        image, coordinate, _ = map(self.value, instruction.ids[-3:])
        handle = self._descriptor(image)
        return Pointer(0, handle, 0, (coordinate,))

    def _load(self, pointer: Value, type: int) -> Value:
        is_local = isinstance(pointer, Pointer) and pointer.variable in self.memory
        if is_local or self._binary.is_opaque(type):
            return self._descriptor(pointer)
        if self._is_heap(pointer):
            pointer = self._descriptor(pointer)
        elif isinstance(pointer, Pointer) and self._is_stage_input(pointer):
            return self._stage.read(pointer, type)
        return self._access(Op.READ, [pointer], type)

    def _is_stage_input(self, pointer: Pointer) -> bool:
        """Say whether a pointer that is not local leads into a variable that is no resource."""
        return bool(pointer.variable) and not self._resources.is_array(pointer)

    def _store(self, pointer: Value, value: Value) -> None:
        builder = self._builder
        if not isinstance(pointer, Pointer) or pointer.variable not in self.memory:
            is_variable = isinstance(pointer, Pointer) and pointer.variable
            self._access(Op.EFFECT if is_variable else Op.WRITE, [pointer, value], 0)
            return
        variable, _, type, indices = pointer
        self.memory[variable] = builder.replace(self.memory[variable], type, indices, value)
        if self._binary.definitions[variable].words[0] == StorageClass.OUTPUT:
            self._last_stores[variable] = builder.instruction, builder.call
        elif isinstance(value, SpirvNode) and not (indices or value.variable or value.path):
            value.variable = variable if builder.spelling.variable_name(variable) else 0

    def _copy_memory(self, copy: Instruction) -> None:
        target, source = copy.ids[:2]
        pointer = self.value(target)
        self._store(pointer, self._load(self.value(source), self._binary.pointee(source)))

    def _parts(self, value: Value, type: int, indices: Sequence[Index]) -> Value:
        """Return the part of a value that some indices lead to."""
        for index in indices:
            type = self._binary.part_type(type, index if isinstance(index, int) else None)
            if isinstance(value, Pointer) and self._resources.is_array(value):
                value = self._resources.index(value, [index])
                value = value if value.variable else value.target
            else:
                value = self._builder.element(value, index, type)
        return value

    def _extract(self, instruction: Instruction) -> Value:
        whole, *indices = instruction.words
        return self._parts(self.value(whole), self._binary.definitions[whole].type, indices)

    def _insert(self, instruction: Instruction) -> Value:
        part, whole, *indices = instruction.words
        return self._builder.replace(self.value(whole), instruction.type, indices, self.value(part))

    def _construct(self, instruction: Instruction) -> Value:
        if self._binary.op(instruction.type) == "TypeVector":
            parts = [part for id in instruction.ids for part in self._components(id)]
        else:
            parts = [self.value(id) for id in instruction.ids]
        return Composite(instruction.type, dict[PathStep, Value](enumerate(parts)))

    def _components(self, id: int) -> list[Value]:
        """Return the components of a vector. A scalar is its own only component."""
        value, count = self.value(id), self._binary.part_count(self._binary.definitions[id].type)
        return [self._builder.part(value, step) for step in range(min(count, 16))] or [value]

    def _shuffle(self, instruction: Instruction) -> Value:
        first, second, *picked = instruction.words
        both = dict(enumerate([*self._components(first), *self._components(second)]))
        parts = (both.get(component, UNDEFINED) for component in picked)
        return Composite(instruction.type, dict[PathStep, Value](enumerate(parts)))

    def _bitcast(self, instruction: Instruction) -> Value | None:
        """Evaluate `OpBitcast`. A cast between signed and unsigned is a plain copy."""
        operand = self._binary.definitions[instruction.ids[0]]
        if self._binary.op(operand.type) == self._binary.op(instruction.type) == "TypeInt":
            return self.value(operand.result)
        return self._operation(instruction)

    def _operation(self, instruction: Instruction) -> Value | None:
        """Evaluate an instruction that has no rule of its own, such as arithmetic or a sample."""
        binary, op = self._binary, operation_of(instruction.op)
        ids = [id for id in instruction.ids if binary.is_value(id) and id != instruction.result]
        arguments = [self.value(id) for id in ids]
        if op is Op.WAVE:
            node = self._builder.node(op, arguments)
            if differs_by_lane(instruction):
                node.op, node.variation = Op.ARITHMETIC, Variation.LANE
            return node
        if instruction.op == "Select":
            return self._builder.choice(arguments, instruction.type)
        out = self.value(instruction.written)
        if op is Op.ARITHMETIC and isinstance(out, Pointer) and out.variable in self.memory:
            return self._with_result_in(out, [value for value in arguments if value != out])
        if op is Op.ARITHMETIC:
            if any(map(binary.is_descriptor_or_pointer, ids)) and self._has_handle(arguments):
                op = Op.WRITE if instruction.written else Op.READ
            elif not instruction.type or binary.op(instruction.type) == "TypeVoid":
                op = Op.EFFECT
            else:
                node = self._builder.node(op, arguments)
                node.is_divisible = works_by_component(binary, instruction)
                return node
        return self._access(op, arguments, instruction.type)

    def _has_handle(self, arguments: list[Value]) -> bool:
        """Say whether some values hold a handle, or a phi that may turn out to be a handle."""
        nodes = nodes_in(arguments)
        return any(node.op is Op.HANDLE or isinstance(node, Merge) for node in nodes)

    def _with_result_in(self, out: Pointer, arguments: list[Value]) -> Value:
        """Follow an instruction that also stores a result in a local variable, as `modf` does."""
        is_read = self._has_handle(arguments)
        node = self._builder.node(Op.READ if is_read else Op.ARITHMETIC, arguments)
        self._store(out, node)
        return node

    def _access(self, op: Op, arguments: list[Value], type: int) -> Value:
        """Make the node of an instruction that may reach a resource through its arguments."""
        subject = arguments[0] if arguments else UNDEFINED
        node = self._builder.node(op, list(map(self._as_argument, arguments)), type)
        if isinstance(subject, Pointer):
            node.pointer = subject
            if op is Op.ATOMIC:
                self._recognize_count(node, subject.target)
        # Tracing a ray only reads its resource, but it matters although it has no result.
        if op is Op.READ and not type:
            node.has_effect, node.guards = True, self._builder.guards
        return node

    def _as_argument(self, value: Value) -> Value:
        """Replace a pointer to an array of descriptors, or to a local, by what it points at."""
        if isinstance(value, Pointer) and self._resources.is_array(value):
            return self._resources.whole(value.variable)
        if isinstance(value, Pointer) and value.variable in self.memory:
            return self._descriptor(value)
        return value

    def _recognize_count(self, atomic: SpirvNode, handle: Value) -> None:
        """Turn an atomic that adds a constant to a buffer's counter into a counter operation."""
        sign = _COUNTER_STEPS.get(atomic.origin.op)
        if sign and isinstance(handle, SpirvNode) and handle.resource in self._binary.counters:
            amount = atomic.origin.ids[3:]
            number = self._builder.constants.signed(amount[0]) if amount else 1
            if number is not None:
                atomic.op, atomic.number = Op.COUNT, sign * number
