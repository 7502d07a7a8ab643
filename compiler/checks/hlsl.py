"""What a reader did not understand; and in HLSL, what is ignored, or what DXC does otherwise."""

from collections.abc import Iterator

from ..compilers import trace_source, with_compiler
from ..errors import InputError
from ..model.declaration import Origin
from ..model.options import Compiler
from ..model.target import SPIRV
from ..pipeline import Pipeline
from ..prose import listed
from ..trace import Trace
from .finding import Finding, Location, Remedy
from .members import SHOWN, histories, labels, locate
from .remedies import Remedies


def check_hlsl(pipeline: Pipeline, _: Remedies) -> Iterator[Finding]:
    for stage, trace in pipeline.stages():
        program = trace.program
        for position, what, consequence in program.unread:
            at = Location(position.file, position.line, "not understood", position.text, stage)
            advice = "write it more plainly, or check the result with `verify`"
            fix = Remedy(advice if program.hlsl else "check that part of the layout by hand")
            yield Finding("not-understood", what, [], [at], [f"So {consequence}."], fix)
        yield from _ignored_attributes(pipeline, stage)
        if program.is_source and program.options.compiler is None and not program.is_edited:
            yield from _compiler_differs(pipeline, stage, trace)


def _ignored_attributes(pipeline: Pipeline, stage: int) -> Iterator[Finding]:
    """`vk::counter_binding`, if the counter is used and does not land there by chance."""
    trace = pipeline.traces[stage]
    if trace.program.compiler != Compiler.CLANG or not trace.program.hlsl:
        return
    for member in pipeline.live(stage):
        counter, written = member.resource, trace.program.declarations[member.resource.id].written
        asked = written.annotations.counter_binding if written and counter.is_counter else None
        if asked in (None, counter.binding) or counter.origin != Origin.IMPLICIT:
            continue
        buffer = counter.counter_of or counter.label
        yield Finding(
            "ignored-attribute",
            f"clang ignores vk::counter_binding({asked}) on {buffer}, whose counter is at"
            f" {counter.place}",
            [buffer, counter.label],
            [locate(member)],
            histories(pipeline, [member]),
            Remedy(
                f"remove the attribute, and bind the counter at {counter.place}",
                alternative="or pass -spirv if DXC compiles it, since DXC honours the attribute",
            ),
        )


def _compiler_differs(pipeline: Pipeline, stage: int, trace: Trace) -> Iterator[Finding]:
    try:
        dxc = trace_source(trace.program, with_compiler(trace.program, Compiler.DXC))
    except InputError:  # It is not meant for DXC, then.
        return
    theirs = {own.label: own for own in dxc.resources.values() if own.place}
    moved = [
        (member, other)
        for member in pipeline.live(stage)
        if (other := theirs.get(member.resource.label)) and other.place != member.resource.place
    ]
    if not moved:
        return
    names = labels(member for member, _ in moved)
    flags = "-spirv" if trace.program.target == SPIRV else "--compiler dxc"
    yield Finding(
        "compiler-differs",
        f"these are LLVM's numbers, and DXC would place {listed(names, 3)} elsewhere",
        names,
        [
            locate(m, f"{m.resource.label}: {m.resource.place} with clang, {other.place} with DXC")
            for m, other in moved[:SHOWN]
        ],
        [f"With DXC, {dxc.numbering.summary(other)}" for _, other in moved[:3]],
        Remedy(
            f"pass {flags} if DXC compiles it, or else --compiler clang; on the screen, C switches"
        ),
    )
