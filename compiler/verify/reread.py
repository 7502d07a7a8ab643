"""Compares our reading of a module with LLVM's, so that a misreading cannot pass for agreement."""

from itertools import zip_longest

from ..ir.analysis.intrinsics import Handle
from ..ir.analysis.shader import Shader
from ..ir.parse import parse


def as_llvm_reads_it(shader: Shader, printed: str) -> Shader:
    """Read `printed`, which is the module as LLVM prints it, with one spelling for everything."""
    return shader.for_module(parse(printed, shader.module.file))


def misreading(ours: Shader, theirs: Shader) -> str:
    """Describe the first handle call on which the two readings differ, or return ""."""
    for our_call, their_call in zip_longest(_calls(ours), _calls(theirs), fillvalue="nothing more"):
        if our_call != their_call:
            return f"where we read {our_call}, LLVM reads {their_call}"
    return ""


def _calls(shader: Shader) -> list[str]:
    return [_describe(shader, handle) for handle in shader.handles.values()]


def _describe(shader: Shader, handle: Handle) -> str:
    roles = ("order", "set", "binding", "range", "name")
    given = {role: getattr(handle, role) for role in roles if role in handle.operands}
    # Which of a counter's operands is the set may be a guess, so compare them by position.
    if handle.is_counter and "binding" in given:
        given = {"operands": [getattr(handle, role) for role in list(handle.operands)[1:]]}
    operands = ", ".join(f"{role} {value}" for role, value in given.items())
    use = "a used" if handle.id in shader.live else "an unused"
    return f"{use} {handle.type.category} from {handle.intrinsic}({operands})"
