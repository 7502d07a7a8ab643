"""The order of the passes that rewrite a module, for each backend."""

from ..bindings.intrinsics import Handle
from ..bindings.shader import Shader
from ..bindings.target import SPIRV
from .prepare import drop_unused, require_constants, skip_unreachable
from .rewriter import Rewriter
from .step import Step


def rewrite(shader: Shader, dropping_unused: bool) -> list[Step]:
    """The steps. A fault that is fatal to LLVM ends them, and keeps the earlier ones."""
    rewriter = Rewriter(shader)
    steps = list(skip_unreachable(shader)) if shader.target.name == SPIRV else []
    if dropping_unused:
        steps += drop_unused(rewriter)
    dropped = {id for step in steps for id in step.dropped}
    handles = [handle for handle in shader.handles.values() if handle.id not in dropped]
    if faults := list(require_constants(shader, handles)):
        return steps + faults
    run = _spirv if shader.target.name == SPIRV else _directx
    return steps + run(rewriter, handles)


# A command loads only the backend that it runs.


def _spirv(rewriter: Rewriter, handles: list[Handle]) -> list[Step]:
    from .spirv.legalize import legalize

    return list(legalize(rewriter, handles))


def _directx(rewriter: Rewriter, handles: list[Handle]) -> list[Step]:
    from .directx.allocate import allocate
    from .directx.flags import set_flags
    from .directx.lowering import Lowering
    from .directx.records import find_records

    steps = list(allocate(rewriter, handles))
    if any(step.applied.error for step in steps):
        return steps
    places = {place.resource: place for step in steps for place in step.placements}
    records = find_records(rewriter.shader, handles, places)
    flags = set_flags(rewriter.shader, handles, records)
    return [*steps, *flags, *Lowering(rewriter, records).run(handles)]
