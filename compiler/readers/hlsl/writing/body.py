"""Writes what was followed from one function as a function of IR."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ....dataflow.node import Op, Variation
from ....ir.analysis.intrinsics import (
    COUNTER_FROM_HEAP,
    COUNTER_FROM_IMPLICIT,
    FROM_BINDING,
    FROM_HEAP,
    FROM_IMPLICIT,
)
from ....ir.calls import i32
from ....ir.tokens import spell
from ....ir.types import first_type
from ....limits import U32
from ....model.heap import COUNTER_SUFFIX, Heap
from ....reach import reachable_from
from ..following.recording import FLATTENED, LoopEnd, LoopStart, SourceNode
from ..outline import Followed
from ..parsing.types import HlslType
from ..resources import Global
from .listing import Declarations, IrLine
from .requests import Request, Requests
from .types import COUNTER_TYPE, TypeWriter

_OPAQUE_CALLS = {
    Op.READ: "load",
    Op.SAMPLE: "sample",
    Op.QUERY: "query",
    Op.WRITE: "store",
    Op.ATOMIC: "atomic",
    Op.ARITHMETIC: "compute",
    Op.JOIN: "compute",
    Op.WAVE: "wave",
    Op.BRANCH: "branch",
    Op.OUTPUT: "output",
}
"""What follows `llvm.outline.` in the name of the call that stands for each operation."""
_WITHOUT_RESULT = (Op.WRITE, Op.BRANCH, Op.OUTPUT)


class _Written(NamedTuple):
    """A handle call that has been written."""

    operand: str
    nodes: list[SourceNode]
    """The nodes of the call's line. Each further node that shares the call is added to them."""


class _OpenLoop(NamedTuple):
    """A loop whose end has not been written, so that its phis are not complete."""

    before: str
    label: str
    phis: dict[SourceNode, tuple[int, str]]
    """For each join, the position of its line, and the value that it starts with."""


def relevant_nodes(followed: Followed, keeps_heaps: bool, with_users: bool) -> set[SourceNode]:
    """Return the live handles and what feeds their indices.

    With `with_users`, add the live nodes that take a value from a resource.
    """
    handles = [node for node in followed.needed if node.op in (Op.HANDLE, Op.COUNTER)]
    if keeps_heaps:
        handles += [node for node in followed.nodes if isinstance(node.declared, Heap)]
    feeding = reachable_from(handles, lambda node: (*node.operands, *node.sources))
    if not with_users:
        return feeding
    users: dict[SourceNode, list[SourceNode]] = defaultdict(list)
    for node in followed.needed:
        for value in (*node.operands, *node.sources):
            users[value].append(node)
    return feeding | reachable_from(handles, users.__getitem__)


