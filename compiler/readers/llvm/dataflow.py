"""Fills the dataflow graph from LLVM IR, with a node for each instruction and each parameter."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from threading import Lock

from ...dataflow.graph import Dataflow
from ...dataflow.node import Node, Op, Variation
from ...ir.analysis.intrinsics import resource_intrinsic
from ...ir.analysis.shader import IrEntryPoint, Shader
from ...ir.blocks import head
from ...ir.calls import integer, parse_call, value_of
from ...ir.metadata import string_attributes
from ...ir.module import IrFunction
from ...ir.tokens import references, unspell
from ...model.span import Span
from . import words
from .forms import form_of

_OPCODES = {
    **dict.fromkeys(("phi", "select", "freeze", "insertvalue", "extractvalue"), Op.JOIN),
    **dict.fromkeys(("getelementptr", "addrspacecast"), Op.ADDRESS),
    **dict.fromkeys(("br", "switch"), Op.BRANCH),
    **dict.fromkeys(("atomicrmw", "cmpxchg"), Op.ATOMIC),
    **{"load": Op.READ, "store": Op.WRITE, "ret": Op.JOIN, "invoke": Op.EFFECT},
}
_INTRINSICS = (
    (Op.MARK, r"\.resource\.nonuniformindex"),
    (Op.JOIN, r"\.resource\.casthandle"),
    (Op.ADDRESS, r"\.resource\.get(?:base)?pointer|llvm\.structured\.gep"),
    (Op.COUNT, r"\.resource\.updatecounter"),
    (Op.ATOMIC, r"\.(?:atomic|interlocked)"),
    (Op.OUTPUT, r"\.(?:store|outline)\.output"),
    (Op.WRITE, r"\.store|llvm\.mem"),
    (Op.INPUT, r"\.load\.input|\.id\b|\.outline\.(?:input|uniform)"),
    (Op.QUERY, r"\.resource\.getdimensions|\.outline\.query"),
    (Op.SAMPLE, r"\.resource\.(?:sample|gather|calculate)|\.outline\.sample"),
    (Op.READ, r"\.resource\.|\.outline\.load"),
    (Op.BRANCH, r"\.outline\.branch"),
    (
        Op.WAVE,
        r"\.wave\.(?:readlane|reduce|all|any|active|ballot|product)|\.subgroup\.ballot"
        r"|\.outline\.wave",
    ),
)
_THREAD_ID = re.compile(r"llvm\.(?:spv|dx)\.(flattened\.)?thread\.id")
_PER_LANE = re.compile(
    r"llvm\.(?:spv|dx)\.(?:wave\.(?:getlaneindex|prefix|is\.first)|subgroup\.local\.invocation"
    r"|subgroup\.prefix|load\.input)|llvm\.outline\.input"
)
_ADDRESS_SPACE = re.compile(r"addrspace *\( *([78]) *\)")
"""Vulkan's inputs are in address space 7, and its outputs in 8."""
_UNIFORM_INPUT = re.compile(r"GroupID|WorkgroupId|NumWorkgroups|WorkgroupSize|ViewID|DrawIndex")

_HAS_HANDLE = re.compile(r"target\(|= (?:call|phi) %dx\.types\.Handle ")

SpanOf = Callable[[int], Span | None]


class InstructionNode(Node):
    def __init__(self, op: Op, id: int, reader: GraphReader):
        super().__init__(op, (), id)
        self.statement = id
        self._reader = reader

    @cached_property
    def name(self) -> str:
        return self._reader.value_name(self.id)

    @property
    def type(self) -> str:
        if self.id in self._reader.handles:
            return self._reader.handle_type(self.id)
        return "handle" if _HAS_HANDLE.search(self.instruction) else ""

    @property
    def span(self) -> Span | None:
        return self._reader.span_of(self.id)

    @cached_property
    def form(self) -> str:
        if self.id < 0:
            return ""
        module = self._reader.shader.module
        if self.op in (Op.HANDLE, Op.COUNTER):
            name = self._reader.handle_name(self.id).replace("{", "{{").replace("}", "}}")
            index = "{0}" if self.operands else self.number
            return f"{name}[{index}]" if self.is_element else name
        slots = {operand.id: slot for slot, operand in enumerate(self.operands)}

        def slot_of(value: str) -> int | None:
            id = module.resolve(value, self.id)
            return None if id is None else slots.get(id)

        return form_of(self.instruction, self.op, self.name, slot_of)

    @property
    def instruction(self) -> str:
        module = self._reader.shader.module
        return module.code[self.id] if self.id >= 0 else module.parameters[~self.id].name

    @property
    def function(self) -> str:
        function = self._reader.shader.module.function_of(self.id)
        return words.demangled(function.name) if function else ""


