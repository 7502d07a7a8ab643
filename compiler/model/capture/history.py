"""A captured pipeline, with what its shaders need and the calls that made and ran it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ...prose import listed, sentences
from ..vulkan import STAGE_NAMES
from .values import CapturedPipeline, Draw, PipelineLayout
from .wording import needed_sets, repeats

if TYPE_CHECKING:
    from .steps import CallStep

SetUsers = Mapping[int, Sequence[str]]
"""For each set that a pipeline's shaders use, the labels of the resources in it."""


@dataclass(frozen=True, eq=False)
class CallHistory:
    """The calls that lead to a captured pipeline, and to some of its draws."""

    file: str
    name: str
    """The name under which the pipeline is listed."""
    pipeline: CapturedPipeline
    layout: PipelineLayout
    users: SetUsers

    @cached_property
    def steps(self) -> list["CallStep"]:
        from .steps import call_steps  # A check that finds nothing never needs the steps.

        return call_steps(self)

    @property
    def summary(self) -> str:
        """Say in a few sentences what the pipeline is made of, and how often it ran."""
        pipeline, draws = self.pipeline, self.pipeline.draws.values()
        stages = listed(dict.fromkeys(STAGE_NAMES[stage.shader_type] for stage in pipeline.stages))
        total = sum(draw.count for draw in draws)
        return sentences(
            f"A guess at a pipeline for {stages}, with {self.layout.label}."
            if pipeline.is_guess
            else f"Call {pipeline.call.number} makes this pipeline for {stages}, with"
            f" {self.layout.label}.",
            self.users and f"It uses {needed_sets(self.users)}.",
            f"The capture has {repeats(total, next(iter(draws)))} with it."
            if total
            else "It never runs in this capture.",
        )

    def step_of(self, subject: Draw | CapturedPipeline) -> int | None:
        """Return the number of the step that makes a draw, or that creates the pipeline."""
        numbers = (number for number, step in enumerate(self.steps, 1) if step.subject is subject)
        return next(numbers, None)

    def step_of_layout(self, set: int | None = None) -> int | None:
        """Return the step that creates the layout of a set, or else the pipeline's layout."""
        set_layout = None if set is None else self.layout.set_layout(set)
        call = (set_layout or self.layout).call
        numbers = (number for number, step in enumerate(self.steps, 1) if step.call == call)
        return next(numbers, None)

    def step_of_cause(self, draw: Draw, cause: int | None) -> int | None:
        """Return the step of the call numbered `cause` on the way to a draw, or else the draw's."""
        at_draw = self.step_of(draw)
        earlier = enumerate(self.steps[: at_draw or 0], 1)
        return max(
            (number for number, step in earlier if step.call.number == cause), default=at_draw
        )
