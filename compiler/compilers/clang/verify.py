"""Compares our numbers with LLVM's own pass, and our variables with what a backend emits."""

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
from ...tools.clang import compile_to_spirv_listing, find_clang
from ...tools.listings import ListedVariable, listed_registers, listed_variables
from ...tools.llc import run_llc
from ...tools.process import Failed
from ...tools.skeleton import llvm_places
from ...trace import Trace
from ...verify.verdict import Part, Verdict
from .vulkan import OrderConflict


def verify_with_llvm(trace: Trace, may_run_compiler: bool) -> Iterator[Part]:
    code = trace.code
    assert code, "only IR can be given to LLVM"
    if may_run_compiler and (llc := trace.program.options.llc):
        yield check_with_llc(trace, code, llc)
    if trace.program.target != SPIRV:
        yield _places_part("DirectX", Verdict.NOT_CHECKED, "llvmlite has no DirectX backend")
        return
    handles = code.shader.active
    numbered = [handle for handle in handles if handle.origin != Origin.HEAP]
    if numbered:
        yield check_numbers(trace, code.shader, numbered)
    if len(numbered) < len(handles):
        yield _places_part(
            "heap", Verdict.NOT_CHECKED, "no release of LLVM has the heap intrinsics yet"
        )
    if may_run_compiler and handles:
        yield _check_variables(trace, code)


def _places_part(name: str, verdict: Verdict, detail: str) -> Part:
    return Part(name, verdict, detail, compares_places=True)


def check_numbers(trace: Trace, shader: Shader, handles: list[Handle]) -> Part:
    """Run LLVM's own pass on the handle calls, and compare its places with ours."""
    if trace.error and trace.error != OrderConflict.error:
        return _places_part("numbers", Verdict.NOT_CHECKED, trace.error)
    functions: dict[object, list[Handle]] = {}
    for handle in handles:
        functions.setdefault(shader.module.function_of(handle.id), []).append(handle)
    try:
        llvm_numbers = llvm_places(list(functions.values()))
    except Failed as failure:
        if OrderConflict.error not in failure.output:
            return _places_part("numbers", Verdict.NOT_CHECKED, f"LLVM 22 {failure}")
        verdict = Verdict.AGREES if trace.error else Verdict.DISAGREES
        return _places_part("numbers", verdict, f"LLVM's pass stops with “{OrderConflict.error}”")
    if trace.error:
        return _places_part("numbers", Verdict.DISAGREES, "LLVM's pass finishes, and ours stops")
    wrong: dict[str, None] = {}
    for handle in handles:
        group = shader.group_of[handle.id]
        ours, (set, binding) = trace.layouts.placements[group.id].place, llvm_numbers[handle.id]
        if (ours.set, ours.binding) != (set, binding):
            span = trace.program.statement_span(handle.id)
            line = span.line if span else trace.program.span(group.id).main_line
            where = f"{group.label} (line {line})"
            wrong[f"{where} is {ours} here and {set}:{binding} in LLVM"] = None
    if wrong:
        return _places_part("numbers", Verdict.DISAGREES, listed(wrong))
    return _places_part(
        "numbers",
        Verdict.AGREES,
        f"LLVM's own pass gives {counted(len(handles), 'call')} the same set and binding",
    )


def _check_variables(trace: Trace, code: Code) -> Part:
    """Have clang's backend compile our result, and compare the variables that it emits."""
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
        listing = compile_to_spirv_listing(clang, text, code.shader.triple.text)
    except Failed as failure:
        return Part("variables", Verdict.NOT_CHECKED, f"clang {clang.version} {failure}")
    compiler = f"clang {clang.version}"
    return Part("variables", *_compare_variables(trace, code, listing, compiler, "our result"))


def check_with_llc(trace: Trace, code: Code, llc: str) -> Part:
    """Have the user's own llc compile the module as it was read, and compare the places."""

    def part(verdict: Verdict, detail: str) -> Part:
        return Part("llc", verdict, detail, "llc", compares_places=True)

    if trace.program.is_approximate:
        return part(Verdict.NOT_CHECKED, "an outline has no code for a backend to compile")
    try:
        listing = run_llc(llc, code.shader.module.text, code.shader.triple.text)
    except Failed as failure:
        stops_alike = trace.error and trace.error in failure.output
        return part(Verdict.AGREES if stops_alike else Verdict.NOT_CHECKED, f"llc {failure}")
    if trace.error:
        return part(Verdict.DISAGREES, f"llc finishes, and our pass stops: {trace.error}")
    if trace.program.target == SPIRV:
        return part(*_compare_variables(trace, code, listing, "llc", "the module"))
    placed = [resource for resource in trace.resources.values() if resource.place]
    used = {resource.where for resource in placed if resource.used}
    unused = {resource.where for resource in placed} - used
    emitted = {str(register) for _, register in listed_registers(listing)}
    return part(*_compare(used, unused, emitted, "llc", "the module", "register range"))


def _compare_variables(
    trace: Trace, code: Code, listing: bytes, compiler: str, source: str
) -> tuple[Verdict, str]:
    used = {_spell_variable(merged[0]) for merged in variables(code.shader, trace.resources)}
    unused = {
        _spell_variable(resource) for resource in trace.resources.values() if not resource.used
    }
    emitted = set(map(_spell_variable, listed_variables(listing)))
    return _compare(used, unused, emitted, compiler, source, "variable")


def _compare(
    used: set[str], unused: set[str], emitted: set[str], compiler: str, source: str, noun: str
) -> tuple[Verdict, str]:
    """Compare what a backend emitted with our result.

    An unoptimized backend does not delete all dead code, so it may keep an unused resource.
    """
    kept = (emitted & unused) - used
    if used == emitted - kept:
        same = f"{compiler} compiles {source} to the same {counted(len(used), noun)}"
        return (
            Verdict.AGREES,
            f"{same}, and keeps the unused {listed(sorted(kept))}" if kept else same,
        )
    sides = {"here": used - emitted, f"in {compiler}": emitted - kept - used}
    differences = (
        f"only {side}: {listed(sorted(names))}" for side, names in sides.items() if names
    )
    return Verdict.DISAGREES, "; ".join(differences)


def _spell_variable(variable: Resource | ListedVariable) -> str:
    name = (variable.name or "") + array_suffix(variable.count)
    return f"{name} at {variable.set}:{variable.binding}"


def _with_released_counters(trace: Trace, code: Code) -> str:
    """Return the legalized text with each counter's binding before its set, for LLVM 22 and 23."""
    history = code.history
    texts = history.texts(trace.layouts.last_step)
    for handle in code.shader.active:
        position = history.positions[handle.id]
        if handle.is_counter and (call := parse_call(texts[position])):
            place = trace.layouts.placements[code.shader.group_of[handle.id].id].place
            operands = [call.arguments[0], i32(place.binding), i32(place.set)]
            texts[position] = spell_call(
                call, call.result, handle.ir_type.text, call.callee, operands, converges=True
            )
    return "".join(texts)
