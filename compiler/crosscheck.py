"""What LLVM itself says of a module and of our numbers, part by part."""

from collections.abc import Iterator
from typing import NamedTuple

from .bindings.intrinsics import Handle
from .bindings.resources import array_suffix
from .bindings.target import SPIRV
from .inputs.clang import emitted_variables, find_clang
from .ir.calls import i32, parse_call
from .llvm.process import Failed, ask_llvm
from .llvm.skeleton import llvm_places
from .passes.rewriter import spell_call
from .passes.spirv.reasons import ORDER_CONFLICT_MESSAGE
from .passes.spirv.variables import variables
from .prose import counted, listed
from .trace import Trace

AGREES, DISAGREES, NOT_CHECKED = "agrees", "disagrees", "not checked"


class Part(NamedTuple):
    name: str
    verdict: str
    detail: str


def crosscheck(trace: Trace, with_clang: bool = True) -> list[Part]:
    return list(each_part(trace, with_clang))


def each_part(trace: Trace, with_clang: bool) -> Iterator[Part]:
    """One process runs at a time, so whoever stops asking starts no more."""
    if trace.source.reflection:
        yield Part("module", NOT_CHECKED, "a SPIR-V binary has its numbers already, and no steps")
        return
    yield from _verify(trace)
    if trace.target != SPIRV:
        yield Part("DirectX", NOT_CHECKED, "llvmlite has no DirectX backend")
        return
    numbered = [handle for handle in trace.handles if handle.origin != "heap"]
    if numbered:
        yield check_numbers(trace, numbered)
    if len(numbered) < len(trace.handles):
        yield Part("heap", NOT_CHECKED, "no release of LLVM has the heap intrinsics yet")
    if with_clang and trace.handles:
        yield _check_variables(trace)


def summary(parts: list[Part]) -> tuple[str, str]:
    """The verdict as a whole, and a few words for it."""
    verdicts = {part.name: part.verdict for part in parts}
    if DISAGREES in verdicts.values():
        return DISAGREES, "LLVM rejects the IR" if verdicts[
            "module"
        ] == DISAGREES else "LLVM disagrees"
    unknown = [name for name in ("heap", "DirectX", "numbers") if verdicts.get(name) == NOT_CHECKED]
    if verdicts.get("numbers") == AGREES:
        return AGREES, "LLVM agrees" + ", heap not checked" * bool(unknown)
    if verdicts["module"] == AGREES:
        return NOT_CHECKED, "IR valid" + (f", {unknown[0]} not checked" if unknown else "")
    return NOT_CHECKED, "not checked by LLVM"


def _verify(trace: Trace) -> Iterator[Part]:
    try:
        before, after = ask_llvm("verify", trace.shader.module.text, trace.text())
    except Failed as failure:
        yield Part("module", NOT_CHECKED, f"LLVM 22 {failure}")
        return
    if "unreadable" in before:
        yield Part("module", NOT_CHECKED, f"LLVM 22 cannot read it: {before['unreadable']}")
    elif before:
        yield Part("module", DISAGREES, f"LLVM 22's verifier rejects it: {before['invalid']}")
    else:
        yield Part("module", AGREES, "it passes LLVM 22's verifier as it was read")
        if after:
            yield Part(
                "legalized", DISAGREES, f"LLVM 22 rejects our result: {''.join(after.values())}"
            )
        else:
            yield Part("legalized", AGREES, "and after the last step")


def check_numbers(trace: Trace, handles: list[Handle]) -> Part:
    if trace.error and trace.error != ORDER_CONFLICT_MESSAGE:
        return Part("numbers", NOT_CHECKED, trace.error)
    functions: dict[object, list[Handle]] = {}
    for handle in handles:
        functions.setdefault(trace.shader.module.function_of(handle.id), []).append(handle)
    try:
        theirs = llvm_places(list(functions.values()))
    except Failed as failure:
        if ORDER_CONFLICT_MESSAGE not in failure.output:
            return Part("numbers", NOT_CHECKED, f"LLVM 22 {failure}")
        verdict = AGREES if trace.error else DISAGREES
        return Part("numbers", verdict, f"LLVM's pass stops with “{ORDER_CONFLICT_MESSAGE}”")
    if trace.error:
        return Part("numbers", DISAGREES, "LLVM's pass finishes, and ours stops")
    wrong: dict[str, None] = {}
    for handle in handles:
        group = trace.shader.group_of[handle.id]
        ours, (set, binding) = trace.placements[group.id], theirs[handle.id]
        if (ours.set, ours.binding) != (set, binding):
            where = f"{group.label} (line {trace.locator.line(handle.id)})"
            wrong[f"{where} is {ours.set}:{ours.binding} here and {set}:{binding} in LLVM"] = None
    if wrong:
        return Part("numbers", DISAGREES, listed(wrong))
    return Part(
        "numbers",
        AGREES,
        f"LLVM's own pass gives {counted(len(handles), 'call')} the same set and binding",
    )


def _check_variables(trace: Trace) -> Part:
    if trace.error:
        return Part("variables", NOT_CHECKED, "the pass did not finish")
    try:
        clang = find_clang(trace.options.clang)
    except Failed as failure:
        return Part("variables", NOT_CHECKED, str(failure).partition(";")[0])
    text = _with_released_counters(trace) if clang.version <= 23 else trace.text()
    try:
        emitted = emitted_variables(clang, text, trace.shader.target.triple)
    except Failed as failure:
        return Part("variables", NOT_CHECKED, f"clang {clang.version} {failure}")
    leaders = [merged[0] for merged in variables(trace.shader, trace.resources, trace.handles)]
    # Unoptimized, the backend does not delete all dead code, and may keep a variable for it.
    unused = [resource for resource in trace.resources.values() if not resource.used]
    ours, dead, theirs = (
        {
            f"{name or ''}{array_suffix(count)} at {set}:{binding}"
            for name, set, binding, count in side
        }
        for side in (
            *([(r.name, r.set, r.binding, r.count) for r in own] for own in (leaders, unused)),
            emitted,
        )
    )
    kept = sorted(theirs & dead - ours)
    theirs.difference_update(kept)
    if ours == theirs:
        same = (
            f"clang {clang.version} compiles our result to the same"
            f" {counted(len(ours), 'variable')}"
        )
        return Part(
            "variables", AGREES, same + f", and keeps the unused {listed(kept)}" * bool(kept)
        )
    only = {"here": sorted(ours - theirs), f"in clang {clang.version}": sorted(theirs - ours)}
    return Part(
        "variables", DISAGREES, "; ".join(f"only {k}: {listed(v)}" for k, v in only.items() if v)
    )


def _with_released_counters(trace: Trace) -> str:
    """The legalized text, with each counter's binding before its set, as LLVM 22 and 23 read it."""
    history = trace.history
    texts = history.texts(len(trace.rewrites))
    for handle in trace.handles:
        at = history.positions[handle.id]
        if handle.is_counter and (call := parse_call(texts[at])):
            place = trace.placements[trace.shader.group_of[handle.id].id]
            operands = [call.arguments[0], i32(place.binding), i32(place.set)]
            texts[at] = spell_call(
                call, call.result, handle.ir_type.text, call.callee, operands, True
            )
    return "".join(texts)
