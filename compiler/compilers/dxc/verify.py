"""Compares our prediction of DXC's places with what a real dxc emits."""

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
from ...readers.llvm.program import IrProgram
from ...readers.read import read_program
from ...tools.dxc import find_dxc, listed_registers, run_dxc
from ...tools.process import Failed
from ...trace import Trace
from ...tracing import trace_program, trace_source
from ...verify.verdict import Part, Verdict

Places = set[tuple[str, Place]]
"""By name. All arrays of a heap go by the heap's."""


def verify_with_dxc(trace: Trace, may_run_compiler: bool) -> Iterator[Part]:
    if may_run_compiler:
        yield check_with_dxc(trace)
    else:
        yield Part("dxc", Verdict.NOT_CHECKED, "no compiler is run here")


def check_with_dxc(trace: Trace) -> Part:
    if trace.program.is_edited:
        return Part("dxc", Verdict.NOT_CHECKED, "a what-if changes the outline, not the HLSL")
    try:
        theirs = emitted_places(find_dxc(trace.program.options.dxc_path), trace.program)
    except Failed as failure:
        return Part("dxc", Verdict.NOT_CHECKED, str(failure))
    part = compare_places(trace, theirs)
    if part.verdict == Verdict.DISAGREES and trace.program.target == SPIRV:
        options = trace.program.options
        older = options._replace(dxc=options.dxc._replace(has_eager_counters=True))
        if compare_places(trace_source(trace.program, older), theirs).verdict == Verdict.AGREES:
            detail = (
                "this dxc gives every RWStructuredBuffer a counter, as 1.6 did, and its"
                " places match"
                f" that rule. Newer ones do not, and those are modelled: {part.detail}"
            )
            return Part("dxc", Verdict.NOT_CHECKED, detail)
    return part


def emitted_places(dxc: str, program: Program) -> Places:
    """Raises `Failed`."""
    assert isinstance(program, IrProgram) and program.hlsl, "DXC's rules are for HLSL"
    options, is_spirv = program.options, program.target == SPIRV
    arguments = ["-T", options.profile or spell_profile(program.shader.triple), *options.dxc.words]
    arguments += ["-spirv"] if is_spirv and "-spirv" not in arguments else []
    arguments += [] if program.is_library else ["-E", options.entry or program.entries[0].name]
    arguments += [word for define in options.defines for word in ("-D", define)]
    arguments += [word for folder in options.includes for word in ("-I", os.path.abspath(folder))]
    try:
        output = run_dxc(
            dxc, program.file, program.hlsl.text, arguments, "-Fo" if is_spirv else "-Fc"
        )
        if not is_spirv:
            return {
                (name, place) for name, place in listed_registers(output) if place.binding != U32
            }
        binary = read_program(InputFile(program.file, output), Options(options.ir_compiler))
    except Failed as failure:
        raise Failed(f"dxc {failure}", failure.output) from None
    except InputError as error:
        raise Failed(f"what dxc wrote cannot be read: {error.message}") from None
    return _places(trace_program(binary).resources.values())


def compare_places(trace: Trace, theirs: Places) -> Part:
    resources = trace.resources.values()
    ours, used = _places(resources), _places(own for own in resources if own.used)
    if wrong := theirs - ours:
        predicted = dict(ours)
        told = (
            f"{name} is {predicted.get(name, 'unbound')} here and {place} in dxc"
            for name, place in sorted(wrong, key=lambda own: own[1].rank)
        )
        return Part("dxc", Verdict.DISAGREES, listed(told))
    deleted = sorted(name for name, _ in used - theirs)
    same = f"dxc puts {counted(len(theirs), 'resource')} in the same places"
    return Part(
        "dxc", Verdict.AGREES, f"{same}, and optimizes away {listed(deleted)}" if deleted else same
    )


def _places(resources: Iterable[Resource]) -> Places:
    names = ((common_name(own), own.place) for own in resources if own.place)
    return {(str(heap_named(name, 0) or name), place) for name, place in names}
