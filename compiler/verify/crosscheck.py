"""Asks LLVM whether a module is valid, and the real compiler whether our numbers are right."""

from collections.abc import Iterator

from ..errors import InputError
from ..ir.analysis.shader import Shader
from ..tools.process import Failed, ask_llvm
from ..trace import Trace
from .reread import as_llvm_reads_it, misreading
from .verdict import Part, Verdict

_MODULE = "module"
"""The name of the first part, which says whether the IR is valid."""


def crosscheck(trace: Trace, may_run_compiler: bool = True) -> list[Part]:
    return list(each_part(trace, may_run_compiler))


def each_part(trace: Trace, may_run_compiler: bool) -> Iterator[Part]:
    """Yield the verdicts one by one. A caller that stops early starts no further process."""
    if (code := trace.code) is None or trace.program.compiler is None:
        kind = "lowered DXIL" if code else "a binary"
        yield Part(_MODULE, Verdict.NOT_CHECKED, f"{kind} has its numbers already, and no steps")
        return
    parts, reread = _verify(code.shader, trace.text())
    yield from parts
    if reread and (misread := misreading(code.shader, reread)):
        yield Part("calls", Verdict.DISAGREES, misread)
        return
    yield from trace.program.compiler.verify(trace, may_run_compiler)


def summary(parts: list[Part]) -> tuple[Verdict, str]:
    """Return the overall verdict, and a few words for the status line."""
    for part in parts:
        if part.verdict == Verdict.DISAGREES:
            complaint = "rejects the IR" if part.name == _MODULE else "disagrees"
            return Verdict.DISAGREES, f"{part.checker} {complaint}"
    comparisons = {part.verdict: part for part in reversed(parts) if part.compares_places}
    skipped = comparisons.get(Verdict.NOT_CHECKED)
    caveat = f", {skipped.name} not checked" if skipped else ""
    if agreed := comparisons.get(Verdict.AGREES):
        return Verdict.AGREES, f"{agreed.checker} agrees{caveat}"
    module, last = parts[0], skipped or parts[0]
    if module.verdict == Verdict.AGREES and last.checker == module.checker:
        return Verdict.NOT_CHECKED, f"IR valid{caveat}"
    return Verdict.NOT_CHECKED, f"not checked by {last.checker}"


def _verify(shader: Shader, legalized: str) -> tuple[list[Part], Shader | None]:
    """Return the verdicts of LLVM's verifier, and the module as LLVM read it if it could."""
    try:
        before, after, printed = ask_llvm("crosscheck", shader.module.text, legalized)
    except Failed as failure:
        return [Part(_MODULE, Verdict.NOT_CHECKED, f"LLVM 22 {failure}")], None
    parts = list(_validity(before, after))
    try:
        return parts, as_llvm_reads_it(shader, printed["text"]) if printed else None
    except InputError as error:
        detail = f"we cannot read LLVM's print of the module: {error.message}"
        return [*parts, Part("calls", Verdict.NOT_CHECKED, detail)], None


def _validity(before: dict[str, str], after: dict[str, str]) -> Iterator[Part]:
    if "unreadable" in before:
        yield Part(_MODULE, Verdict.NOT_CHECKED, f"LLVM 22 cannot read it: {before['unreadable']}")
    elif before:
        yield Part(
            _MODULE, Verdict.DISAGREES, f"LLVM 22's verifier rejects it: {before['invalid']}"
        )
    else:
        yield Part(_MODULE, Verdict.AGREES, "it passes LLVM 22's verifier as it was read")
        if after:
            yield Part(
                "legalized",
                Verdict.DISAGREES,
                f"LLVM 22 rejects our result: {''.join(after.values())}",
            )
        else:
            yield Part("legalized", Verdict.AGREES, "and after the last step")
