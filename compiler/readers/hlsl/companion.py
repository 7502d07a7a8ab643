"""The HLSL that a sample's IR stands for."""

from dataclasses import replace

from ...model.hlsl import Variable
from ...model.options import Compiler
from ..file import InputFile
from ..llvm.program import IrProgram
from .following.graph import Op
from .outline import Outline
from .outlined import outline_program


def with_companion(program: IrProgram, file: InputFile) -> IrProgram:
    """The IR with its HLSL beside it; or the HLSL's outline, if the options ask for one."""
    source = InputFile(file.name, file.hlsl.encode())
    options = program.options._replace(triple=program.options.triple or program.shader.triple.text)
    outline = Outline(source, options)
    if options.outline or options.compiler == Compiler.DXC:
        return outline_program(outline, file.name)
    hlsl, tokens = outline.hlsl(), outline.source.unit.tokens
    # A sample names each value from a heap as its HLSL names the variable.
    nodes = (node for entry in outline.entries for node in entry.graph.nodes if node.op == Op.HEAP)
    views = [Variable(node.name, str(node.type), tokens.position(node.at)) for node in nodes]
    return replace(program, hlsl=hlsl._replace(variables=[*hlsl.variables, *views]))
