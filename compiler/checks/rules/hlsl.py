"""Rules about what a reader did not understand, and about HLSL that the compilers treat unalike."""

from collections.abc import Iterator

from ...compilers.table import COMPILERS
from ...errors import InputError
from ...model.compiler import Compiler
from ...model.declaration import Origin
from ...model.heap import Heap
from ...model.program import Program
from ...model.resource import Resource
from ...model.target import SPIRV
from ...pipeline import Pipeline
from ...prose import listed
from ...trace import Trace
from ...tracing import trace_source, with_compiler
from ..causes import placement_causes
from ..finding import Finding, Location, Rule, Severity
from ..members import SHOWN, labels, locate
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
RULES = IGNORED_ATTRIBUTE, UNREAD_CODE, COMPILER_DIFFERS, NOT_UNDERSTOOD


def check_reading(pipeline: Pipeline) -> Iterator[Finding]:
    """Report what the reader of each stage noticed as it read."""
    for stage, trace in pipeline.stages():
        yield from _unread(trace.program, stage)
        yield from _wrong_heaps(trace, stage)


def _unread(program: Program, stage: int) -> Iterator[Finding]:
    """Report each part of the input that the reader did not understand.

    If a real compiler has read the file, what the outline missed cannot hide a resource.
    """
    if program.hlsl:
        general_advice = "write it more plainly, or check the result with `verify`"
    else:
        general_advice = "check that part of the layout by hand"
    for unread in program.unread:
        yield Finding(
            UNREAD_CODE if unread.may_hide and program.is_approximate else NOT_UNDERSTOOD,
            unread.what,
            [],
            [Location(unread.span, unread.label, stage)],
            [f"So {unread.consequence}."],
            advice=[unread.advice or general_advice],
        )


def _wrong_heaps(trace: Trace, stage: int) -> Iterator[Finding]:
    program = trace.program
    for span, type, heap in program.hlsl.wrong_heaps if program.hlsl else ():
        right_heap = Heap.RESOURCE if heap == Heap.SAMPLER else Heap.SAMPLER
        handles = trace.graph.handles if trace.graph else ()
        taken = {handle.resource for handle in handles if handle.span == span}
        names = [
            view.label
            for view in trace.resources.values()
            if view.id in taken and not view.is_counter
        ]
        yield Finding(
            WRONG_HEAP,
            f"a {type} is taken from {heap}",
            names,
            [Location(span, f"not in {heap}", stage)],
            [
                "Samplers have a heap of their own, which holds nothing else. DXC compiles this"
                " without a warning, and the shader then reads a descriptor of the wrong kind."
            ],
            advice=[f"take it from {right_heap}, with its index in that heap"],
        )


def check_counter_attributes(pipeline: Pipeline) -> Iterator[Finding]:
    """Report an ignored `vk::counter_binding`, unless the counter lands there by chance."""
    for stage, trace in pipeline.stages():
        compiler = trace.program.compiler
        if compiler is None or compiler.heeds_counter_binding or not trace.program.hlsl:
            continue
        for member in pipeline.live(stage):
            counter, asked = member.resource, member.declaration.annotations.counter_binding
            is_implicit_counter = counter.is_counter and counter.origin == Origin.IMPLICIT
            if not is_implicit_counter or asked in (None, counter.binding):
                continue
            buffer = counter.counter_of or counter.label
            yield Finding(
                IGNORED_ATTRIBUTE,
                f"{compiler.title} ignores vk::counter_binding({asked}) on {buffer}, whose counter"
                f" is at {counter.place}",
                [buffer, counter.label],
                [locate(member)],
                placement_causes(pipeline, [member]),
                advice=[
                    f"remove the attribute, and bind the counter at {counter.place}",
                    "pass -spirv if DXC compiles it, since DXC honours the attribute",
                ],
            )


def check_other_compiler(pipeline: Pipeline) -> Iterator[Finding]:
    """If the user chose no compiler, say where another compiler would give other places."""
    for stage, trace in pipeline.stages():
        program = trace.program
        if not program.is_source or program.options.compiler or program.is_edited:
            continue
        for other in COMPILERS.values():
            if other is not program.compiler and (reread := read_under(other, trace)):
                yield from _compiler_differs(pipeline, stage, reread)


def read_under(compiler: Compiler, trace: Trace) -> Trace | None:
    """Read the HLSL of a stage again by a compiler's rules. Return None if it would be refused."""
    try:
        return trace_source(trace.program, with_compiler(trace.program, compiler))
    except InputError:
        return None


def _compiler_differs(pipeline: Pipeline, stage: int, reread: Trace) -> Iterator[Finding]:
    trace = pipeline.traces[stage]
    placed_by_other = {
        _qualified_name(reread, resource): resource
        for resource in reread.resources.values()
        if resource.place
    }
    moved = [
        (member, twin)
        for member in pipeline.live(stage)
        if (twin := placed_by_other.get(_qualified_name(trace, member.resource)))
        and twin.place != member.resource.place
    ]
    if not moved:
        return
    names = labels(member for member, _ in moved)
    assumed, other = (side.program.options.hlsl_compiler for side in (trace, reread))
    needs_target = trace.program.target == SPIRV and other.default_target != SPIRV
    flags = f"--compiler {other.name}{' -spirv' if needs_target else ''}"
    yield Finding(
        COMPILER_DIFFERS,
        f"these are {assumed.rules_title}'s numbers, and {other.title} would place"
        f" {listed(names, 3)} elsewhere",
        names,
        [
            locate(
                member,
                f"{member.resource.label}: {member.resource.place} with {assumed.title},"
                f" {twin.place} with {other.title}",
            )
            for member, twin in moved[:SHOWN]
        ],
        [f"With {other.title}, {reread.numbering.summary(twin)}" for _, twin in moved[:3]],
        advice=[
            f"pass {flags} if {other.title} compiles it, or else --compiler {assumed.name}; on the"
            " screen, C switches"
        ],
    )


def _qualified_name(trace: Trace, resource: Resource) -> tuple[str, str]:
    """Return the namespace and name of a resource, which are the same under both compilers."""
    written = trace.program.declarations[resource.id].written
    return written.namespace if written else "", resource.name or resource.label
