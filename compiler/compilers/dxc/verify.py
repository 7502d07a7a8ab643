"""Compares the places that we predict for DXC with the places that a real dxc emits."""

import os
from collections.abc import Iterable, Iterator

from ...errors import InputError
from ...limits import U32
from ...model.heap import heap_named
from ...model.options import Options
from ...model.place import Place
from ...model.profile import spell_profile
from ...model.program import Program
from ...model.resource import Resource, common_name
from ...model.target import SPIRV
from ...prose import counted, listed
from ...readers.file import InputFile
from ...readers.read import read_program
from ...tools.dxc import dxc_version, find_dxc, run_dxc
from ...tools.listings import listed_registers
from ...tools.process import Failed
from ...trace import Trace
from ...tracing import trace_program, trace_source
from ...verify.verdict import Part, Verdict
from .record import DXC

Places = set[tuple[str, Place]]
"""The name and the place of each resource. All arrays of a heap go by the name of the heap."""

_LAST_WITH_EAGER_COUNTERS = (1, 7)
"""Up to 1.7.2207, DXC gave every `RWStructuredBuffer` a counter, right after the buffer."""


def verify_with_dxc(trace: Trace, may_run_compiler: bool) -> Iterator[Part]:
    if may_run_compiler:
        yield check_with_dxc(trace)
    else:
        yield _part(trace, Verdict.NOT_CHECKED, "no compiler is run here")


def _part(trace: Trace, verdict: Verdict, detail: str) -> Part:
    compiler = trace.program.options.hlsl_compiler
    return Part(compiler.name, verdict, detail, compiler.title, compares_places=True)


def check_with_dxc(trace: Trace) -> Part:
    program = trace.program
    if program.is_edited:
        return _part(trace, Verdict.NOT_CHECKED, "a what-if changes the outline, not the HLSL")
    try:
        dxc = find_dxc(program.options.dxc_path)
        emitted = emitted_places(dxc, program)
    except Failed as failure:
        return _part(trace, Verdict.NOT_CHECKED, str(failure))
    part = compare_places(trace, emitted)
    if part.verdict == Verdict.AGREES or (version := dxc_version(dxc)) is None:
        return part
    release = "this is dxc {}.{}".format(*version)
    if version <= _LAST_WITH_EAGER_COUNTERS and _agrees_with_eager_counters(program, emitted):
        detail = (
            f"{release}, which gives every RWStructuredBuffer a counter, and its places follow"
            f" that rule. bindscope follows dxc 1.9, where counters come last: {part.detail}"
        )
        return _part(trace, Verdict.NOT_CHECKED, detail)
    return part._replace(detail=f"{part.detail} ({release})")


def _agrees_with_eager_counters(program: Program, emitted: Places) -> bool:
    flags = program.options.dxc._replace(has_eager_counters=True)
    older = trace_source(program, program.options._replace(dxc=flags))
    return compare_places(older, emitted).verdict == Verdict.AGREES


def dxc_arguments(program: Program) -> list[str]:
    """Return the flags with which a real dxc compiles the program as it was read."""
    assert program.ir, "DXC's rules are for HLSL"
    options = program.options
    arguments = [
        "-T",
        options.profile or spell_profile(program.ir.shader.triple),
        *options.dxc.words,
    ]
    if program.target == SPIRV and "-spirv" not in arguments:
        arguments.append("-spirv")
    if not program.is_library:
        arguments += ["-E", options.entry or program.entries[0].name]
    arguments += [word for define in options.defines for word in ("-D", define)]
    arguments += [word for folder in options.includes for word in ("-I", os.path.abspath(folder))]
    return arguments


def emitted_places(dxc: str, program: Program) -> Places:
    """Have a real dxc compile the program, and return its places. Raise `Failed` if it cannot."""
    assert program.hlsl, "DXC's rules are for HLSL"
    output_flag = "-Fo" if program.target == SPIRV else "-Fc"
    arguments, headers = dxc_arguments(program), program.options.headers
    try:
        output = run_dxc(dxc, program.file, program.hlsl.text, arguments, output_flag, headers)
    except Failed as failure:
        raise Failed(f"dxc {failure}", failure.output) from None
    return places_in_output(output, program.target == SPIRV)


def places_in_output(output: bytes, is_spirv: bool) -> Places:
    """Return the places in a SPIR-V binary or a DXIL listing that dxc has made."""
    if not is_spirv:
        return {(name, place) for name, place in listed_registers(output) if place.binding != U32}
    try:
        binary = read_program(InputFile("output", output), Options(DXC))
    except InputError as error:
        raise Failed(f"what dxc wrote cannot be read: {error.message}") from None
    return named_places(trace_program(binary).resources.values())


def compare_places(trace: Trace, emitted: Places) -> Part:
    """Compare our places with dxc's. It may lack a resource, which its optimizer has deleted."""
    resources = trace.resources.values()
    predicted = named_places(resources)
    if unexpected := emitted - predicted:
        by_name = dict(predicted)
        differences = (
            f"{name} is {by_name.get(name, 'unbound')} here and {place} in dxc"
            for name, place in sorted(unexpected, key=lambda pair: (pair[1].rank, pair[0]))
        )
        return _part(trace, Verdict.DISAGREES, listed(differences))
    used = named_places(resource for resource in resources if resource.used)
    detail = f"dxc puts {counted(len(emitted), 'resource')} in the same places"
    if deleted := sorted(name for name, _ in used - emitted):
        detail += f", and optimizes away {listed(deleted)}"
    return _part(trace, Verdict.AGREES, detail)


def named_places(resources: Iterable[Resource]) -> Places:
    named = ((common_name(resource), resource.place) for resource in resources if resource.place)
    return {(str(heap_named(name, 0) or name), place) for name, place in named}
