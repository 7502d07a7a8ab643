"""Holds our numbers against LLVM's own pass, and our variables against clang's backend."""

from collections.abc import Iterator

from ...ir.analysis.intrinsics import Handle
from ...ir.analysis.shader import Shader
from ...ir.calls import i32, parse_call
from ...lowering.code import Code
from ...lowering.rewriter import spell_call
from ...lowering.spirv.variables import variables
from ...model.declaration import Origin
from ...model.resource import Resource, array_suffix
from ...model.target import SPIRV
from ...prose import counted, listed
from ...tools.clang import Variable, emitted_variables, find_clang
from ...tools.process import Failed
from ...tools.skeleton import llvm_places
from ...trace import Trace
from ...verify.verdict import Part, Verdict
from .vulkan import OrderConflict


def verify_with_llvm(trace: Trace, with_clang: bool) -> Iterator[Part]:
    code = trace.code
    assert code, "only IR can be given to LLVM"
    if trace.program.target != SPIRV:
        yield Part("DirectX", Verdict.NOT_CHECKED, "llvmlite has no DirectX backend")
        return
    handles = code.shader.active
    numbered = [handle for handle in handles if handle.origin != Origin.HEAP]
    if numbered:
        yield check_numbers(trace, code.shader, numbered)
    if len(numbered) < len(handles):
        yield Part("heap", Verdict.NOT_CHECKED, "no release of LLVM has the heap intrinsics yet")
    if with_clang and handles:
        yield _check_variables(trace, code)


def check_numbers(trace: Trace, shader: Shader, handles: list[Handle]) -> Part:
    if trace.error and trace.error != OrderConflict.error:
        return Part("numbers", Verdict.NOT_CHECKED, trace.error)
    functions: dict[object, list[Handle]] = {}
    for handle in handles:
        functions.setdefault(shader.module.function_of(handle.id), []).append(handle)
    try:
        theirs = llvm_places(list(functions.values()))
    except Failed as failure:
        if OrderConflict.error not in failure.output:
            return Part("numbers", Verdict.NOT_CHECKED, f"LLVM 22 {failure}")
        verdict = Verdict.AGREES if trace.error else Verdict.DISAGREES
        return Part("numbers", verdict, f"LLVM's pass stops with “{OrderConflict.error}”")
    if trace.error:
        return Part("numbers", Verdict.DISAGREES, "LLVM's pass finishes, and ours stops")
    wrong: dict[str, None] = {}
    for handle in handles:
        group = shader.group_of[handle.id]
        ours, (set, binding) = trace.layouts.placements[group.id].place, theirs[handle.id]
        if (ours.set, ours.binding) != (set, binding):
            span = trace.program.statement_span(handle.id)
            line = span.line if span else trace.program.line(group.id)
            where = f"{group.label} (line {line})"
            wrong[f"{where} is {ours} here and {set}:{binding} in LLVM"] = None
    if wrong:
        return Part("numbers", Verdict.DISAGREES, listed(wrong))
    return Part(
        "numbers",
        Verdict.AGREES,
        f"LLVM's own pass gives {counted(len(handles), 'call')} the same set and binding",
    )


def _check_variables(trace: Trace, code: Code) -> Part:
    if trace.error:
        return Part("variables", Verdict.NOT_CHECKED, "the pass did not finish")
    if trace.program.is_approximate:
        return Part(
            "variables", Verdict.NOT_CHECKED, "an outline has no code for a backend to compile"
        )
    try:
        clang = find_clang(trace.program.options.clang)
    except Failed as failure:
        return Part("variables", Verdict.NOT_CHECKED, str(failure).partition(";")[0])
    text = _with_released_counters(trace, code) if clang.version <= 23 else trace.text()
    try:
        emitted = emitted_variables(clang, text, code.shader.triple.text)
    except Failed as failure:
        return Part("variables", Verdict.NOT_CHECKED, f"clang {clang.version} {failure}")
    leaders = [merged[0] for merged in variables(code.shader, trace.resources)]
    # Unoptimized, the backend does not delete all dead code, and may keep a variable for it.
    unused = [resource for resource in trace.resources.values() if not resource.used]
    ours, dead = set(map(_spell_variable, leaders)), set(map(_spell_variable, unused))
    theirs = set(map(_spell_variable, emitted))
    kept = sorted((theirs & dead) - ours)
    theirs.difference_update(kept)
    if ours == theirs:
        same = (
            f"clang {clang.version} compiles our result to the same"
            f" {counted(len(ours), 'variable')}"
        )
        return Part(
            "variables",
            Verdict.AGREES,
            f"{same}, and keeps the unused {listed(kept)}" if kept else same,
        )
    only = {"here": sorted(ours - theirs), f"in clang {clang.version}": sorted(theirs - ours)}
    return Part(
        "variables",
        Verdict.DISAGREES,
        "; ".join(f"only {k}: {listed(v)}" for k, v in only.items() if v),
    )


def _spell_variable(variable: Resource | Variable) -> str:
    name = (variable.name or "") + array_suffix(variable.count)
    return f"{name} at {variable.set}:{variable.binding}"


def _with_released_counters(trace: Trace, code: Code) -> str:
    """The legalized text, with each counter's binding before its set, as LLVM 22 and 23 read it."""
    history = code.history
    texts = history.texts(trace.layouts.last_step)
    for handle in code.shader.active:
        at = history.positions[handle.id]
        if handle.is_counter and (call := parse_call(texts[at])):
            place = trace.layouts.placements[code.shader.group_of[handle.id].id].place
            operands = [call.arguments[0], i32(place.binding), i32(place.set)]
            texts[at] = spell_call(
                call, call.result, handle.ir_type.text, call.callee, operands, converges=True
            )
    return "".join(texts)
