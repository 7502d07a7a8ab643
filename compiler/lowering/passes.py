"""Runs the passes over a program's IR in order, and records the edits of each step."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from ..ir.edits import Edit
from ..model.program import Program
from ..model.resource import Resource
from ..model.step import Step
from ..numbering.rules import Numbering
from ..readers.llvm.program import ProgramIr
from .code import Code
from .prepare import Optimize, first_not_constant, remove_calls
from .rewriter import Rewriter

Lower = Callable[[Rewriter, Iterator[Step]], Iterator[Step]]
"""Takes the numbering's steps, makes the edits that each calls for, and adds steps of its own."""
Select = Callable[[ProgramIr, Mapping[int, Resource]], Iterable[Step]]
"""Takes the IR and its final resources, and gives further steps."""


def run_passes(
    program: Program, ir: ProgramIr, numbering: Numbering, lower: Lower
) -> tuple[list[Step], Code]:
    """Return the steps of the numbering and the lowering, and the IR. A fatal fault ends them."""
    rewriter = Rewriter(ir)
    steps: list[Step] = []
    edits: list[list[Edit]] = []
    for step in _passes(program, ir, rewriter, numbering, lower):
        steps.append(step)
        edits.append(rewriter.commit())
    return steps, Code(ir.shader, edits, ir.unoptimized)


def _passes(
    program: Program, ir: ProgramIr, rewriter: Rewriter, numbering: Numbering, lower: Lower
) -> Iterator[Step]:
    shader = ir.shader
    if ir.unoptimized:
        yield Optimize()
    yield from remove_calls(rewriter)
    if fault := first_not_constant(shader):
        yield fault
        return
    declarations = [program.declarations[group.id] for group in shader.by_resource(shader.active)]
    yield from lower(rewriter, numbering.number(declarations))
