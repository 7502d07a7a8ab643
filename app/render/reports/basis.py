"""How HLSL was read and whose rules numbered it, which every report says."""

from collections.abc import Iterable

from ....compiler.trace import Trace
from ..rows import Row


def basis(trace: Trace) -> str:
    """Empty for a file that can be read and numbered in one way only."""
    program = trace.program
    return f"{program.reading} · {trace.numbering.name} rules" if program.is_source else ""


def basis_rows(traces: Iterable[Trace]) -> list[Row]:
    lines = (
        f"{own.program.title} · {own.program.target.title} · {basis(own)}"
        for own in traces
        if basis(own)
    )
    return [Row([(line, "muted")]) for line in dict.fromkeys(lines)]
