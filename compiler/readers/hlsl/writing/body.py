"""Writes what was followed from one function as a function of IR."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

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
from ..following.graph import FLATTENED, HANDLES, Node, Op
from ..outline import Followed
from ..parsing.symbols import HlslType
from ..resources import Global
from .listing import Declarations, IrLine
from .requests import Request, Requests
from .types import COUNTER_TYPE, TypeWriter

_WITHOUT_RESULT = (Op.STORE, Op.BRANCH, Op.OUTPUT)


class OpenLoop(NamedTuple):
    """A loop whose end has not been written, so that its phis are not complete."""

    before: str
    label: str
    phis: dict[Node, int]
    """With the line of each."""


def relevant_nodes(followed: Followed, keeps_heaps: bool) -> set[Node]:
    """The live nodes that feed an index or take a value from a resource."""
    nodes, live = followed.graph.nodes, followed.live
    handles = [
        n for n in nodes if n.op in HANDLES and (n in live or (keeps_heaps and n.op == Op.HEAP))
    ]
    users: dict[Node, list[Node]] = defaultdict(list)
    for node in live:
        for operand in node.operands:
            users[operand].append(node)
    return reachable_from(handles, attrgetter("operands")) | reachable_from(
        handles, users.__getitem__
    )


class BodyWriter:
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
        self._operands: dict[Node, list[str]] = {}
        """A subscript of a flattened array may stand for several handles."""
        self._made: dict[tuple[object, ...], str] = {}
        self._counter_of: dict[str, Callable[[], str]] = {}
        self._block = "%entry"
        self._loops: list[OpenLoop | None] = []

    def write(
        self, nodes: Sequence[Node], kept: set[Node], unused: Sequence[Request]
    ) -> list[IrLine]:
        """`unused` get a call although nothing here needs it."""
        self._hoist([node for node in nodes if node in kept], unused)
        for position, node in enumerate(nodes):
            if node.op == Op.LOOP:
                following = map(nodes.__getitem__, range(position + 1, len(nodes)))
                carries = takewhile(lambda own: own.op == Op.CARRY, following)
                self._open_loop([own for own in carries if own in kept])
            elif node.op == Op.REPEAT:
                self._close_loop(node)
            elif node in kept and node not in self._operands:
                self._operands[node] = self._write(node)
        return [IrLine("entry:"), *self._lines, IrLine("  ret void")]

    def _hoist(self, nodes: Sequence[Node], unused: Sequence[Request]) -> None:
        """As in clang's output, all but arrays are initialized first, in declaration order."""
        handles = (node.resource for node in nodes if node.op == Op.HANDLE)
        named = {own for own in handles if isinstance(own, Global)}
        idle = {id(request) for request in unused}
        counted = {node.operands[0].resource for node in nodes if node.op == Op.COUNT}
        resources = named | {request.resource for request in unused}
        for resource in sorted(resources, key=self._ranks.__getitem__):
            for request in self._requests[resource]:
                is_used = resource in named and not resource.type.lengths
                if is_used or id(request) in idle:
                    handle = self._request(request, i32(0), resource.symbol.at)
                    if request.keeps_counter or (is_used and resource in counted):
                        self._counter_of[handle]()

    def _write(self, node: Node) -> list[str]:
        declarations, prefix = self._declarations, self._declarations.prefix
        operands = [text for own in node.operands for text in self._spell(own)]
        match node.op:
            case Op.HANDLE:
                return self._handles(node)
            case Op.HEAP:
                return [self._from_heap(node, operands[0])]
            case Op.COUNT:
                return [self._count(node, handle) for handle in operands]
            case Op.MARK:
                call = declarations.intrinsic("nonuniformindex", "i32", operands[:1] or [i32(0)])
            case Op.THREAD if node.number == FLATTENED:
                call = declarations.call(f"@llvm.{prefix}.flattened.thread.id.in.group", "i32", [])
            case Op.THREAD:
                callee = f"@llvm.{prefix}.thread.id{'.i32' if prefix == 'spv' else ''}"
                call = declarations.call(callee, "i32", [i32(node.number)])
            case Op.EFFECT:  # Only an intrinsic is known to have no effect.
                call = declarations.opaque("@outline.effect", "i32", operands)
            case op if op in _WITHOUT_RESULT:
                call = declarations.opaque(f"@llvm.outline.{op.value}", "void", operands)
                self._lines.append(IrLine(f"  {call}", node.at))
                return []
            case op:
                call = declarations.opaque(f"@llvm.outline.{op.value}", "i32", operands)
        name = node.name or ("nonuniform" if node.op == Op.MARK else str(node.op.value))
        return [f"i32 {self._assign(name, call, node.at)}"]

    def _spell(self, node: Node) -> list[str]:
        return [i32(node.number & U32)] if node.op == Op.CONSTANT else self._operands.get(node, [])

    def _fresh(self, stem: str) -> str:
        name = stem
        while self._names[name]:
            name = f"{stem}.{self._names[stem]}"
            self._names[stem] += 1
        self._names[name] += 1
        return spell("%", name)

    def _assign(self, stem: str, code: str, at: int, request: Request | None = None) -> str:
        name = self._fresh(stem)
        self._lines.append(IrLine(f"  {name} = {code}", at, request))
        return name

    def _handles(self, node: Node) -> list[str]:
        assert isinstance(node.resource, Global), "a handle is of a declared resource"
        requests, index = self._requests[node.resource], _constant_index(node)
        if len(requests) > 1 or requests[0].variable.whole and requests[0].length == 1:
            chosen = requests if index is None else requests[index : index + 1] or requests
            return [self._request(request, i32(0), node.at) for request in chosen]
        subscripts = [text for own in node.operands for text in self._spell(own)]
        if index is None and len(subscripts) != 1:
            call = self._declarations.opaque("@llvm.outline.compute", "i32", subscripts)
            subscripts = [f"i32 {self._assign('index', call, node.at)}"]
        return [self._request(requests[0], subscripts[0] if index is None else i32(index), node.at)]

    def _request(self, request: Request, index: str, at: int) -> str:
        key = id(request), index, at if "%" in index else None  # A mark is for one access.
        if key in self._made:
            return self._made[key]
        resource, variable, length, set, binding, order, *_ = request
        type = self._types.handle(resource.type._replace(lengths=()), resource)
        place = (set, binding) if binding is not None else (order or 0, set)
        operands = [*map(i32, place), i32(length), index, self._declarations.string(variable.name)]
        intrinsic = FROM_IMPLICIT if binding is None else FROM_BINDING
        call = self._declarations.intrinsic(intrinsic, type, operands, type)
        handle = self._made[key] = f"{type} {self._assign(variable.name, call, at, request)}"
        where = [i32(request.counter_order or 0), i32(set)]
        self._may_count(handle, variable.name, at, COUNTER_FROM_IMPLICIT, where)
        if request.keeps_counter:
            self._counter_of[handle]()
        return handle

    def _from_heap(self, node: Node, index: str) -> str:
        type, name = self._types.handle(node.type), node.name or "descriptor"
        if node.type is None and node.resource == Heap.SAMPLER:
            type = self._types.handle(HlslType("SamplerState"))
        call = self._declarations.intrinsic(FROM_HEAP, type, [index], type)
        handle = f"{type} {self._assign(name, call, node.at)}"
        self._may_count(handle, name, node.at, COUNTER_FROM_HEAP, [])
        return handle

    def _may_count(self, handle: str, name: str, at: int, intrinsic: str, place: list[str]) -> None:
        """Note how to get a handle's counter. In DirectX, a buffer's handle serves for both."""

        @cache
        def counter() -> str:
            if self._declarations.prefix == "dx":
                return handle
            overloads = COUNTER_TYPE, first_type(handle).text
            call = self._declarations.intrinsic(
                intrinsic, COUNTER_TYPE, [handle, *place], *overloads
            )
            return f"{COUNTER_TYPE} {self._assign(name + COUNTER_SUFFIX, call, at)}"

        self._counter_of[handle] = counter

    def _count(self, node: Node, handle: str) -> str:
        counter = self._counter_of[handle]()
        operands = [counter, f"i8 {node.number}"]
        call = self._declarations.intrinsic(
            "updatecounter", "i32", operands, first_type(counter).text
        )
        return f"i32 {self._assign(node.name, call, node.at)}"

    def _open_loop(self, carries: list[Node]) -> None:
        """A loop is written only if a value that matters goes round it."""
        if not carries:
            self._loops.append(None)
            return
        loop = OpenLoop(self._block, self._go_to(self._fresh("loop"), "br label {}"), {})
        for carry in carries:
            loop.phis[carry] = len(self._lines)
            self._operands[carry] = [f"i32 {self._assign(f'{carry.name}.earlier', '', carry.at)}"]
        self._loops.append(loop)

    def _close_loop(self, node: Node) -> None:
        if (loop := self._loops.pop()) is None:
            return
        for carry, line in loop.phis.items():
            left = next((text for own in carry.operands for text in self._spell(own)), i32(0))
            incoming = f"[ 0, {loop.before} ], [ {left.removeprefix('i32 ')}, {self._block} ]"
            old = self._lines[line]
            self._lines[line] = old._replace(text=f"{old.text}phi i32 {incoming}")
        again = self._assign(
            "again", self._declarations.opaque("@llvm.outline.again", "i1", []), node.at
        )
        self._go_to(self._fresh("after"), f"br i1 {again}, label {loop.label}, label {{}}")

    def _go_to(self, label: str, branch: str) -> str:
        self._lines += [IrLine(f"  {branch.format(label)}"), IrLine(f"{label[1:]}:")]
        self._block = label
        return label


def _constant_index(node: Node) -> int | None:
    """Arrays of arrays are one array to the API."""
    assert isinstance(node.resource, Global), "a handle is of a declared resource"
    index = 0
    for subscript, length in zip(node.operands, node.resource.type.lengths, strict=False):
        if subscript.op != Op.CONSTANT:
            return None
        index = index * length + subscript.number
    return index & U32
