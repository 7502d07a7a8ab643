"""Says how a source file was read and whose rules numbered it. Every report starts with this."""

from collections.abc import Iterable

from ....compiler.trace import Trace
from ..rows import Row


def basis(trace: Trace) -> str:
    """Return words such as "outline · DXC rules", or an empty string if the input is no source."""
    program = trace.program
    if program.is_compiled_source:
        return f"compiled by {program.reading}"
    return f"{program.reading} · {trace.numbering.name} rules" if program.is_source else ""


def basis_rows(traces: Iterable[Trace]) -> list[Row]:
    lines = (
        f"{trace.program.title} · {trace.program.target.title} · {basis(trace)}"
        for trace in traces
        if basis(trace)
    )
    return [Row([(line, "muted")]) for line in dict.fromkeys(lines)]
