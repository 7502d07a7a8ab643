"""The flags of DXC that keep Direct3D's register classes apart on Vulkan."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from ..model.declaration import Origin
from ..model.dxc_flags import Shift
from ..model.options import Compiler
from ..model.target import SPIRV
from ..pipeline import Pipeline, StageResource
from ..prose import listed
from .identity import are_one, is_pair, role
from .members import by_slot, labels, register_of
from .offers import Offers
from .pairs import Pairs

_LEAST_STRIDE = 16


class Shifts:
    """One set of flags serves the whole pipeline, so every finding offers the same."""

    def __init__(self, pipeline: Pipeline, pairs: Pairs, offers: Offers):
        self._pipeline = pipeline
        self._pairs = pairs
        self._offers = offers
        self._programs = [trace.program for _, trace in pipeline.stages(SPIRV)]

    def advice(self, members: Sequence[StageResource]) -> str:
        """How to use them, if registers of several letters are among those that collide."""
        return self._advice if len(_letters(members)) > 1 else ""

    def obstacle(self, members: Sequence[StageResource]) -> str:
        """Why there is no such advice, where a reader would look for it."""
        letters = _letters(members)
        if not letters or not self._apply or self.advice(members):
            return ""
        if len(letters) > 1:
            return "No shift flags put every register where the layout has a place for it."
        if unmoved := labels(own for own in members if not register_of(own)):
            return f"Shift flags move only registers, and none places {listed(unmoved)}."
        return f"Shift flags cannot part them, since each has a {letters.pop()} register."

    @cached_property
    def _apply(self) -> bool:
        return all(
            own.hlsl and not own.is_edited and not own.options.dxc.register_map
            for own in self._programs
        )

    @cached_property
    def _live(self) -> list[StageResource]:
        stages = self._pipeline.stages(SPIRV)
        return [member for stage, _ in stages for member in self._pipeline.live(stage)]

    @cached_property
    def _advice(self) -> str:
        if not self._apply:
            return ""
        amounts = self._offers.shifts if self._pipeline.applications else self._spread()
        flags = " ".join(str(Shift(letter, n, None)) for letter, n in amounts.items() if n)
        if not flags:
            return ""
        program = self._programs[0]
        if program.compiler != Compiler.DXC:
            advice = f"or, with DXC, pass -spirv {flags} (clang has no shifts)"
        elif program.options.dxc.shifts:
            advice = f"or pass {flags} in place of your shifts"
        else:
            advice = f"or pass {flags}"
        lines = [", and ".join([advice, *self._left_to_do()])]
        if not self._pipeline.applications and (pair := self._parted_pair()):
            lines[0] += f"; if you bind {pair} as a combined image sampler, give s the shift of t"
        is_chosen = program.options.compiler or program.options.triple
        if program.is_source and program.compiler != Compiler.DXC and not is_chosen:
            lines.append("or, if it is for Direct3D alone, pass --compiler dxc")
        return "\n".join(lines)

    def _spread(self) -> dict[str, int]:
        """A run of bindings for each letter. What is placed otherwise stays below them all."""
        written = [
            own.annotations
            for program in self._programs
            for own in (program.hlsl.variables if program.hlsl else ())
        ]
        others = [n for own in written for n in (own.vk_binding, own.counter_binding)]
        for flags in (program.options.dxc for program in self._programs):
            others += [own.binding for own in (*flags.heaps_at.values(), flags.globals_at) if own]
        pinned = [n for n in others if n is not None]
        declared = (own for program in self._programs for own in program.declarations.values())
        lengths = [
            own.written.whole.length for own in declared if own.written and own.written.whole
        ]
        highest = max(*pinned, 0, *(own.register or 0 for own in written)) + max(lengths, default=1)
        stride = max(_LEAST_STRIDE, 1 << highest.bit_length())
        letters = [letter for letter in "btsu" if any(own.letter == letter for own in written)]
        return {letter: stride * n for n, letter in enumerate(letters, bool(pinned))}

    def _left_to_do(self) -> Iterator[str]:
        """What would still collide: those on one register, and what each stage numbers alone."""
        registers: dict[str, list[StageResource]] = defaultdict(list)
        for member in self._live:
            if written := register_of(member):
                registers[written.register_name].append(member)
        shared = [
            f"{name} ({listed(labels(members))})"
            for name, members in registers.items()
            if any(self._clash(members[0], other) for other in members[1:])
        ]
        if shared:
            yield f"leave only one resource on {listed(shared, 3)}"
        loose = labels(own for own in self._live if own.resource.origin != Origin.EXPLICIT)
        if loose and len(self._programs) > 1:
            yield f"pin {listed(loose, 3)}, which no register places"

    def _clash(self, a: StageResource, b: StageResource) -> bool:
        if a.stage == b.stage:
            return role(a) != role(b) or any(m.trace.program.writes(m.resource.id) for m in (a, b))
        return self._pipeline.share_layout(a.stage, b.stage) and not are_one(a, b)

    def _parted_pair(self) -> str:
        """DXC itself keeps together those that are marked `vk::combinedImageSampler`."""
        unmarked = (own for own in self._live if (at := register_of(own)) and not at.combined)
        for slot in by_slot(unmarked).values():
            sampler = next((own for own in slot if role(own) == "SAMPLER"), None)
            for image in slot:
                if sampler and is_pair(image, sampler) and self._pairs.is_meant(image, sampler):
                    return listed(labels([image, sampler]))
        return ""


def _letters(members: Sequence[StageResource]) -> set[str]:
    return {own.letter for own in map(register_of, members) if own}
