"""Unoptimized IR, after llvmlite's O1 pipeline."""

from ...errors import InputError
from ...ir.analysis.shader import read_shader
from ...ir.tokens import escape
from ...model.options import Options
from ...model.span import Span
from ...tools.process import Failed, NoLlvm, ask_llvm
from .program import IrProgram


class OptimizedProgram(IrProgram):
    """Optimizing loses the lines of instructions, so a resource stands where its name does."""

    def span(self, resource: int) -> Span:
        group = self.shader.groups[resource]
        name, text = (group.owner or group).name or "", self.unoptimized
        at = max(text.find(f'c"{escape(name)}\\00"'), 0)
        quoted = text[text.rfind("\n", 0, at) + 1 :].partition("\n")[0]
        return Span(self.file, text.count("\n", 0, at) + 1, quoted.rstrip("\r"))

    def line(self, resource: int) -> int:
        return self.span(resource).line

    def statement_span(self, statement: int) -> None:
        return None


def optimized_program(text: str, name: str, options: Options) -> IrProgram | None:
    """None if it does not help: the fault is then reported on the user's own lines."""
    try:
        optimized = ask_llvm("optimize", text).get("text")
    except NoLlvm as failure:
        raise InputError(
            name,
            f"a set or binding is not a constant, and LLVM 22, which would fold it, {failure}."
            " Compile the module with -O1 or higher",
        ) from None
    except Failed:
        return None
    if optimized is None:
        return None
    shader = read_shader(optimized, name, options)
    # A compiler's module may well have only unused resources; a hand-written one meant its calls.
    emptied = not shader.handles and "!llvm.ident" not in shader.module.metadata
    if emptied or shader.is_unoptimized:
        return None
    return OptimizedProgram(
        file=name, options=options, shader=shader, text=optimized, unoptimized=text
    )
