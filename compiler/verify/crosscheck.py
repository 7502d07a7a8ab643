"""What LLVM itself says of a module and of our numbers, part by part."""

from collections.abc import Iterator

from ..errors import InputError
from ..ir.analysis.shader import Shader
from ..tools.process import Failed, ask_llvm
from ..trace import Trace
from .reread import as_llvm_reads_it, misreading
from .verdict import Part, Verdict


def crosscheck(trace: Trace, with_clang: bool = True) -> list[Part]:
    return list(each_part(trace, with_clang))


def each_part(trace: Trace, with_clang: bool) -> Iterator[Part]:
    """One process runs at a time, so whoever stops asking starts no more."""
    if (code := trace.code) is None:
        yield Part("module", Verdict.NOT_CHECKED, "a binary has its numbers already, and no steps")
        return
    parts, theirs = _verify(code.shader, trace.text())
    yield from parts
    if theirs and (misread := misreading(code.shader, theirs)):
        yield Part("calls", Verdict.DISAGREES, misread)
        return
    assert trace.program.compiler, "a program with IR is numbered by a compiler's rules"
    yield from trace.program.compiler.verify(trace, with_clang)


def summary(parts: list[Part]) -> tuple[Verdict, str]:
    """The verdict as a whole, and a few words for it."""
    verdicts = {part.name: part.verdict for part in parts}
    if verdict := verdicts.get("dxc"):
        return verdict, "not checked by DXC" if verdict == Verdict.NOT_CHECKED else f"DXC {verdict}"
    if Verdict.DISAGREES in verdicts.values():
        rejected = verdicts["module"] == Verdict.DISAGREES
        return Verdict.DISAGREES, "LLVM rejects the IR" if rejected else "LLVM disagrees"
    unknown = [
        name for name in ("heap", "DirectX", "numbers") if verdicts.get(name) == Verdict.NOT_CHECKED
    ]
    if verdicts.get("numbers") == Verdict.AGREES:
        return Verdict.AGREES, "LLVM agrees, heap not checked" if unknown else "LLVM agrees"
    if verdicts["module"] == Verdict.AGREES:
        return Verdict.NOT_CHECKED, "IR valid" + (f", {unknown[0]} not checked" if unknown else "")
    return Verdict.NOT_CHECKED, "not checked by LLVM"


def _verify(shader: Shader, legalized: str) -> tuple[list[Part], Shader | None]:
    """Also the module as LLVM has read it, if it could."""
    try:
        before, after, printed = ask_llvm("crosscheck", shader.module.text, legalized)
    except Failed as failure:
        return [Part("module", Verdict.NOT_CHECKED, f"LLVM 22 {failure}")], None
    parts = list(_validity(before, after))
    try:
        return parts, as_llvm_reads_it(shader, printed["text"]) if printed else None
    except InputError as error:
        detail = f"we cannot read LLVM's print of the module: {error.message}"
        return [*parts, Part("calls", Verdict.NOT_CHECKED, detail)], None


def _validity(before: dict[str, str], after: dict[str, str]) -> Iterator[Part]:
    if "unreadable" in before:
        yield Part("module", Verdict.NOT_CHECKED, f"LLVM 22 cannot read it: {before['unreadable']}")
    elif before:
        yield Part(
            "module", Verdict.DISAGREES, f"LLVM 22's verifier rejects it: {before['invalid']}"
        )
    else:
        yield Part("module", Verdict.AGREES, "it passes LLVM 22's verifier as it was read")
        if after:
            yield Part(
                "legalized",
                Verdict.DISAGREES,
                f"LLVM 22 rejects our result: {''.join(after.values())}",
            )
        else:
            yield Part("legalized", Verdict.AGREES, "and after the last step")
