"""Finds what sets each resource flag: the whole module, or one instruction (`DXILShaderFlags`)."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...ir.analysis.handle_types import handle_type
from ...ir.analysis.intrinsics import Handle
from ...ir.analysis.shader import Shader
from ...ir.calls import instruction_operands, integer, parse_call, value_of
from ...ir.metadata import named_nodes
from ...ir.types import Malformed, Type, first_type
from ...model.application import RAY_TRACING
from ...model.declaration import Origin
from ...model.heap import Heap
from ...model.resource_type import ResourceKind
from .records import Records

_EARLY_STAGES = ("vertex", "hull", "domain", "geometry")
_LATE_STAGES = ("library", "mesh", "amplification", *RAY_TRACING)
_OPERATION = re.compile(
    r"llvm\.dx\.resource\.(load\.(?:typedbuffer|rawbuffer|level)|atomic\.binop|sample|getpointer)"
)
_INTEGERS = re.compile(r"i32\b|<\d+ x i32>")


ValueWords = Callable[[int, str], str]
"""Gives the user's name for a statement's value, from the statement and its name in the IR."""


class Cause(NamedTuple):
    flag: str
    because: str
    statement: int | None = None
    """The instruction that sets the flag, or None for a flag that every function starts with."""


class FlagCauses:
    """Iterates over everything in a module that sets a resource flag."""

    def __init__(self, shader: Shader, records: Records, value_words: ValueWords):
        self._value_words = value_words
        self._shader = shader
        self._records = records
        version = next(iter(named_nodes(shader.module, "!dx.valver")), [])
        self._validator = tuple(integer(value_of(part)) or 0 for part in version) or (0, 0)
        nodes = named_nodes(shader.module, "!llvm.module.flags")
        module_flags = (node for node in nodes if len(node) == 3)
        self._options = {
            name.strip('!"'): integer(value_of(value)) for _, name, value in module_flags
        }
        has_alias_flag = shader.triple.shader_model >= (6, 7)
        self._no_alias = has_alias_flag and not self._options.get("dx.resmayalias")

    def __iter__(self) -> Iterator[Cause]:
        yield from self._of_module()
        for handle in self._shader.active:
            yield from self._of_handle(handle)
        for callee, calls in self._shader.flow.callers.items():
            if operation := _OPERATION.search(callee):
                for id in calls:
                    try:
                        yield from self._of_operation(id, operation[1])
                    except Malformed as fault:
                        raise self._shader.module.error(id, str(fault)) from None

    def _of_module(self) -> Iterator[Cause]:
        # A heap's UAVs count only in the two-operand form of handlefromheap.
        uavs = [
            record
            for record in self._records.ordered
            if record.first.type.writable and (record.place or "sampler" in record.first.operands)
        ]
        if self._validator >= (1, 6):
            sizes = [record.first.count if record.place else 1 for record in uavs]
            if 0 in sizes:
                yield Cause("Max64UAVs", "an unbounded UAV array is more than 8 UAVs")
            elif sum(sizes) > 8:
                yield Cause("Max64UAVs", f"the UAV ranges hold {sum(sizes)} registers, more than 8")
        elif len(uavs) > 8:
            yield Cause("Max64UAVs", f"the module has {len(uavs)} UAVs, more than 8")
        stage, is_before_1_8 = self._shader.triple.shader_type, self._validator < (1, 8)
        if uavs and (stage in _EARLY_STAGES or (is_before_1_8 and stage in _LATE_STAGES)):
            article = "an" if stage.startswith(("a", "i")) else "a"
            yield Cause("UAVsAtEveryStage", f"{article} {stage} shader has a UAV")
        if uavs and is_before_1_8 and self._no_alias:
            yield Cause("ResMayNotAlias", "the module has a UAV, and dx.resmayalias is not set")
        if self._options.get("dx.allresourcesbound"):
            yield Cause("AllResourcesBound", "the module flag dx.allresourcesbound is set")

    def _of_handle(self, handle: Handle) -> Iterator[Cause]:
        group, sampler_flag = self._shader.group_of[handle.id], handle.value("sampler")
        label = handle.name or self._value_words(handle.id, handle.call.result or "a call")
        if handle.origin != Origin.HEAP:
            if handle.type.kind in (ResourceKind.RawBuffer, ResourceKind.StructuredBuffer):
                because = f"{label} is a {handle.type.hlsl}"
                yield Cause("EnableRawAndStructuredBuffers", because, handle.id)
        elif not sampler_flag or integer(sampler_flag) is not None:
            heap = "Sampler" if group.heap == Heap.SAMPLER else "Resource"
            because = f"{label} comes from the {heap.lower()} heap"
            yield Cause(f"{heap}DescriptorHeapIndexing", because, handle.id)
        if (
            self._no_alias
            and self._validator >= (1, 8)
            and handle.type.writable
            and not sampler_flag
        ):
            because = f"{label} is a UAV, and dx.resmayalias is not set"
            yield Cause("ResMayNotAlias", because, handle.id)

    def _of_operation(self, id: int, operation: str) -> Iterator[Cause]:
        flow, statements = self._shader.flow, self._shader.module.code
        call = parse_call(statements[id])
        if call is None or not call.arguments or not call.arguments[0].startswith("target"):
            return
        ir_type = first_type(call.arguments[0])
        type, components = handle_type(ir_type), _components(ir_type)
        users = self._through_pointer(id) if operation == "getpointer" else [id]
        for user in users:
            loads = flow.opcodes[user] == "load" or operation in ("load.typedbuffer", "load.level")
            if loads and type.writable and components > 1:
                because = f"a load from a {type.hlsl} has several components"
                yield Cause("TypedUAVLoadAdditionalFormats", because, user)
            atomic = flow.opcodes[user] == "atomicrmw" or operation == "atomic.binop"
            if atomic and components and ir_type.items[0].text == "i64":
                because = f"a 64-bit atomic works on a {type.hlsl}"
                yield Cause("AtomicInt64OnTypedResource", because, user)
        if operation in ("load.typedbuffer", "load.rawbuffer"):
            for user in flow.users.get(id, ()):
                parts = instruction_operands(statements[user])
                if flow.opcodes[user] == "extractvalue" and parts[1:2] == ["1"]:
                    yield Cause("TiledResources", "the status of a load is read", user)
        if operation in ("sample", "load.level"):
            offsets = [part for part in call.arguments[3:] if _INTEGERS.match(part)]
            if offsets and value_of(offsets[-1]).startswith("%"):
                yield Cause("AdvancedTextureOps", "a texture offset is not a constant", id)

    def _through_pointer(self, pointer: int) -> list[int]:
        """Return the accesses through a `getpointer`.

        By the time that LLVM sets the flags, it has turned these accesses into intrinsics.
        """
        flow = self._shader.flow
        accesses = list(flow.users.get(pointer, ()))
        offsets = [user for user in accesses if flow.opcodes[user] == "getelementptr"]
        return accesses + [user for offset in offsets for user in flow.users.get(offset, ())]


def _components(type: Type) -> int:
    """Return the number of components in a typed resource's element, or 0 for other resources."""
    if handle_type(type).kind > ResourceKind.TypedBuffer or not type.items:
        return 0
    element = type.items[0]
    return element.numbers[0] if element.kind == "vector" else 1
