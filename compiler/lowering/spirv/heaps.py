"""Turns the descriptor heaps into runtime arrays: one binding for a heap, one array for a type."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from ...ir.analysis.intrinsics import FROM_HEAP, Handle, mangled_name
from ...ir.analysis.shader import Group
from ...ir.module import Module
from ...ir.tokens import unspell
from ...model.heap import Heap
from ...model.place import Place
from ...model.step import Placement, Step
from ...numbering.slots import EVIDENCE_SLOTS
from ..rewriter import Rewriter
from .heap_steps import HeapArray, HeapCall, HeapCounterCall


def rewrite_heap(
    rewriter: Rewriter, heap: Heap, resources: Sequence[int], place: Place
) -> Iterator[Step]:
    """Rewrite a heap's calls. `resources` has one resource for each type taken from the heap."""
    shader = rewriter.shader
    groups = (shader.groups[id] for id in resources)
    calls = {
        group: [handle for handle in group.handles if handle.id not in shader.skipped]
        for group in groups
    }
    if heap == Heap.COUNTER:
        return _rewrite_counters(rewriter, calls, place)
    return _rewrite_arrays(rewriter, heap, calls, place)


def _rewrite_arrays(
    rewriter: Rewriter, heap: Heap, calls: dict[Group, list[Handle]], place: Place
) -> Iterator[Step]:
    module = rewriter.module
    names = _free_names(module, heap.value)
    siblings: list[str] = []
    for group in sorted(calls, key=lambda group: _declaration_rank(module, group)):
        name, in_use = next(names)
        string = rewriter.add_string(f"@{name}.str", name)
        yield HeapArray(
            name,
            group.first.type.hlsl,
            place,
            siblings=siblings[:EVIDENCE_SLOTS],
            types=len(calls),
            names_in_use=in_use,
            resources=[group.id],
            statements=[string],
            placements=[Placement(group.id, place, name)],
        )
        siblings.append(name)
        for handle in calls[group]:
            rewriter.bind(handle, place.set, place.binding, f"@{name}.str")
            value = rewriter.ir.value_words(handle.id, handle.call.result or "the call")
            index = rewriter.ir.index_words(handle.id, handle.value("index"))
            yield HeapCall(value, index, name, place, resources=[group.id], statements=[handle.id])


def _rewrite_counters(
    rewriter: Rewriter, calls: dict[Group, list[Handle]], place: Place
) -> Iterator[Step]:
    for group, handles in calls.items():
        for handle in handles:
            rewriter.bind(handle, place.set, place.binding)
            buffer = rewriter.shader.indexed_by(handle)
            yield HeapCounterCall(
                rewriter.ir.value_words(handle.id, handle.call.result or "the call"),
                rewriter.ir.value_words(buffer.id, handle.value("main")),
                place,
                resources=[group.id],
                statements=[handle.id],
                placements=[Placement(group.id, place)] if handle is handles[0] else [],
            )


def _free_names(module: Module, base: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the free names among `Base`, `Base.1` and so on, each with those skipped for it."""
    variables = module.variables.items()
    strings = {module.string(variable) for variable, id in variables if base in module.code[id]}
    in_use: list[str] = []
    for number in count():
        name = f"{base}.{number}" if number else base
        if name in strings or module.defines(f"@{name}.str"):
            in_use.append(name)
        else:
            yield name, in_use
            in_use = []


def _declaration_rank(module: Module, group: Group) -> tuple[int, bytes, int]:
    """Return the position of a type's first declaration after LLVM has parsed the module.

    Well-mangled declarations keep their position. The parser then appends undeclared intrinsics,
    sorted by their written names, and last declares the ill-mangled ones anew.
    """
    mangled = unspell(mangled_name("spv", FROM_HEAP, (group.first.ir_type,)))
    well_mangled = re.compile(re.escape(mangled) + (r"(\.\d+)?" if "s_s" in mangled else ""))
    ranks = []
    for callee, latest in {handle.call.callee: handle.id for handle in group.handles}.items():
        if callee in module.declarations:
            rank = 0 if well_mangled.fullmatch(unspell(callee)) else 2
            ranks.append((rank, b"", module.declarations[callee]))
        else:
            ranks.append((1, unspell(callee).encode(), -latest))
    return min(ranks)
