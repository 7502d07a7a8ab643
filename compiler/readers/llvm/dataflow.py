"""Fills the dataflow graph from LLVM IR, with a node for each instruction and each parameter."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import count

from ...dataflow.graph import Dataflow
from ...dataflow.node import Node, Op, Variation
from ...dataflow.spelling import escape_braces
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
"""The operation of an intrinsic is the first whose pattern is found in its name."""
_THREAD_ID = re.compile(r"llvm\.(?:spv|dx)\.(flattened\.)?thread\.id")
_PER_LANE = re.compile(
    r"llvm\.(?:spv|dx)\.(?:wave\.(?:getlaneindex|prefix|is\.first)|subgroup\.local\.invocation"
    r"|subgroup\.prefix|load\.input)|llvm\.outline\.input"
)
_INPUT_SPACE, _OUTPUT_SPACE = "7", "8"
"""The address spaces of the inputs and the outputs of a Vulkan shader."""
_ADDRESS_SPACE = re.compile(rf"addrspace *\( *({_INPUT_SPACE}|{_OUTPUT_SPACE}) *\)")
_UNIFORM_INPUT = re.compile(r"GroupID|WorkgroupId|NumWorkgroups|WorkgroupSize|ViewID|DrawIndex")

_HAS_HANDLE = re.compile(r"target\(|= (?:call|phi) %dx\.types\.Handle ")

SpanOf = Callable[[int], Span | None]


class InstructionNode(Node):
    """The node of an instruction or a parameter.

    Its edges are read on first use, so that a question about one handle reads little else.
    """

    def __init__(self, op: Op, id: int, reader: GraphReader):
        self.op, self.id, self.statement = op, id, id
        self.has_effect = False
        self._reader = reader

    @cached_property
    def operands(self) -> Sequence[Node]:  # type: ignore[override]
        return self._reader.nodes_for(self._reader.operand_ids(self.id))

    @cached_property
    def sources(self) -> Sequence[Node]:  # type: ignore[override]
        return self._reader.nodes_for(self._reader.source_ids.get(self.id, ()))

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
            name = escape_braces(self._reader.handle_name(self.id))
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
    """A graph that reads its handles at once, and its other nodes when they are needed.

    A module whose indices are all constant is therefore checked without reading its instructions.
    """

    def __init__(self, reader: GraphReader):
        self._reader = reader
        self.handles = reader.nodes_for(filter(reader.handles.__contains__, reader.ids_in_order()))
        handle_sets = dict.fromkeys(entry.handles for entry in reader.entry_points)
        reached = {ids: reader.nodes_for(sorted(ids)) for ids in handle_sets}
        self.entries = [reached[entry.handles] for entry in reader.entry_points]
        self.has_source = False
        self._known_users: dict[Node, Sequence[Node]] = {}

    @cached_property
    def nodes(self) -> Sequence[Node]:  # type: ignore[override]
        return self._reader.nodes_for(self._reader.ids_in_order())

    def users(self, node: Node) -> Sequence[Node]:
        if (users := self._known_users.get(node)) is None:
            ids = sorted(self._reader.user_ids(node.id), key=self._id_ranks.__getitem__)
            users = self._known_users[node] = self._reader.nodes_for(ids)
        return users

    def rank(self, node: Node) -> int:
        return self._id_ranks[node.id]

    @cached_property
    def _id_ranks(self) -> dict[int, int]:
        return dict(zip(self._reader.ids_in_order(), count(), strict=False))


class GraphReader:
    """Reads IR whose handles are LLVM's intrinsics. A subclass reads the operations of DXIL."""

    def __init__(self, shader: Shader, span_of: SpanOf):
        """`span_of` gives the place of a statement in the user's file."""
        self.shader, self.span_of = shader, span_of
        self._flow, self._module = shader.flow, shader.module
        self._nodes: dict[int, Node] = {}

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
        """Return the name that a value has in the source, or "" if the compiler made it up."""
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

    def nodes_for(self, ids: Iterable[int | None]) -> list[Node]:
        """Return the nodes of some values, and pass over constants and globals."""
        known = self._nodes
        return [node for id in ids if id is not None and (node := known.get(id) or self._add(id))]

    def operand_ids(self, id: int) -> Sequence[int | None]:
        if id in self.handles:
            return [self._handle_operand(id)]
        return self._flow.operands[id] if id >= 0 else ()

    def user_ids(self, value: int) -> list[int]:
        """Return the statements and parameters that have a value as an operand or as a source."""
        users = self._flow.users.get(value, ())
        direct = [id for id in users if id not in self.handles or value in self.operand_ids(id)]
        return [*direct, *self._receivers.get(value, ())]

    @cached_property
    def source_ids(self) -> dict[int, Sequence[int | None]]:
        """Maps a value to the values that reach it through a call or through memory, if any do."""
        flow, module, shader = self._flow, self._module, self.shader
        sources: dict[int, Sequence[int | None]] = {
            id: flow.arguments_for(id) for id in range(-len(module.parameters), 0)
        }
        for handle in shader.handles.values():
            if handle.not_constant:
                sources[handle.id] = [shader.operand(handle, role) for role in handle.not_constant]
        # A member of a cbuffer is read through the handle that is stored in the buffer's global.
        for holder, members in flow.members.items():
            for id in (id for member in members for id in flow.users.get(member, ())):
                if not flow.stores_handle(id):
                    sources[id] = flow.handle_stores.get(holder, [])
        for id in flow.instructions(["load"]):
            if "target(" in module.code[id]:
                sources[id] = flow.stores_for(id)
        for name, function in module.functions.items():
            if calls := flow.callers.get(name):
                returns = [id for id in function.body if flow.opcodes.get(id) == "ret"]
                sources |= dict.fromkeys(calls, [id for id in returns if flow.operands[id]])
        return sources

    @cached_property
    def _receivers(self) -> dict[int | None, list[int]]:
        """For each value, the values that have it among their sources."""
        receivers: dict[int | None, list[int]] = {}
        for id, sources in self.source_ids.items():
            for source in sources:
                receivers.setdefault(source, []).append(id)
        return receivers

    def _add(self, id: int) -> Node | None:
        """Make the node of a value, or return None if the graph leaves the value out."""
        if id < 0:
            node = InstructionNode(Op.JOIN, id, self)
        elif (id in self.handles or id in self._flow.opcodes) and (op := self._op(id)):
            node = InstructionNode(op, id, self)
            (self._fill_handle if id in self.handles else self._fill_instruction)(node)
        else:
            return None
        return self._nodes.setdefault(id, node)  # The screen asks from more than one thread.

    def _op(self, id: int) -> Op | None:
        """Return an instruction's operation, or None if it would only clutter the graph."""
        if handle := self.shader.handles.get(id):
            return Op.COUNTER if handle.is_counter else Op.HANDLE
        if (callee := self._flow.callees.get(id)) is None:
            return _OPCODES.get(self._flow.opcodes[id], Op.ARITHMETIC)
        return Op.CALL if callee in self._module.functions else _op_of_callee(callee)

    def _handle_operand(self, id: int) -> int | None:
        """Return the value that is a handle's index, or that is a counter's buffer."""
        handle = self.shader.handles[id]
        return self.shader.operand(handle, "main" if handle.is_counter else "index")

    def _fill_handle(self, node: Node) -> None:
        handle = self.shader.handles[node.id]
        node.resource = self.shader.group_of[handle.id].id
        if not handle.is_counter and handle.count != 1:
            node.is_element, node.number = True, integer(handle.value("index"))
            node.is_marked = handle.value("nonuniform") not in ("", "false", "0")

    def _fill_instruction(self, node: Node) -> None:
        flow, id = self._flow, node.id
        for variable in filter(flow.is_global, flow.operands[id]):
            self._use_global(node, variable)
        if callee := flow.callees.get(id):
            self._fill_call(node, callee)
        elif flow.opcodes[id] in ("load", "store") and "target(" in self._module.code[id]:
            # A handle that is kept in memory is passed on, and its resource is not accessed.
            node.op = Op.ADDRESS if flow.cell(id) in flow.members else Op.JOIN
            node.has_effect = self.shader.live.has_effect(id)
        elif flow.opcodes[id] == "bitcast" and " ptr" in self._module.code[id]:
            node.op = Op.ADDRESS
        elif node.op is not Op.ARITHMETIC:
            node.has_effect = self.shader.live.has_effect(id)

    def _use_global(self, node: Node, variable: int) -> None:
        """Make a node an input or an output, if the global that it uses is one."""
        text = self._module.code[variable]
        if space := _ADDRESS_SPACE.search(text):
            if space[1] == _OUTPUT_SPACE and node.op is Op.WRITE:
                node.op = Op.OUTPUT
            elif space[1] == _INPUT_SPACE:
                node.op = Op.INPUT if node.op is Op.READ else node.op
                if not _UNIFORM_INPUT.search(references(text)[0]):
                    node.variation = Variation.LANE

    def _fill_call(self, node: Node, callee: str) -> None:
        node.has_effect = self.shader.live.has_effect(node.id)
        if node.op is Op.CALL:
            return
        if node.op is Op.ARITHMETIC and node.has_effect:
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
    intrinsic = resource_intrinsic(callee)[1]
    name = f"llvm.spv.resource.{intrinsic}" if intrinsic else callee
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
