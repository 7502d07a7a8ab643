"""Holds our reading of a module against LLVM's, so that a misread cannot pass for agreement."""

from itertools import zip_longest

from ..ir.analysis.intrinsics import Handle
from ..ir.analysis.shader import Shader
from ..ir.parse import parse


def as_llvm_reads_it(shader: Shader, printed: str) -> Shader:
    """`printed` is LLVM's print of its own parse, which has one spelling for everything."""
    return shader.for_module(parse(printed, shader.module.file))


def misreading(ours: Shader, theirs: Shader) -> str:
    """The first handle call that the two readings differ on, if there is one."""
    for own, other in zip_longest(_calls(ours), _calls(theirs), fillvalue="nothing more"):
        if own != other:
            return f"where we read {own}, LLVM reads {other}"
    return ""


def _calls(shader: Shader) -> list[str]:
    return [_describe(shader, handle) for handle in shader.handles.values()]


def _describe(shader: Shader, handle: Handle) -> str:
    roles = ("order", "set", "binding", "range", "name")
    given = {role: getattr(handle, role) for role in roles if role in handle.operands}
    # Whose guess the order of a counter's operands is, is not a matter of reading.
    if handle.is_counter and "binding" in given:
        given = {"operands": [getattr(handle, role) for role in list(handle.operands)[1:]]}
    operands = ", ".join(f"{role} {value}" for role, value in given.items())
    use = "a used" if handle.id in shader.live else "an unused"
    return f"{use} {handle.type.category} from {handle.intrinsic}({operands})"