class BodyWriter:
    """Writes the body of one function."""

    def __init__(
        self,
        requests: Requests,
        ranks: Mapping[Global, int],
        types: TypeWriter,
        declarations: Declarations,
    ):
        """`ranks` has each resource's position in `requests`."""
        self._requests, self._ranks = requests, ranks
        self._types = types
        self._declarations = declarations
        self._lines: list[IrLine] = []
        self._names: Counter[str] = Counter({"entry": 1})
        self._operands: dict[SourceNode, list[str]] = {}
        """How other calls spell each node. A subscript of a flattened array is several handles."""
        self._handles: dict[tuple[object, ...], _Written] = {}
        self._counter_writers: dict[str, Callable[[], _Written]] = {}
        self._counters: dict[str, _Written] = {}
        self._block = "%entry"
        self._loops: list[_OpenLoop | None] = []

    def write(
        self,
        events: Sequence[SourceNode | LoopStart | LoopEnd],
        kept: set[SourceNode],
        unused: Sequence[Request],
    ) -> list[IrLine]:
        """Write the nodes in `kept`. Each of `unused` gets a call although no node needs it."""
        self._hoist(kept, unused)
        for event in events:
            if isinstance(event, LoopStart):
                self._open_loop([join for join in event.carries if join in kept])
            elif isinstance(event, LoopEnd):
                self._close_loop()
            elif event in kept and event not in self._operands:
                self._operands[event] = self._write(event)
        return [IrLine("entry:"), *self._lines, IrLine("  ret void")]

    def _hoist(self, nodes: set[SourceNode], unused: Sequence[Request]) -> None:
        """Write the handles that come first in the function, in declaration order, as clang does.

        These are the handles of used resources that are not arrays, and of the `unused` requests.
        """
        named = {node.declared for node in nodes if isinstance(node.declared, Global)}
        counted = {node.operands[0].declared for node in nodes if node.op is Op.COUNTER}
        idle = {id(request) for request in unused}
        resources = named | {request.resource for request in unused}
        for resource in sorted(resources, key=self._ranks.__getitem__):
            for request in self._requests[resource]:
                is_used = resource in named and not resource.type.lengths
                if is_used or id(request) in idle:
                    handle = self._requested(request, i32(0))
                    if is_used and resource in counted:
                        self._counter(handle.operand)

    def _write(self, node: SourceNode) -> list[str]:
        """Write the code for a node, and return the operands by which its users refer to it."""
        declarations, prefix = self._declarations, self._declarations.prefix
        operands = [text for operand in node.operands for text in self._spell(operand)]
        stem = _OPAQUE_CALLS.get(node.op, "")
        match node.op:
            case Op.HANDLE if isinstance(node.declared, Global):
                return self._shared_by(node, self._declared_handles(node, node.declared, operands))
            case Op.HANDLE:
                return [self._from_heap(node, operands[0])]
            case Op.COUNTER if prefix == "dx":  # In DirectX, a buffer's handle serves for both.
                return operands
            case Op.COUNTER:
                return self._shared_by(node, [self._counter(handle) for handle in operands])
            case Op.COUNT:
                return [self._count(node, counter) for counter in operands]
            case Op.MARK:
                stem = "nonuniform"
                call = declarations.intrinsic("nonuniformindex", "i32", operands[:1] or [i32(0)])
            case Op.INPUT if node.thread_axis == FLATTENED:
                call = declarations.call(f"@llvm.{prefix}.flattened.thread.id.in.group", "i32", [])
            case Op.INPUT if node.thread_axis is not None:
                callee = f"@llvm.{prefix}.thread.id{'.i32' if prefix == 'spv' else ''}"
                call = declarations.call(callee, "i32", [i32(node.thread_axis)])
            case Op.INPUT:
                stem = "uniform" if node.variation is Variation.NONE else "input"
                call = declarations.opaque(f"@llvm.outline.{stem}", "i32", operands)
            case Op.EFFECT:  # Only a call of an intrinsic is known to have no effect.
                stem, call = "effect", declarations.opaque("@outline.effect", "i32", operands)
            case op if op in _WITHOUT_RESULT:
                call = declarations.opaque(f"@llvm.outline.{stem}", "void", operands)
                self._lines.append(IrLine(f"  {call}", [node]))
                return []
            case _:
                call = declarations.opaque(f"@llvm.outline.{stem}", "i32", operands)
        return [f"i32 {self._assign(node.name or stem, call, [node])}"]

    def _spell(self, node: SourceNode) -> list[str]:
        if node.op is Op.CONSTANT:
            return [i32((node.number or 0) & U32)]
        return self._operands.get(node, [])

    def _one_value(self, operands: list[str], stem: str) -> str:
        """Return one operand that depends on all of `operands`."""
        if len(operands) == 1:
            return operands[0]
        call = self._declarations.opaque("@llvm.outline.compute", "i32", operands)
        return f"i32 {self._assign(stem, call, [])}"

    def _fresh(self, stem: str) -> str:
        """Return a local name that starts with `stem` and is not yet taken."""
        name = stem
        while self._names[name]:
            name = f"{stem}.{self._names[stem]}"
            self._names[stem] += 1
        self._names[name] += 1
        return spell("%", name)

    def _assign(
        self, stem: str, code: str, nodes: list[SourceNode], request: Request | None = None
    ) -> str:
        name = self._fresh(stem)
        self._lines.append(IrLine(f"  {name} = {code}", nodes, request))
        return name

    @staticmethod
    def _shared_by(node: SourceNode, calls: list[_Written]) -> list[str]:
        for call in calls:
            call.nodes.append(node)
        return [call.operand for call in calls]

    def _declared_handles(
        self, node: SourceNode, resource: Global, subscripts: list[str]
    ) -> list[_Written]:
        """Return the calls that a handle of a declared resource stands for."""
        requests = self._requests[resource]
        index: int | None = 0
        if node.is_element:
            index = None if node.number is None else node.number & U32
        is_flattened = len(requests) > 1 or (requests[0].variable.whole and requests[0].length == 1)
        if is_flattened:
            chosen = requests if index is None else requests[index : index + 1] or requests
            return [self._requested(request, i32(0)) for request in chosen]
        if index is not None:
            return [self._requested(requests[0], i32(index))]
        # Each access by a variable index has a call of its own, since each needs its own mark.
        return [self._requested(requests[0], self._one_value(subscripts, "index"), node)]

    def _requested(self, request: Request, index: str, only_for: object = None) -> _Written:
        """Return the call for a request and an index. It is shared unless `only_for` is given."""
        key = id(request), index, only_for
        if key in self._handles:
            return self._handles[key]
        resource, variable, length, set, binding, order, *_ = request
        type = self._types.handle(resource.type._replace(lengths=()), resource)
        place = (set, binding) if binding is not None else (order or 0, set)
        operands = [*map(i32, place), i32(length), index, self._declarations.string(variable.name)]
        intrinsic = FROM_IMPLICIT if binding is None else FROM_BINDING
        call = self._declarations.intrinsic(intrinsic, type, operands, type)
        nodes: list[SourceNode] = []
        handle = f"{type} {self._assign(variable.name, call, nodes, request)}"
        self._handles[key] = _Written(handle, nodes)
        counter_place = [i32(request.counter_order or 0), i32(set)]
        self._may_count(handle, variable.name, COUNTER_FROM_IMPLICIT, counter_place)
        if request.keeps_counter:
            self._counter(handle)
        return self._handles[key]

    def _from_heap(self, node: SourceNode, index: str) -> str:
        hlsl_type, name = node.hlsl_type, node.name or "descriptor"
        if hlsl_type is None and node.declared == Heap.SAMPLER:
            hlsl_type = HlslType("SamplerState")
        type = self._types.handle(hlsl_type)
        call = self._declarations.intrinsic(FROM_HEAP, type, [index], type)
        handle = f"{type} {self._assign(name, call, [node])}"
        self._may_count(handle, name, COUNTER_FROM_HEAP, [])
        return handle

    def _may_count(self, handle: str, name: str, intrinsic: str, place: list[str]) -> None:
        """Note how to write the call for a handle's counter, in case something needs it."""

        def write_counter() -> _Written:
            overloads, nodes = (COUNTER_TYPE, first_type(handle).text), list[SourceNode]()
            operands = [handle, *place]
            call = self._declarations.intrinsic(intrinsic, COUNTER_TYPE, operands, *overloads)
            counter = self._assign(name + COUNTER_SUFFIX, call, nodes)
            return _Written(f"{COUNTER_TYPE} {counter}", nodes)

        self._counter_writers[handle] = write_counter

    def _counter(self, handle: str) -> _Written:
        if self._declarations.prefix == "dx":
            return _Written(handle, [])
        if handle not in self._counters:
            self._counters[handle] = self._counter_writers[handle]()
        return self._counters[handle]

    def _count(self, node: SourceNode, counter: str) -> str:
        operands, type = [counter, f"i8 {node.number}"], first_type(counter).text
        call = self._declarations.intrinsic("updatecounter", "i32", operands, type)
        return f"i32 {self._assign(node.name or 'slot', call, [node])}"

    def _open_loop(self, joins: list[SourceNode]) -> None:
        """Start a loop, with a phi for each join that has sources. Without any, write nothing."""
        if not (joins := [join for join in joins if join.sources]):
            self._loops.append(None)
            return
        starts = [self._incoming(join.operands, join.name) for join in joins]
        loop = _OpenLoop(self._block, self._go_to(self._fresh("loop"), "br label {}"), {})
        for join, start in zip(joins, starts, strict=True):
            loop.phis[join] = len(self._lines), start
            self._operands[join] = [f"i32 {self._assign(f'{join.name}.earlier', '', [join])}"]
        self._loops.append(loop)

    def _incoming(self, values: Sequence[SourceNode], name: str) -> str:
        operands = [text for value in values for text in self._spell(value)]
        return self._one_value(operands or [i32(0)], name).removeprefix("i32 ")

    def _close_loop(self) -> None:
        if (loop := self._loops.pop()) is None:
            return
        for join, (position, start) in loop.phis.items():
            left = self._incoming(join.sources, join.name)
            incoming = f"[ {start}, {loop.before} ], [ {left}, {self._block} ]"
            line = self._lines[position]
            self._lines[position] = line._replace(text=f"{line.text}phi i32 {incoming}")
        condition = self._declarations.opaque("@llvm.outline.again", "i1", [])
        again = self._assign("again", condition, [])
        self._go_to(self._fresh("after"), f"br i1 {again}, label {loop.label}, label {{}}")

    def _go_to(self, label: str, branch: str) -> str:
        """End the block with `branch`, in which `{}` stands for `label`, and start that block."""
        self._lines += [IrLine(f"  {branch.format(label)}"), IrLine(f"{label[1:]}:")]
        self._block = label
        return label
