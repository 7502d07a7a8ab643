"""The flags of DXC that keep Direct3D's register classes apart on Vulkan."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from ..model.declaration import Origin
from ..model.target import SPIRV
from ..pipeline import Pipeline, StageResource
from ..prose import listed
from .identity import are_one, is_pair, role
from .members import by_slot, labels, register_of
from .offers import Offers
from .shift_choices import additions, replacement, spread
from .shifting import Shifting, live_on_vulkan
from .siblings import Siblings
from .ties import Ties


class Shifts:
    """One set of flags serves the whole pipeline, so every finding offers the same."""

    def __init__(self, pipeline: Pipeline, ties: Ties, offers: Offers, siblings: Siblings):
        self._pipeline = pipeline
        self._ties = ties
        self._siblings = siblings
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
        return live_on_vulkan(self._pipeline)

    @cached_property
    def _advice(self) -> str:
        shifting = self._choose() if self._apply else None
        if shifting is None:
            return ""
        program = self._programs[0]
        lines = [", and ".join([self._instruction(shifting), *self._left_to_do()])]
        if not self._pipeline.applications and (pair := self._parted_pair()):
            lines[0] += f"; if you bind {pair} as a combined image sampler, give s the shift of t"
        is_chosen = program.options.compiler or program.options.triple
        if (
            program.is_source
            and not program.options.hlsl_compiler.takes_vulkan_flags
            and not is_chosen
        ):
            lines.append("or, if it is for Direct3D alone, pass --compiler dxc")
        return "\n".join(lines)

    def _choose(self) -> Shifting | None:
        """The first that harms no pipeline with the same flags, or else the first."""
        choices = []
        for own in self._choices():
            if not self._siblings.harmed(self._pipeline, own):
                self._siblings.shiftings.setdefault(
                    self._siblings.project_file(self._pipeline), own
                )
                return own
            choices.append(own)
        return next(iter(choices), None)

    def _choices(self) -> Iterator[Shifting]:
        """What another pipeline was offered; more shifts, for all or for this; other shifts."""
        pipeline, offers = self._pipeline, self._offers
        offered = self._siblings.shiftings.get(self._siblings.project_file(pipeline))
        if offered and offered.suffices(pipeline, self._ties, offers):
            yield offered
        amounts = offers.shifts if pipeline.applications else spread([pipeline])
        others = [own.pipeline for own in self._siblings.sharing_flags(pipeline)]
        for served in ([pipeline, *others], [pipeline]):
            more = additions(served, amounts)
            yield from (own for own in more if own.suffices(pipeline, self._ties, offers))
        if any(amounts.values()):
            yield replacement(pipeline, amounts)

    def _instruction(self, shifting: Shifting) -> str:
        program, harmed = self._programs[0], self._siblings.harmed(self._pipeline, shifting)
        own_flags = "this pipeline's own 'flags' in bindscope.toml"
        why = f"(they do not suit {listed(harmed, 3)})"
        if not program.options.hlsl_compiler.takes_vulkan_flags:
            where = f" in {own_flags} {why}" if harmed else ""
            return f"or, with DXC, pass -spirv {shifting} (clang has no shifts){where}"
        if harmed and shifting.replaced:
            return f"or make {shifting} the only shifts of this pipeline, in its own 'flags' {why}"
        if harmed:
            return f"or add {shifting} to {own_flags} {why}"
        if shifting.replaced:
            return f"or pass {shifting} in place of your shifts"
        if any(own.options.dxc.shifts for own in self._programs):
            return f"or add {shifting} to your shifts"
        return f"or pass {shifting}"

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
                if (
                    sampler
                    and is_pair(image, sampler)
                    and self._ties.pairs.is_meant(image, sampler)
                ):
                    return listed(labels([image, sampler]))
        return ""


def _letters(members: Sequence[StageResource]) -> set[str]:
    return {own.letter for own in map(register_of, members) if own}
