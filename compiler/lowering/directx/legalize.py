"""Runs DirectX's passes in order: implicit binding, shader flags, and the lowering of handles."""

from collections.abc import Iterator

from ...ir.analysis.intrinsics import FROM_IMPLICIT
from ...model.place import Place
from ...model.step import Step
from ..calls import DropDeclarations, bind_calls, drop_declarations
from ..rewriter import Rewriter
from .flags import set_flags
from .handles import HandleLowering
from .records import find_records


def lower_directx(rewriter: Rewriter, decisions: Iterator[Step]) -> Iterator[Step]:
    places: dict[int, Place] = {}
    failed = False
    for step in decisions:
        bind_calls(rewriter, step)
        places.update((placement.resource, placement.place) for placement in step.placements)
        failed = failed or bool(step.error)
        yield step
    implicit = [name for name in rewriter.declarations if FROM_IMPLICIT in name]
    yield from drop_declarations(rewriter, implicit, DropImplicitDeclarations)
    if not failed:
        records = find_records(rewriter.shader, places)
        yield from set_flags(rewriter.shader, records, rewriter.ir.value_words)
        yield from HandleLowering(rewriter, records).run()


class DropImplicitDeclarations(DropDeclarations):
    phase = "Implicit"
