"""A change of DXC's shift flags, and what it would do to a pipeline."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from ..model.declaration import Origin
from ..model.dxc_flags import Shift
from ..model.place import Place
from ..model.target import SPIRV
from ..pipeline import Pipeline, StageResource
from .identity import are_one, is_pair, role
from .members import register_of
from .offers import Offers
from .ties import MOST_TIES, Ties


class Shifting(NamedTuple):
    shifts: tuple[Shift, ...]
    replaced: tuple[Shift, ...] = ()
    """Those that are given now, if they are to go. Otherwise `shifts` are added to them."""

    def __str__(self) -> str:
        return " ".join(map(str, self.shifts))

    def place_of(self, member: StageResource) -> Place:
        """Of a live resource. One that no register places is taken to stay."""
        resource, written = member.resource, register_of(member)
        assert resource.place, "it is live"
        if written is None:
            return resource.place
        set, letter = resource.place.set, shift_letter(member)
        shift = next(
            (s for s in self.shifts if s.letter == letter and s.space in (None, set)), None
        )
        if shift is None and not self.replaced:
            return resource.place
        return resource.at(set, (written.register or 0) + (shift.amount if shift else 0))

    def suffices(self, pipeline: Pipeline, ties: Ties, offers: Offers) -> bool:
        """Whether it keeps the letters apart, and fits every register into the layout."""
        registers = filter(register_of, live_on_vulkan(pipeline))
        return (
            self._can_be_given(pipeline)
            and all(offers.holds(own, self.place_of(own)) for own in registers)
            and all(
                shift_letter(a) == shift_letter(b)
                or are_one(a, b)
                or (is_pair(a, b) and ties.pairs.is_meant(a, b))
                for a, b in self._meetings(pipeline)
            )
        )

    def harms(self, pipeline: Pipeline, ties: Ties, offers: Offers) -> bool:
        """Whether it may give a pipeline a fault that it does not have."""
        if not self._can_be_given(pipeline):
            return True
        moved = [m for m in live_on_vulkan(pipeline) if self.place_of(m) != m.resource.place]
        return (
            any(self._leaves_its_layout(own, offers) or self._parts(own, ties) for own in moved)
            or any(self._is_new(a, b) for a, b in self._meetings(pipeline))
            or self._moves_implicit(pipeline, moved)
        )

    def _can_be_given(self, pipeline: Pipeline) -> bool:
        """dxc takes no second shift of a letter, and none beside `-fvk-bind-register`."""
        letters = {own.letter for own in self.shifts}
        programs = (trace.program for _, trace in pipeline.stages(SPIRV))
        for flags in (own.options.dxc for own in programs if own.is_source):
            kept = set(flags.shifts).difference(self.replaced)
            if flags.register_map or any(own.letter in letters for own in kept):
                return False
            if not set(flags.shifts).issuperset(self.replaced):
                return False
        return True

    def _meetings(self, pipeline: Pipeline) -> Iterator[tuple[StageResource, StageResource]]:
        """Each two that would be on one binding of one layout."""
        slots: dict[Place, list[StageResource]] = defaultdict(list)
        for member in live_on_vulkan(pipeline):
            if member.resource.origin == Origin.EXPLICIT:
                slots[self.place_of(member).start].append(member)
        for members in slots.values():
            pairs = combinations(members[:MOST_TIES], 2)
            yield from ((a, b) for a, b in pairs if pipeline.share_layout(a.stage, b.stage))

    def _is_new(self, a: StageResource, b: StageResource) -> bool:
        return a.resource.binding != b.resource.binding and not are_one(a, b)

    def _leaves_its_layout(self, member: StageResource, offers: Offers) -> bool:
        was_held = offers.holds(member, member.resource.place)
        return was_held and not offers.holds(member, self.place_of(member))

    def _parts(self, member: StageResource, ties: Ties) -> bool:
        """Whether another stage has the same resource on its binding, and would not follow."""
        return any(
            self.place_of(own).start != self.place_of(member).start
            for own in ties.neighbours(member)
            if own.stage != member.stage and own.resource.used and are_one(own, member)
        )

    def _moves_implicit(self, pipeline: Pipeline, moved: list[StageResource]) -> bool:
        """What the compiler places may slide, away from a layout or from another stage."""
        if len(pipeline.traces) == 1 and not pipeline.applications:
            return False
        return any(
            own.trace.program.options.dxc.shifts_implicit
            or any(
                place.set == own.resource.set and place.binding <= (own.resource.binding or 0)
                for other in moved
                if other.stage == own.stage
                for place in filter(None, (other.resource.place, self.place_of(other)))
            )
            for own in live_on_vulkan(pipeline)
            if own.resource.origin != Origin.EXPLICIT
        )


def live_on_vulkan(pipeline: Pipeline) -> list[StageResource]:
    return [member for stage, _ in pipeline.stages(SPIRV) for member in pipeline.live(stage)]


def shift_letter(member: StageResource) -> str:
    """Whose shift moves it, if any does. A combined sampler goes with its image."""
    written = register_of(member)
    if written is None:
        return ""
    return "t" if written.combined and role(member) == "SAMPLER" else written.letter
