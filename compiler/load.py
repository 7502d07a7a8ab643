"""From what was read to a trace."""

from collections.abc import Callable

from .bindings.shader import Shader
from .inputs.source import Options, Source
from .ir.module import Module
from .ir.parse import parse
from .trace import Trace

Progress = Callable[[str], None]
"""Told what is about to be done. It may raise, to give up."""


def trace_source(source: Source, options: Options, progress: Progress = lambda _: None) -> Trace:
    if source.reflection:
        return Trace(source, Shader(Module("\n", source.file)), options)
    progress("Reading the IR")
    shader = _shader(source, options)
    if _is_unoptimized(shader) and not (source.compiled or source.original):
        progress("Optimizing with LLVM")
        source, shader = _optimized(source, options) or (source, shader)
    progress("Running the passes")
    return Trace(source, shader, options)


def _shader(source: Source, options: Options) -> Shader:
    triple = None if source.compiled else options.triple
    return Shader(parse(source.ir, source.file), triple, options.counter_order)


def _is_unoptimized(shader: Shader) -> bool:
    return any(handle.not_constant for handle in shader.handles.values())


def _optimized(source: Source, options: Options) -> tuple[Source, Shader] | None:
    """None if it does not help: the fault is then reported on the user's own lines."""
    from .llvm.process import Failed, ask_llvm

    try:
        answer = ask_llvm("optimize", source.ir)
    except Failed:
        return None
    if "text" not in answer:
        return None
    optimized = source._replace(ir=answer["text"], unoptimized=source.ir)
    shader = _shader(optimized, options)
    # A compiler's module may well have only unused resources; a hand-written one meant its calls.
    emptied = not shader.handles and "!llvm.ident" not in shader.module.metadata
    return None if emptied or _is_unoptimized(shader) else (optimized, shader)
