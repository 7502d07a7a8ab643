"""The order of the passes over a program's IR."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from ..ir.analysis.shader import Shader
from ..ir.edits import Edit
from ..model.resource import Resource
from ..model.step import Step
from ..numbering.rules import Numbering
from ..readers.llvm.program import IrProgram
from .code import Code
from .prepare import Optimize, first_not_constant, remove_calls
from .rewriter import Rewriter

Lower = Callable[[Rewriter, Iterator[Step]], Iterator[Step]]
"""Takes the numbering's steps, makes the edits that each calls for, and adds steps of its own."""
Select = Callable[[Shader, Mapping[int, Resource], Mapping[int, str]], Iterable[Step]]
"""Takes the shader, its final resources and the text of each index, and gives further steps."""


def run_passes(program: IrProgram, numbering: Numbering, lower: Lower) -> tuple[list[Step], Code]:
    """The steps that number and rewrite. A fatal fault ends them, and keeps the earlier ones."""
    rewriter = Rewriter(program.shader, program.written_indices)
    steps: list[Step] = []
    edits: list[list[Edit]] = []
    for step in _passes(program, rewriter, numbering, lower):
        steps.append(step)
        edits.append(rewriter.commit())
    return steps, Code(program.shader, edits, program.unoptimized)


def _passes(
    program: IrProgram, rewriter: Rewriter, numbering: Numbering, lower: Lower
) -> Iterator[Step]:
    shader = program.shader
    if program.unoptimized:
        yield Optimize()
    yield from remove_calls(rewriter)
    if fault := first_not_constant(shader):
        yield fault
        return
    declarations = [program.declarations[group.id] for group in shader.by_resource(shader.active)]
    yield from lower(rewriter, numbering.number(declarations))
