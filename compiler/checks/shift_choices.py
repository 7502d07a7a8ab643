"""The changes of shift flags that might part a pipeline's registers, the smallest first."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from ..model.declaration import Origin
from ..model.dxc_flags import Shift
from ..model.program import Program
from ..model.target import SPIRV
from ..pipeline import Pipeline
from .shifting import Shifting, live_on_vulkan, shift_letter

_LEAST_STRIDE = 16


def additions(pipelines: Sequence[Pipeline], fitting: Mapping[str, int]) -> Iterator[Shifting]:
    """Those that leave the first pipeline's shifts as they are. `fitting` are its layout's."""
    given = {own.letter for own in _given(pipelines[0])}
    if pipelines[0].applications:
        amounts = {letter: n for letter, n in fitting.items() if letter not in given}
    else:
        amounts = _gaps(pipelines, given) if given else spread(pipelines)
    if shifts := _shifts(amounts):
        yield Shifting(shifts)


def replacement(pipeline: Pipeline, amounts: Mapping[str, int]) -> Shifting:
    """The shifts of the letters that it does not need are kept, for whatever else does."""
    given = _given(pipeline)
    kept = (own for own in given if own.letter not in amounts)
    return Shifting((*_shifts(amounts), *kept), given)


def spread(pipelines: Sequence[Pipeline]) -> dict[str, int]:
    """A run of bindings for each letter. What is placed otherwise stays below them all."""
    programs = _programs(pipelines)
    used = {v.annotations.letter for own in programs if own.hlsl for v in own.hlsl.variables}
    letters, stride = [letter for letter in "btsu" if letter in used], _stride(programs)
    return {letter: stride * n for n, letter in enumerate(letters, bool(_pinned(programs)))}


def _gaps(pipelines: Sequence[Pipeline], given: set[str]) -> dict[str, int]:
    """An empty run for each letter that has no shift, and that collides without one."""
    members = [own for pipeline in pipelines for own in live_on_vulkan(pipeline)]
    places = {
        letter: {
            (own.resource.set, own.resource.binding or 0)
            for own in members
            if shift_letter(own) == letter and (letter or own.resource.origin == Origin.EXPLICIT)
        }
        for letter in ("", *"btsu")
    }
    taken = places[""].union(*(places[letter] for letter in given))
    stride, amounts = _stride(_programs(pipelines)), {}
    for letter in (own for own in "btsu" if own not in given):
        if not taken.isdisjoint(places[letter]):
            runs = {0, *(binding // stride for _, binding in taken)}
            amounts[letter] = stride * next(n for n in count() if n not in runs)
        taken |= {(set, binding + amounts.get(letter, 0)) for set, binding in places[letter]}
    return amounts


def _given(pipeline: Pipeline) -> tuple[Shift, ...]:
    programs = _programs([pipeline])
    return tuple(dict.fromkeys(shift for own in programs for shift in own.options.dxc.shifts))


def _shifts(amounts: Mapping[str, int]) -> tuple[Shift, ...]:
    return tuple(Shift(letter, n, None) for letter, n in amounts.items() if n)


def _programs(pipelines: Sequence[Pipeline]) -> list[Program]:
    return [trace.program for own in pipelines for _, trace in own.stages(SPIRV)]


def _pinned(programs: Sequence[Program]) -> list[int]:
    """The bindings that attributes and flags ask for."""
    written = (v.annotations for own in programs if own.hlsl for v in own.hlsl.variables)
    numbers = [n for own in written for n in (own.vk_binding, own.counter_binding)]
    for flags in (program.options.dxc for program in programs):
        numbers += [own.binding for own in (*flags.heaps_at.values(), flags.globals_at) if own]
    return [n for n in numbers if n is not None]


def _stride(programs: Sequence[Program]) -> int:
    written = (v.annotations for own in programs if own.hlsl for v in own.hlsl.variables)
    declared = (own for program in programs for own in program.declarations.values())
    lengths = [own.written.whole.length for own in declared if own.written and own.written.whole]
    highest = max([0, *_pinned(programs), *(own.register or 0 for own in written)])
    return max(_LEAST_STRIDE, 1 << (highest + max(lengths, default=1)).bit_length())
