"""Each compiler's rules for each target, and the running of them on a program."""

from functools import partial
from typing import Any, NamedTuple

from .lazy import resolve
from .lowering.code import Code
from .lowering.passes import run_passes
from .model.layout import LayoutHistory
from .model.options import Compiler, Options
from .model.program import Program
from .model.step import Step
from .model.target import DIRECTX, SPIRV, Target
from .numbering.rules import Numbering
from .readers.file import InputFile, quietly
from .readers.llvm.program import IrProgram
from .trace import Trace


class Rules(NamedTuple):
    """Given by name, so that a command loads only the rules that it runs."""

    numbering: str
    lowering: str = ""
    """Rewrites the IR as the numbering decided."""
    selection: str = ""
    """Says what the backend then emits. It changes nothing."""
    lifting: str = ""
    """Shows compiled code in the shape of IR."""


RULES: dict[tuple[Compiler | None, Target], Rules] = {
    (Compiler.CLANG, SPIRV): Rules(
        "numbering.llvm_vulkan:LlvmVulkan",
        "lowering.spirv.legalize:lower_spirv",
        "lowering.spirv.variables:select",
    ),
    (Compiler.CLANG, DIRECTX): Rules(
        "numbering.llvm_directx:LlvmDirectX", "lowering.directx.legalize:lower_directx"
    ),
    (Compiler.DXC, SPIRV): Rules("numbering.dxc_vulkan:DxcVulkan", "lowering.dxc:lower_dxc"),
    (Compiler.DXC, DIRECTX): Rules("numbering.dxc_directx:DxcDirectX", "lowering.dxc:lower_dxc"),
    (None, SPIRV): Rules(
        "numbering.decorated:Decorated", lifting="readers.spirv.lifted:LiftedShader"
    ),
    (None, DIRECTX): Rules("numbering.decorated:Decorated"),
}


def trace_program(program: Program) -> Trace:
    rules = RULES[program.compiler, program.target]
    numbering: Numbering = _resolve(rules.numbering)(program)
    code = None
    if isinstance(program, IrProgram):
        steps, code = run_passes(program, numbering, _resolve(rules.lowering))
    else:
        steps = list(numbering.number(list(program.declarations.values())))
    layouts = LayoutHistory(program, steps)
    # Selection needs the liveness of every instruction, which `legalize` does without.
    all_steps = partial(_with_selection, steps, rules.selection, program, code, layouts)
    lift = partial(_lifted, rules.lifting, program) if rules.lifting else None
    return Trace(program, numbering, layouts, code, all_steps, lift)


def with_compiler(program: Program, compiler: Compiler) -> Options:
    """Its options, but for another compiler and the same target."""
    return program.options._replace(compiler=compiler, prefers_directx=program.target == DIRECTX)


def trace_source(program: Program, options: Options) -> Trace:
    """A program's HLSL, read again with other options."""
    from .readers.hlsl.read import read_hlsl

    assert program.hlsl, "only HLSL can be read in several ways"
    return trace_program(
        read_hlsl(InputFile(program.file, program.hlsl.text.encode()), options, quietly)
    )


def _resolve(rule: str) -> Any:
    return resolve(f"{__package__}.{rule}")


def _lifted(lifting: str, program: Program) -> Code:
    return Code(_resolve(lifting)(program), [])


def _with_selection(
    steps: list[Step], selection: str, program: Program, code: Code | None, layouts: LayoutHistory
) -> list[Step]:
    if not selection or code is None or layouts.failures:
        return steps
    select = _resolve(selection)
    return [*steps, *select(code.shader, layouts.final, program.written_indices)]
