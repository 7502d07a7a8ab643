"""Fills the dataflow graph from lowered DXIL, whose operations are calls of `dx.op` functions."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache

from ...dataflow.node import Node, Op, Variation
from ...ir.analysis.dxil_operations import operation_of
from ...ir.analysis.shader import IrEntryPoint, Shader
from ...ir.calls import integer, parse_call, value_of
from ...model.declaration import Declaration
from ..llvm.dataflow import GraphReader, SpanOf
from .handles import LoweredHandles
from .metadata import ListedEntry

_THREAD_IDS = ("threadId", "threadIdInGroup", "flattenedThreadIdInGroup")
_PER_LANE = re.compile(
    r"loadInput|loadOutputControlPoint|eval|attributeAtVertex|domainLocation|sampleIndex|coverage"
    r"|innerCoverage|primitiveI|outputControlPointID|gsInstanceID|dispatchRaysIndex|instanceI"
    r"|geometryIndex|hitKind|rayT|worldRay|objectRay|objectToWorld|worldToObject|isHelperLane"
    r"|waveGetLaneIndex|waveIsFirstLane|wavePrefix|waveMultiPrefix|waveMatch"
    r"|rayQuery_(?:State|Proceed)"
)
_OPERATIONS = (
    (Op.ADDRESS, r"annotateHandle|createHandleForLib"),
    (Op.COUNT, r"bufferUpdateCounter"),
    (Op.ATOMIC, r"atomic"),
    (Op.OUTPUT, r"store\w*Output|storePatchConstant"),
    (Op.WRITE, r"(?:raw)?[bB]uffer(?:Vector)?Store|textureStore|writeSamplerFeedback"),
    (Op.INPUT, r"loadInput|threadId|flattenedThreadId|groupId|viewID|dispatchRays"),
    (Op.QUERY, r"getDimensions|texture2DMSGetSamplePosition"),
    (Op.SAMPLE, r"sample(?!Index)|textureGather|calculateLOD"),
    (Op.READ, r"(?:c|raw)?[bB]uffer(?:Vector)?Load|textureLoad|traceRay|rayQuery_TraceRayInline"),
    (Op.WAVE, r"wave(?:ReadLane|Active|All|Any)"),
)


class LoweredGraphReader(GraphReader):
    """Reads IR as `GraphReader` does, and also knows what each DXIL operation means."""

    def __init__(
        self,
        shader: Shader,
        span_of: SpanOf,
        lowered: LoweredHandles,
        entry_points: Sequence[IrEntryPoint],
        listed_entries: Sequence[ListedEntry],
    ):
        super().__init__(shader, span_of)
        self._lowered = lowered
        self._entry_points = entry_points
        self._entry_of = {name: entry for entry in listed_entries for name in entry.functions}

    @property
    def handles(self) -> Collection[int]:
        return self._lowered.handles

    @property
    def entry_points(self) -> Sequence[IrEntryPoint]:
        return self._entry_points

    def handle_name(self, id: int) -> str:
        declaration = self._declaration(id)
        return declaration.heap or declaration.label

    def handle_type(self, id: int) -> str:
        return self._declaration(id).type.hlsl

    def value_name(self, id: int) -> str:
        return self._semantics.get(id) or super().value_name(id)

    def _declaration(self, handle: int) -> Declaration:
        return self._lowered.declarations[self._lowered.handles[handle].resource]

    def _op(self, id: int) -> Op | None:
        if id in self._lowered.handles:
            return Op.HANDLE
        if self._flow.opcodes[id] == "extractvalue":  # It takes a component of a loaded row.
            return Op.ARITHMETIC
        operation = operation_of(self._flow.callees.get(id, ""))
        return _op_of(operation) if operation else super()._op(id)

    def _handle_operand(self, id: int) -> int | None:
        _, index, _ = self._lowered.handles[id]
        return self._module.resolve(index, id)

    def _fill_handle(self, node: Node) -> None:
        node.resource, index, is_marked = self._lowered.handles[node.id]
        if self._declaration(node.id).length != 1:
            node.is_element, node.number, node.is_marked = True, integer(index), is_marked

    def _fill_call(self, node: Node, callee: str) -> None:
        super()._fill_call(node, callee)
        operation = operation_of(callee)
        if operation == "bufferUpdateCounter":
            delta = self._argument(node.id, 2)
            node.number = None if delta is None else (delta & 0x7F) - (delta & 0x80)  # A signed i8.
        elif operation in _THREAD_IDS:
            entry, axis = self._entry_at(node.id), self._argument(node.id, 1)
            sizes = entry.threads if entry else []
            if set(sizes if axis is None else sizes[axis : axis + 1]) != {1}:
                node.variation = Variation.LANE
        elif self._semantics.get(node.id, "").lower().startswith("sv_instanceid"):
            node.variation = Variation.INSTANCE
        elif _PER_LANE.match(operation):
            node.variation = Variation.LANE

    @cached_property
    def _semantics(self) -> Mapping[int, str]:
        """For each call of `loadInput`, the semantic and the component that it reads."""
        semantics = {}
        for id, callee in self._flow.callees.items():
            if operation_of(callee) == "loadInput" and (entry := self._entry_at(id)):
                number, column = self._argument(id, 1), self._argument(id, 3) or 0
                if number is not None and number in entry.inputs:
                    component = f".{'xyzw'[column & 3]}" if column else ""
                    semantics[id] = entry.inputs[number] + component
        return semantics

    def _entry_at(self, id: int) -> ListedEntry | None:
        function = self._module.function_of(id)
        return self._entry_of.get(function.name) if function else None

    def _argument(self, id: int, position: int) -> int | None:
        """Return a call's operand if it is a constant. The opcode is at position 0."""
        call = parse_call(self._module.code[id])
        arguments = call.arguments if call else []
        return integer(value_of(arguments[position])) if position < len(arguments) else None


@lru_cache(maxsize=1024)
def _op_of(operation: str) -> Op:
    return next((op for op, pattern in _OPERATIONS if re.match(pattern, operation)), Op.ARITHMETIC)
