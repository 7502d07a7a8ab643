"""The index at which a handle is taken from its heap, as HLSL would write it."""

from functools import lru_cache

from ..ir.tokens import references
from ..lowering.code import Code
from ..trace import Trace
from .spelling import ELSEWHERE, Speller
from .words import demangled, written_name

_LONGEST_INDEX = 60


@lru_cache(maxsize=1024)
def index_text(trace: Trace, handle: int) -> str:
    """As the source has it; else as it is computed, if that is short; else its value's name."""
    code = trace.graph
    assert code, "a handle is a statement of the code"
    if isinstance(index := code.index(handle), int):
        return str(index)
    call = code.shader.indexed_by(code.shader.handles[handle]).id
    if written := trace.program.written_indices.get(call):
        return written
    spelled = _speller(trace, code).operand(index, call)
    return index if ELSEWHERE in spelled or len(spelled) > _LONGEST_INDEX else spelled


def _speller(trace: Trace, code: Code) -> Speller:
    """One that spells out each value that has no name."""

    def reference(id: int) -> str:
        if id < 0:
            return written_name(code.shader.module.parameters[~id].name) or ELSEWHERE
        if not code.is_instruction(id):
            name = demangled(references(code.shader.module.code[id])[0])
            return ELSEWHERE if name.isdigit() else name
        if group := code.shader.group_of.get(id):
            return group.name or speller.written(id) or ELSEWHERE
        is_phi = code.shader.flow.opcodes[id] == "phi"
        return speller.written(id) or (ELSEWHERE if is_phi else speller.expression(id))

    speller = Speller(code, trace.program, (), reference)
    return speller