class _InstructionGraph(Dataflow):
    """The handles and their indices are read at once, and the other nodes when they are needed.

    A module whose indices are all constant is therefore checked without reading its instructions.
    """

    def __init__(self, reader: GraphReader):
        self._reader = reader
        self.handles = reader.read_nodes(filter(reader.handles.__contains__, reader.ids_in_order()))
        handle_sets = dict.fromkeys(entry.handles for entry in reader.entry_points)
        reached = {ids: reader.read_nodes(sorted(ids)) for ids in handle_sets}
        self.entries = [reached[entry.handles] for entry in reader.entry_points]
        self.has_source = False

    @cached_property
    def nodes(self) -> Sequence[Node]:  # type: ignore[override]
        return self._reader.read_nodes(self._reader.ids_in_order())


class GraphReader:
    """Reads IR whose handles are LLVM's intrinsics. A subclass reads the operations of DXIL."""

    def __init__(self, shader: Shader, span_of: SpanOf):
        """`span_of` gives the place of a statement in the user's file."""
        self.shader, self.span_of = shader, span_of
        self._flow, self._module = shader.flow, shader.module
        self._nodes: dict[int, Node] = {}
        self._unfilled: list[Node] = []
        self._lock = Lock()

    @property
    def handles(self) -> Collection[int]:
        """The statements that take a descriptor or a counter."""
        return self.shader.handles

    @property
    def entry_points(self) -> Sequence[IrEntryPoint]:
        return self.shader.entry_points

    def handle_name(self, id: int) -> str:
        group = self.shader.group_of[id]
        return group.name or group.heap or "resource"

    def handle_type(self, id: int) -> str:
        return self.shader.handles[id].type.hlsl

    def value_name(self, id: int) -> str:
        if id >= 0:
            return words.written_name(*head(self._module.code[id]))
        _, position, name = self._module.parameters[~id]
        return f"argument{position + 1}" if unspell(name).isdigit() else unspell(name)

    def read(self) -> Dataflow:
        return _InstructionGraph(self)

    def ids_in_order(self) -> Iterator[int]:
        """Yield the parameters and the statements of each function, callers first."""
        for function in _callers_first(self.shader, self.entry_points):
            yield from function.parameters
            yield from function.body

    def read_nodes(self, ids: Iterable[int]) -> list[Node]:
        """Return the nodes of some statements, and read all that their values are made from."""
        with self._lock:  # The screen asks from more than one thread.
            nodes, handles = self._nodes_for(ids), self.handles
            while self._unfilled:
                node = self._unfilled.pop()
                if node.id < 0:
                    node.sources = self._nodes_for(self._flow.arguments_for(node.id))
                elif node.id in handles:
                    self._fill_handle(node)
                else:
                    self._fill_instruction(node)
        return nodes

    def _nodes_for(self, ids: Iterable[int | None]) -> list[Node]:
        """Pass over constants and globals. A node that is new waits to be filled."""
        known = self._nodes
        return [node for id in ids if id is not None and (node := known.get(id) or self._add(id))]

    def _add(self, id: int) -> Node | None:
        if id < 0:
            op: Op | None = Op.JOIN
        else:
            op = self._op(id) if id in self.handles or id in self._flow.opcodes else None
        if op is None:
            return None
        node = self._nodes[id] = InstructionNode(op, id, self)
        self._unfilled.append(node)
        return node

    def _op(self, id: int) -> Op | None:
        """Return None for a convergence token, which would only clutter the graph."""
        if handle := self.shader.handles.get(id):
            return Op.COUNTER if handle.is_counter else Op.HANDLE
        if (callee := self._flow.callees.get(id)) is None:
            return _OPCODES.get(self._flow.opcodes[id], Op.ARITHMETIC)
        return Op.CALL if callee in self._module.functions else _op_of_callee(callee)

    def _fill_handle(self, node: Node) -> None:
        shader, handle = self.shader, self.shader.handles[node.id]
        node.resource = shader.group_of[handle.id].id
        node.operands = self._nodes_for(
            [shader.operand(handle, "main" if handle.is_counter else "index")]
        )
        node.sources = self._nodes_for(
            [shader.operand(handle, role) for role in handle.not_constant]
        )
        if not handle.is_counter and handle.count != 1:
            node.is_element, node.number = True, integer(handle.value("index"))
            node.is_marked = handle.value("nonuniform") not in ("", "false", "0")

    def _fill_instruction(self, node: Node) -> None:
        flow, id = self._flow, node.id
        values = flow.operands[id]
        node.operands = self._nodes_for(values)
        if len(node.operands) < len(values):
            for variable in filter(flow.is_global, values):
                self._use_global(node, variable)
        if callee := flow.callees.get(id):
            self._fill_call(node, callee)
        elif flow.opcodes[id] in ("load", "store") and "target(" in self._module.code[id]:
            # A handle that is kept in memory is passed on, and its resource is not accessed.
            node.op = Op.ADDRESS if flow.cell(id) in flow.members else Op.JOIN
            node.has_effect = self.shader.live.has_effect(id)
            if flow.opcodes[id] == "load":
                node.sources = self._nodes_for(flow.stores_for(id))
        elif flow.opcodes[id] == "bitcast" and " ptr" in self._module.code[id]:
            node.op = Op.ADDRESS
        elif node.op is not Op.ARITHMETIC:
            node.has_effect = self.shader.live.has_effect(id)

    def _use_global(self, node: Node, variable: int) -> None:
        text = self._module.code[variable]
        if variable in self._parking_stores and not self._flow.stores_handle(node.id):
            node.sources = self._nodes_for(self._parking_stores[variable])
        elif space := _ADDRESS_SPACE.search(text):
            if space[1] == "8" and node.op is Op.WRITE:
                node.op = Op.OUTPUT
            elif space[1] == "7":
                node.op = Op.INPUT if node.op is Op.READ else node.op
                if not _UNIFORM_INPUT.search(references(text)[0]):
                    node.variation = Variation.LANE

    @cached_property
    def _parking_stores(self) -> dict[int, list[int]]:
        """For each member of a cbuffer, the stores that put the buffer's handle into its global."""
        flow = self._flow
        stores = {holder: flow.handle_stores.get(holder, []) for holder in flow.members}
        return {member: stores[holder] for holder in stores for member in flow.members[holder]}

    def _fill_call(self, node: Node, callee: str) -> None:
        node.has_effect = self.shader.live.has_effect(node.id)
        if node.op is Op.CALL:
            node.sources = self._returns[callee]
        elif node.op is Op.ARITHMETIC and node.has_effect:
            node.op = Op.EFFECT
        elif node.op is Op.COUNT:
            node.number = self._deltas.get(node.id)
        elif thread_id := _THREAD_ID.search(callee):
            if self._has_several_threads(node.id, is_flattened=bool(thread_id[1])):
                node.variation = Variation.LANE
        elif _is_per_lane(callee):
            node.variation = Variation.LANE

    @cached_property
    def _deltas(self) -> dict[int, int | None]:
        return {update.id: update.delta for update in self._flow.counter_updates}

    @cached_property
    def _returns(self) -> dict[str, list[Node]]:
        returns: dict[str, list[Node]] = {name: [] for name in self._module.functions}
        for id in self._flow.instructions(["ret"]):
            if (function := self._module.function_of(id)) and self._flow.operands[id]:
                returns[function.name].extend(self._nodes_for([id]))
        return returns

    def _has_several_threads(self, id: int, is_flattened: bool) -> bool:
        """Say whether the workgroup is more than one thread wide on the axis that a call reads."""
        module = self._module
        function = module.function_of(id)
        assert function, "a call stands in a function"
        sizes = string_attributes(module, function).get("hlsl.numthreads", "").split(",")
        call = parse_call(module.code[id])
        axis = integer(value_of(call.arguments[0])) if call and call.arguments else None
        if not is_flattened and axis is not None:
            sizes = sizes[axis : axis + 1]
        return not sizes or any(size.strip() != "1" for size in sizes)


@lru_cache(maxsize=4096)
def _op_of_callee(callee: str) -> Op | None:
    if "llvm." not in callee:
        return Op.EFFECT
    if "llvm.experimental.convergence" in callee or "llvm.lifetime." in callee:
        return None
    # The rest of a mangled name spells types, in which any word may stand.
    name = (
        f"llvm.spv.resource.{intrinsic}" if (intrinsic := resource_intrinsic(callee)[1]) else callee
    )
    return next((op for op, pattern in _INTRINSICS if re.search(pattern, name)), Op.ARITHMETIC)


@lru_cache(maxsize=4096)
def _is_per_lane(callee: str) -> bool:
    return _PER_LANE.search(callee) is not None


def _callers_first(shader: Shader, entry_points: Sequence[IrEntryPoint]) -> list[IrFunction]:
    """Return the entry points, then what they call, level by level, and last what nothing calls."""
    functions = shader.module.functions
    entries = {entry.name for entry in entry_points}
    names = [name for name in functions if unspell(name) in entries]
    order = dict.fromkeys(names)
    for caller in names:
        for callee in shader.calls[caller]:
            if callee not in order:
                order[callee] = None
                names.append(callee)
    return [functions[name] for name in order | dict.fromkeys(functions)]
