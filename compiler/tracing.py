"""Runs a compiler's rules on a program, and records every step in a trace."""

from functools import partial

from .lowering.code import Code
from .lowering.passes import Select, run_passes
from .model.compiler import Compiler
from .model.layout import LayoutHistory
from .model.options import Options
from .model.program import Program
from .model.step import Step
from .model.target import DIRECTX
from .numbering.decorated import Decorated
from .readers.file import InputFile, quietly
from .readers.llvm.program import ProgramIr
from .trace import Trace


def trace_program(program: Program) -> Trace:
    """Number and lower a program. A binary has its numbers already, so no pass runs on it."""
    if program.ir is None or program.compiler is None:
        # The steps of a captured pipeline are the application's calls.
        calls = program.application and program.application.calls
        call_steps = partial(list[Step], calls.steps if calls else ())
        lowered = Code(program.ir.shader, []) if program.ir else None
        return Trace(program, Decorated(program), LayoutHistory(program, []), lowered, call_steps)
    backend = program.compiler.backends[program.target]()
    numbering = backend.numbering(program)
    steps, code = run_passes(program, program.ir, numbering, backend.lower)
    layouts = LayoutHistory(program, steps)
    # Selection needs the liveness of every instruction, which `legalize` does without.
    all_steps = partial(_with_selection, steps, backend.select, program.ir, layouts)
    return Trace(program, numbering, layouts, code, all_steps)


def with_compiler(program: Program, compiler: Compiler) -> Options:
    """Return the program's options, changed to another compiler for the same target."""
    return program.options._replace(compiler=compiler, prefers_directx=program.target == DIRECTX)


def trace_source(program: Program, options: Options) -> Trace:
    """Read the HLSL of a program again with other options, and trace the result."""
    from .readers.hlsl.read import read_hlsl

    assert program.hlsl, "only HLSL can be read in several ways"
    source = InputFile(program.file, program.hlsl.text.encode())
    return trace_program(read_hlsl(source, options, quietly))


def _with_selection(
    steps: list[Step], select: Select | None, ir: ProgramIr, layouts: LayoutHistory
) -> list[Step]:
    """Append the steps of instruction selection, unless an earlier pass has failed."""
    if select is None or layouts.failures:
        return steps
    return [*steps, *select(ir, layouts.final)]
