"""The flags of DXC that keep Direct3D's register classes apart on Vulkan."""

from collections.abc import Iterator, Sequence

from ..model.dxc_flags import Shift
from ..model.hlsl import Annotations, Variable
from ..model.options import Compiler
from ..model.target import SPIRV
from ..pipeline import Pipeline, StageResource
from .identity import role
from .members import by_slot

_LETTERS = "btsu"
_LEAST_STRIDE = 16


def separating_shifts(pipeline: Pipeline, members: Sequence[StageResource]) -> str:
    """How to use them, if these resources collide only since Vulkan has no register classes."""
    written = [_register(member) for member in members]
    letters = {own.letter for own in written if own}
    if None in written or len(letters) < len({member.resource.label for member in members}):
        return ""
    traces = [trace for _, trace in pipeline.stages(SPIRV)]
    if any(trace.program.options.dxc.register_map for trace in traces):
        return ""
    variables = [
        own for trace in traces if trace.program.hlsl for own in trace.program.hlsl.variables
    ]
    # Bindings that are pinned otherwise stay below the lowest shift.
    pinned = [
        n
        for own in variables
        for n in (own.annotations.vk_binding, own.annotations.counter_binding)
        if n is not None
    ]
    for flags in (trace.program.options.dxc for trace in traces):
        pinned += [place.binding for place in (*flags.heaps_at.values(), flags.globals_at) if place]
    longest = max(own.whole.length if own.whole else 1 for own in _variables(pipeline))
    highest = max(*pinned, 0, *(own.annotations.register or 0 for own in variables)) + longest
    stride = max(_LEAST_STRIDE, 1 << highest.bit_length())
    in_use = [
        letter for letter in _LETTERS if any(own.annotations.letter == letter for own in variables)
    ]
    partners = _partners_of_samplers(pipeline)
    keeps_pairs = "SAMPLED_IMAGE" in partners
    if keeps_pairs and len(partners) > 1:
        return ""
    runs = [letter for letter in in_use if letter != "s" or not keeps_pairs]
    amounts = {letter: stride * n for n, letter in enumerate(runs, bool(pinned))}
    shifts = [Shift(letter, amounts.get(letter, amounts.get("t", 0)), None) for letter in in_use]
    flags_text = " ".join(str(shift) for shift in shifts if shift.amount)
    program = members[0].trace.program
    if program.compiler != Compiler.DXC:
        advice = f"or, with DXC, pass -spirv {flags_text} (clang has no shifts)"
        is_guessed = program.is_source and not (program.options.compiler or program.options.triple)
        return (
            f"{advice}\nor, if it is for Direct3D alone, pass --compiler dxc"
            if is_guessed
            else advice
        )
    return f"or pass {flags_text}{' in place of your shifts' if program.options.dxc.shifts else ''}"


def _partners_of_samplers(pipeline: Pipeline) -> set[str]:
    """What the `t` registers are that share a binding with an `s` register.

    An image and its sampler must stay together, so `t` and `s` then take one shift.
    """
    partners = set()
    members = (member for stage, _ in pipeline.stages(SPIRV) for member in pipeline.live(stage))
    for slot in by_slot(members).values():
        letters = [(own.letter, member) for member in slot if (own := _register(member))]
        if any(letter == "s" for letter, _ in letters):
            partners |= {role(member) for letter, member in letters if letter == "t"}
    return partners


def _variables(pipeline: Pipeline) -> Iterator[Variable]:
    """As they are numbered, so with arrays flattened where they are."""
    for _, trace in pipeline.stages(SPIRV):
        yield from filter(None, (own.written for own in trace.program.declarations.values()))


def _register(member: StageResource) -> Annotations | None:
    """Its annotations, if its register is what places it on Vulkan."""
    program, resource = member.trace.program, member.resource
    written = program.declarations[resource.id].written
    if written is None or resource.is_counter or program.target != SPIRV or program.is_edited:
        return None
    own = written.annotations
    return own if own.register is not None and own.vk_binding is None else None
