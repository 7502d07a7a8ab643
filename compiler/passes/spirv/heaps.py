"""The descriptor heaps become runtime arrays: one binding for a heap, one array for a type."""

import re
from collections.abc import Iterator
from itertools import count

from ...bindings.intrinsics import FROM_HEAP, Handle
from ...bindings.resources import COUNTER_HEAP, HEAP_TITLES
from ...bindings.shader import Group
from ...ir.module import Module
from ...ir.tokens import unspell
from ..calls import by_resource, drop_declarations
from ..rewriter import Rewriter, mangled_name
from ..step import Placement, Step
from . import reasons
from .slots import EVIDENCE_SLOTS, Slots


def bind_heaps(rewriter: Rewriter, slots: Slots, handles: list[Handle]) -> Iterator[Step]:
    groups = by_resource(rewriter.shader, handles)
    for heap, title in HEAP_TITLES.items():
        if members := {group: calls for group, calls in groups.items() if group.heap == heap}:
            evidence = slots.take(0, f"the {title}", "heap")
            evidence.update(heap=heap, resource=title)
            calls = [id for ids in members.values() for id in ids]
            yield Step(reasons.HEAP, evidence, [group.id for group in members], calls)
            yield from rewrite_heap(rewriter, heap, members, 0, evidence["binding"])
    yield from drop_declarations(
        rewriter, reasons.DROP_DECLARATIONS, (handle.call.callee for handle in handles)
    )


def rewrite_heap(
    rewriter: Rewriter, heap: str, members: dict[Group, list[int]], set: int, binding: int
) -> Iterator[Step]:
    if heap == COUNTER_HEAP:
        return _rewrite_counters(rewriter, members, set, binding)
    return _rewrite_arrays(rewriter, heap, members, set, binding)


def _rewrite_arrays(
    rewriter: Rewriter, heap: str, members: dict[Group, list[int]], set: int, binding: int
) -> Iterator[Step]:
    module, place = rewriter.module, f"{set}:{binding}"
    names = _free_names(module, heap)
    siblings: list[str] = []
    for group in sorted(members, key=lambda group: _declaration_rank(module, group)):
        name, in_use = next(names)
        string = rewriter.add_string(f"@{name}.str", name)
        evidence = {
            "resource": name,
            "type": group.first.type.hlsl,
            "place": place,
            "siblings": siblings[:EVIDENCE_SLOTS],
            "types": len(members),
            "names_in_use": in_use,
        }
        placed = [Placement(group.id, set, binding, name)]
        yield Step(reasons.HEAP_ARRAY, evidence, [group.id], [string], rewriter.commit(), placed)
        siblings.append(name)
        for id in members[group]:
            handle = rewriter.shader.handles[id]
            rewriter.bind(handle, set, binding, f"@{name}.str")
            call = {
                "value": handle.call.result or "the call",
                "index": handle.value("index"),
                "resource": name,
                "place": place,
            }
            yield Step(reasons.HEAP_CALL, call, [group.id], [id], rewriter.commit())


def _rewrite_counters(
    rewriter: Rewriter, members: dict[Group, list[int]], set: int, binding: int
) -> Iterator[Step]:
    for group, calls in members.items():
        for id in calls:
            handle = rewriter.shader.handles[id]
            rewriter.bind(handle, set, binding)
            evidence = {
                "value": handle.call.result or "the call",
                "buffer": handle.value("main"),
                "place": f"{set}:{binding}",
            }
            placed = [Placement(group.id, set, binding)] if id == calls[0] else []
            yield Step(reasons.COUNTER_CALL, evidence, [group.id], [id], rewriter.commit(), placed)


def _free_names(module: Module, base: str) -> Iterator[tuple[str, list[str]]]:
    """`Base`, `Base.1`, ... less those that the module uses; each with the ones passed over."""
    held = {module.string(n) for n, id in module.variables.items() if base in module.statements[id]}
    in_use: list[str] = []
    for number in count():
        name = f"{base}.{number}" if number else base
        if name in held or module.defines(f"@{name}.str"):
            in_use.append(name)
        else:
            yield name, in_use
            in_use = []


def _declaration_rank(module: Module, group: Group) -> tuple[int, bytes, int]:
    """Where a type's first declaration stands once LLVM's parser is done with the module.

    Well-mangled declarations keep their place. The parser then appends undeclared intrinsics,
    sorted by their written names, and last makes the ill-mangled ones anew.
    """
    right = unspell(mangled_name("spv", FROM_HEAP, (group.first.ir_type,)))
    well_mangled = re.compile(re.escape(right) + (r"(\.\d+)?" if "s_s" in right else ""))
    ranks = []
    for callee, latest in {handle.call.callee: handle.id for handle in group.handles}.items():
        if callee in module.declarations:
            rank = 0 if well_mangled.fullmatch(unspell(callee)) else 2
            ranks.append((rank, b"", module.declarations[callee]))
        else:
            ranks.append((1, unspell(callee).encode(), -latest))
    return min(ranks)
