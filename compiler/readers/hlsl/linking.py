"""Ties the nodes of followed HLSL to the statements of its IR, and gives the program's graph."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from ...dataflow.edits import edited, rewired
from ...dataflow.graph import WITHOUT_STATEMENT, Dataflow
from ...dataflow.node import HANDLES, Node, Op
from ...ir.analysis.intrinsics import Handle
from ...ir.analysis.shader import Shader
from ...ir.calls import integer
from ...ir.tokens import unspell
from ...model.declaration import Origin
from ...model.heap import Heap
from ...model.target import DIRECTX
from ..llvm.program import ProgramIr, variables_by_line
from .following.recording import SourceNode
from .outline import Followed, Outline
from .resources import Global

Links = Mapping[Node, Sequence[int]]
"""For each node that has statements, their lines in the IR as it was first read."""


class _HandleWithoutUse(Node):
    """A handle call that the compiler makes although the source does nothing with it."""

    def __init__(self, shader: Shader, call: Handle):
        super().__init__(Op.COUNTER if call.is_counter else Op.HANDLE, (), call.id)
        self.statement, self.resource = call.id, shader.group_of[call.id].id
        function = shader.module.function_of(call.id)
        self._function = unspell(function.name) if function else ""

    @property
    def function(self) -> str:
        return self._function


def source_dataflow(outline: Outline, links: Links, ir: ProgramIr) -> Dataflow:
    """Return the live nodes, with the ids and the resources that they have in this IR.

    A node is copied once for each of its statements: a subscript of an array that DXC flattens
    stands for a handle of each element.
    """
    shader, statements = ir.shader, _statements_by_line(ir)
    spare_ids, claimed = count(WITHOUT_STATEMENT), set[int]()

    def placed(node: Node, statement: int | None) -> Node:
        new = node.copy()
        new.statement = statement
        new.id = next(spare_ids) if statement is None or statement in claimed else statement
        if statement is not None:
            claimed.add(statement)
            if node.op in HANDLES and statement in shader.group_of:
                new.resource = shader.group_of[statement].id
                new.is_marked = ir.line_as_read(statement) in ir.marked_lines
        return new

    def copies(node: Node) -> list[Node]:
        present = [statements[line] for line in links.get(node, ()) if line in statements]
        if node.op in HANDLES:
            return [placed(node, statement) for statement in present] or [placed(node, None)]
        return [placed(node, next(iter(present), None))]

    functions = [*outline.entries, *outline.kept_functions]
    needed = {node for followed in functions for node in followed.needed}
    kept = [
        node for followed in functions for node in followed.nodes if node in needed or node in links
    ]
    replacements = rewired(kept, copies)
    nodes = [new for new_nodes in replacements.values() for new in new_nodes]
    if shader.triple.target == DIRECTX:
        nodes = _without_counters(nodes)
    entries = [_live_handles(entry, replacements) for entry in outline.entries]
    graph = Dataflow(
        [*nodes, *_handles_without_use(shader, nodes, claimed)], entries, has_source=True
    )
    if any(handle.resource is None for handle in graph.handles):
        # A what-if has dropped a resource, or the optimizer has deleted a use.
        graph = edited(graph, shader.groups, ())
    graph.entries = [
        [handle for handle in entry if handle in graph.liveness] for entry in graph.entries
    ]
    return graph


def _live_handles(entry: Followed, replacements: Mapping[Node, Sequence[Node]]) -> list[Node]:
    """Return the copies of an entry point's live handles that have a resource in the IR."""
    copies = (new for node in entry.needed if node.op in HANDLES for new in replacements[node])
    return [new for new in copies if new.resource is not None]


def _statements_by_line(ir: ProgramIr) -> dict[int, int]:
    """Map each line of the IR, as it was read, to its statement.

    A what-if may put a mark above a handle call. The line then still stands for the call.
    """
    bodies = (function.body for function in ir.shader.module.functions.values())
    statements = [*(id for body in bodies for id in body), *ir.shader.handles]
    return {ir.line_as_read(id): id for id in statements}


def _without_counters(nodes: Sequence[Node]) -> list[Node]:
    """Drop the counter nodes, and make each counter update use its buffer's handle.

    In DirectX a counter is a part of its buffer, and has no handle.
    """
    for node in nodes:
        if node.op is Op.COUNT:
            node.operands = [buffer for counter in node.operands for buffer in counter.operands]
    return [node for node in nodes if node.op is not Op.COUNTER]


def _handles_without_use(
    shader: Shader, nodes: Sequence[Node], claimed: set[int]
) -> Iterator[Node]:
    """Yield a node for each handle call of the IR that no node of the source has claimed."""
    by_statement = {node.id: node for node in nodes}
    for call in shader.handles.values():
        if call.id not in claimed:
            node = by_statement[call.id] = _HandleWithoutUse(shader, call)
            if call.is_counter and (main := shader.main_of(call)) and main.id in by_statement:
                node.operands = [by_statement[main.id]]
            yield node


def links_by_resource(outline: Outline, shader: Shader) -> Links:
    """Match the handles of the source to the calls that a real compiler has made of them.

    The optimizer may merge, repeat and reorder calls. So a resource's handles and calls are paired
    in order if they are as many, and otherwise by their constant indices.
    """
    lines = shader.module.lines
    variables = variables_by_line(
        shader, [resource.variable for resource in outline.globals.resources]
    )
    calls: dict[object, list[Handle]] = {}
    for call in shader.handles.values():
        main = shader.indexed_by(call)
        owner = Heap if main.origin == Origin.HEAP else variables.get(lines[main.id])
        calls.setdefault((owner, call.is_counter), []).append(call)
    handles: dict[object, list[SourceNode]] = {}
    others: dict[Op, list[SourceNode]] = {Op.MARK: [], Op.COUNT: []}
    for followed in outline.entries:
        for node in followed.needed:
            if node.op in HANDLES:
                declared = (node.operands[0] if node.op is Op.COUNTER else node).declared
                owner = declared.variable if isinstance(declared, Global) else Heap
                handles.setdefault((owner, node.op is Op.COUNTER), []).append(node)
            elif node.op in others:
                others[node.op].append(node)
    links: dict[Node, list[int]] = {}
    for key, nodes in handles.items():
        for node, matched in zip(nodes, _paired(nodes, calls.get(key, [])), strict=True):
            links[node] = [lines[call.id] for call in matched]
    for op, intrinsic in (Op.MARK, "nonuniformindex"), (Op.COUNT, "updatecounter"):
        if len(statements := shader.flow.calls_to(intrinsic)) == len(others[op]):
            links |= {node: [lines[id]] for node, id in zip(others[op], statements, strict=True)}
    return links


def _paired(nodes: Sequence[Node], calls: Sequence[Handle]) -> list[Sequence[Handle]]:
    """Return the calls that each of a resource's handles has become."""
    indices = [integer(call.value("index")) for call in calls]
    if len(nodes) == len(calls) and all(
        node.number in (None, index) for node, index in zip(nodes, indices, strict=True)
    ):
        return [[call] for call in calls]
    # Of the calls with one index, the first is taken.
    by_index = dict(zip(reversed(indices), reversed(calls), strict=True))
    return [[by_index[node.number]] if node.number in by_index else calls[:1] for node in nodes]
