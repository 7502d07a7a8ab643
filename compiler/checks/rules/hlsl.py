"""What a reader did not understand; and in HLSL, what is ignored, or what DXC does otherwise."""

from collections.abc import Iterator

from ...compilers.dxc.record import DXC
from ...errors import InputError
from ...model.declaration import Origin
from ...model.heap import Heap
from ...model.program import Program
from ...model.resource import Resource
from ...model.target import SPIRV
from ...pipeline import Pipeline
from ...prose import listed
from ...trace import Trace
from ...tracing import trace_source, with_compiler
from ..finding import Finding, Location, Remedy, Rule, Severity
from ..members import SHOWN, histories, labels, locate
from ..remedies import Remedies
from .directx import WRONG_HEAP

IGNORED_ATTRIBUTE = Rule(
    "ignored-attribute",
    Severity.WARNING,
    "The compiler ignores an annotation that asks for a place.",
)
UNREAD_CODE = Rule(
    "unread-code",
    Severity.WARNING,
    "A syntax error or an unknown name may hide a resource or a use.",
)
COMPILER_DIFFERS = Rule(
    "compiler-differs",
    Severity.NOTE,
    "No compiler was chosen, and DXC would place a resource elsewhere.",
)
NOT_UNDERSTOOD = Rule(
    "not-understood", Severity.NOTE, "The reader could not tell a type, a length or an instruction."
)
RULES = (IGNORED_ATTRIBUTE, UNREAD_CODE, COMPILER_DIFFERS, NOT_UNDERSTOOD)


def check_hlsl(pipeline: Pipeline, _: Remedies) -> Iterator[Finding]:
    for stage, trace in pipeline.stages():
        program = trace.program
        yield from _unread(program, stage)
        yield from _wrong_heaps(trace, stage)
        yield from _ignored_attributes(pipeline, stage)
        if program.is_source and program.options.compiler is None and not program.is_edited:
            yield from _compiler_differs(pipeline, stage, trace)


def _unread(program: Program, stage: int) -> Iterator[Finding]:
    """Where a compiler has read the file, the outline's doubts hide nothing."""
    plainly = "write it more plainly, or check the result with `verify`"
    general = plainly if program.hlsl else "check that part of the layout by hand"
    for span, what, consequence, advice, may_hide in program.unread:
        code = UNREAD_CODE if may_hide and program.is_approximate else NOT_UNDERSTOOD
        at = Location(span, "not understood", stage)
        yield Finding(code, what, [], [at], [f"So {consequence}."], Remedy(advice or general))


def _wrong_heaps(trace: Trace, stage: int) -> Iterator[Finding]:
    hlsl = trace.program.hlsl
    for span, type, heap in hlsl.wrong_heaps if hlsl else ():
        right = Heap.RESOURCE if heap == Heap.SAMPLER else Heap.SAMPLER
        views = (own for own in trace.resources.values() if own.heap == right)
        names = [own.label for own in views if trace.program.span(own.id) == span]
        yield Finding(
            WRONG_HEAP,
            f"a {type} is taken from {heap}",
            names,
            [Location(span, f"not in {heap}", stage)],
            ["Samplers have a heap of their own, and DXC refuses a descriptor from the other one."],
            Remedy(f"take it from {right}, with its index in that heap"),
        )


def _ignored_attributes(pipeline: Pipeline, stage: int) -> Iterator[Finding]:
    """`vk::counter_binding`, if the counter is used and does not land there by chance."""
    trace = pipeline.traces[stage]
    compiler = trace.program.compiler
    if compiler is None or compiler.heeds_counter_binding or not trace.program.hlsl:
        return
    for member in pipeline.live(stage):
        counter, written = member.resource, trace.program.declarations[member.resource.id].written
        asked = written.annotations.counter_binding if written and counter.is_counter else None
        if asked in (None, counter.binding) or counter.origin != Origin.IMPLICIT:
            continue
        buffer = counter.counter_of or counter.label
        yield Finding(
            IGNORED_ATTRIBUTE,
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
        dxc = trace_source(trace.program, with_compiler(trace.program, DXC))
    except InputError:  # It is not meant for DXC, then.
        return
    theirs = {_identity(dxc, own): own for own in dxc.resources.values() if own.place}
    moved = [
        (member, other)
        for member in pipeline.live(stage)
        if (other := theirs.get(_identity(trace, member.resource)))
        and other.place != member.resource.place
    ]
    if not moved:
        return
    names = labels(member for member, _ in moved)
    flags = "-spirv" if trace.program.target == SPIRV else "--compiler dxc"
    yield Finding(
        COMPILER_DIFFERS,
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


def _identity(trace: Trace, resource: Resource) -> tuple[str, str]:
    """The same under both compilers."""
    written = trace.program.declarations[resource.id].written
    return written.namespace if written else "", resource.name or resource.label
