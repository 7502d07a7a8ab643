"""Writes an outline as a small, valid LLVM module."""

from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest

from ....dataflow.node import Op
from ....ir.tokens import escape, spell
from ....model.target import DIRECTX, SPIRV
from ..following.recording import SourceNode
from ..outline import Followed, Outline
from .body import BodyWriter, relevant_nodes
from .listing import Declarations, IrLine
from .requests import Request, Requests
from .types import TypeWriter

_DATA_LAYOUTS = {
    SPIRV: "e-ve-i64:64-n8:16:32:64-G10",
    DIRECTX: "e-m:e-ve-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64",
}
_PREFACE = """\
; An outline of the HLSL, written by bindscope: no compiler made this. It has the handle
; calls, and an opaque outline call for what feeds an index or takes a value from a resource."""
_ANNOTATIONS_PREFACE = (
    "; Each call starts with the binding that the source names. The steps apply the flags."
)


def write_module(outline: Outline) -> list[IrLine]:
    triple, options = outline.source.triple, outline.options
    compiler, target = options.hlsl_compiler, triple.target
    requests = compiler.request_handles(outline, target)
    types, declarations = TypeWriter(target, options.dxc), Declarations(triple.prefix)
    functions = [*outline.entries, *outline.kept_functions]
    keeps_heaps = target in compiler.keeps_unused_heap_handles
    # LLVM's passes ask the IR which handles are live, so they need the users of each handle too.
    with_users = options.needs_ir or not compiler.numbers_from_annotations
    kept = [relevant_nodes(followed, keeps_heaps, with_users) for followed in functions]
    unused = _unused(requests, (node for nodes in kept for node in nodes))
    ranks = {resource: rank for rank, resource in enumerate(requests)}
    names, bodies, attributes = Counter[str](), [], []
    # A library without functions still gets one, to hold the calls for its unused resources.
    to_write = zip_longest(functions, kept or [set[SourceNode]()])
    for position, (followed, nodes) in enumerate(to_write):
        name = followed.function.name if followed else "resources"
        names[name] += 1
        spelled = spell("@", name if names[name] == 1 else f"{name}.{names[name]}")
        group = ""
        if position < len(outline.entries):
            group = f" #{position}"
            attributes.append(f"attributes #{position} = {{ {_attributes(followed)} }}")
        writer = BodyWriter(requests, ranks, types, declarations)
        body = writer.write(followed.events if followed else [], nodes, () if position else unused)
        bodies += [IrLine(""), IrLine(f"define void {spelled}(){group} {{"), *body, IrLine("}")]
    before = [
        *_PREFACE.split("\n"),
        *([_ANNOTATIONS_PREFACE] if compiler.numbers_from_annotations else []),
        f'target datalayout = "{_DATA_LAYOUTS[target]}"',
        f'target triple = "{escape(triple.text)}"',
        "",
        *(f"{name} = type {body}" for name, body in types.definitions.items()),
        *declarations.strings.values(),
    ]
    after = ["", *declarations.functions.values(), "", *attributes]
    if target == DIRECTX:
        after += ["!dx.valver = !{!0}", "!0 = !{i32 1, i32 8}"]
    return [*map(IrLine, before), *bodies, *map(IrLine, after)]


def _unused(requests: Requests, nodes: Iterable[SourceNode]) -> list[Request]:
    """Return the requests that need a call although no function has one.

    The elements of a flattened array are always among them.
    """
    named = {node.declared for node in nodes if node.op is Op.HANDLE}
    return [
        request
        for resource, elements in requests.items()
        for request in elements
        if request.is_kept and (resource not in named or len(elements) > 1)
    ]


def _attributes(followed: Followed) -> str:
    stage = f'"hlsl.shader"="{followed.shader_type or "library"}"'
    sizes = followed.function.attributes.get("numthreads", [])
    if len(sizes) == 3 and all(isinstance(size, int) for size in sizes):
        return f'"hlsl.numthreads"="{",".join(map(str, sizes))}" {stage}'
    return stage
