"""Shows DXC's decisions as edits of the outline, since DXC's own passes do not work on this IR."""

from collections.abc import Iterator, Sequence

from ...lowering.calls import bind_calls
from ...lowering.rewriter import Rewriter
from ...lowering.spirv.heaps import rewrite_heap
from ...model.step import HeapDecision, Step
from .numbering import RemoveUnused


def lower_dxc(rewriter: Rewriter, decisions: Iterator[Step]) -> Iterator[Step]:
    for step in decisions:
        if isinstance(step, HeapDecision):
            yield step
            yield from rewrite_heap(rewriter, step.heap, step.resources, step.place)
            continue
        if isinstance(step, RemoveUnused):
            _erase_idle_calls(rewriter, step.resources)
        bind_calls(rewriter, step)
        yield step


def _erase_idle_calls(rewriter: Rewriter, resources: Sequence[int]) -> None:
    """Erase the calls of unused resources. A buffer keeps its call while its counter needs it."""
    shader = rewriter.shader
    calls = [handle.id for id in resources for handle in shader.groups[id].handles]
    for call in sorted(calls, reverse=True):
        if not any(map(rewriter.text, shader.flow.users.get(call, ()))):
            rewriter.erase(call)
