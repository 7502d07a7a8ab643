"""Makes the edits that `SPIRVLegalizeResourceBinding` makes."""

from collections.abc import Iterator

from ...model.step import HeapDecision, Step
from ...prose import counted
from ..calls import DropDeclarations, bind_calls, drop_declarations
from ..rewriter import Rewriter
from .heaps import rewrite_heap


def lower_spirv(rewriter: Rewriter, decisions: Iterator[Step]) -> Iterator[Step]:
    """Yield the numbering's steps, each with its edits made, and the steps that rewrite heaps."""
    for step in decisions:
        if isinstance(step, HeapDecision):
            yield step
            yield from rewrite_heap(rewriter, step.heap, step.resources, step.place)
            continue
        bind_calls(rewriter, step)
        yield step
        if step.error:
            return
    callees = [handle.call.callee for handle in rewriter.shader.active if handle.set is None]
    yield from drop_declarations(rewriter, callees, DropHeapDeclarations)


class DropHeapDeclarations(DropDeclarations):
    @property
    def title(self) -> str:
        return "drop heap declarations"

    @property
    def reason(self) -> str:
        return (
            f"With every heap call rewritten, {counted(len(self.declarations), 'declaration')} can"
            " go. Instruction selection knows nothing of heaps: it sees only bindings."
        )
