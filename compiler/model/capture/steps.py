"""The steps of a captured pipeline, each of which is one of the application's calls."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...prose import counted, listed, sentences
from ..step import Step, step_class
from ..vulkan import STAGE_NAMES
from .compatibility import Conflict, SetFault, disturbing_conflict, repeated_faults, set_faults
from .history import CallHistory, SetUsers
from .values import (
    BoundSet,
    BoundSets,
    CapturedPipeline,
    Draw,
    PipelineLayout,
    RecordedCall,
    SetBind,
    SetLayout,
    bound_at,
)
from .wording import (
    binding_words,
    content_label,
    disturbance_reason,
    fault_reason,
    fault_summary,
    needed_sets,
    range_text,
    repeats,
)

_CLEAN_DRAWS = 3
_FAULTY_DRAWS = 50


@step_class
class CallStep(Step):
    """A recorded call, with the sets that are bound before it and after it."""

    call: RecordedCall
    before: BoundSets
    after: BoundSets

    @property
    def evidence(self) -> dict[str, Any]:
        def labels(sets: BoundSets) -> list[str | None]:
            return [
                content_label(bound) if bound and not bound.disturbance else None for bound in sets
            ]

        return {
            "call": self.call.number,
            "function": self.call.name,
            "before": labels(self.before),
            "after": labels(self.after),
        }

    @property
    def subject(self) -> object:
        """The draw or the pipeline that findings about this step are about, if any."""
        return None

    @property
    def _call_phrase(self) -> str:
        return f"Call {self.call.number}, {self.call.name},"


@step_class
class SetLayoutCreated(CallStep):
    rule, phase = "set-layout", "Create"
    layout: SetLayout

    @property
    def title(self) -> str:
        return f"create {self.layout.label}"

    @property
    def reason(self) -> str:
        layout = self.layout
        bindings = (
            f"{binding.binding} is {' '.join(binding_words(binding))}"
            for binding in layout.bindings
        )
        return sentences(
            f"{self._call_phrase} describes a set with {counted(len(layout.bindings), 'binding')}"
            + (f": {listed(bindings, 3)}." if layout.bindings else "."),
            layout.flags and f"Its flags are {listed(layout.flags)}.",
            "A set layout has no set number until a pipeline layout lists it.",
        )


@step_class
class PipelineLayoutCreated(CallStep):
    rule, phase = "pipeline-layout", "Create"
    layout: PipelineLayout
    is_the_pipelines: bool
    """False for a layout that only a bind uses."""

    @property
    def title(self) -> str:
        return f"create {self.layout.label}"

    @property
    def reason(self) -> str:
        layout = self.layout
        sets = [f"{part.label} is set {number}" for number, part in enumerate(layout.sets) if part]
        return sentences(
            f"{self._call_phrase} numbers the set layouts by their order: {listed(sets)}."
            if sets
            else f"{self._call_phrase} lists no set layouts.",
            layout.push_ranges
            and f"The push constants are {listed(map(range_text, layout.push_ranges))}.",
            not self.is_the_pipelines and "This is not the pipeline's layout, but a bind uses it.",
        )


@step_class
class PipelineCreated(CallStep):
    rule, phase = "pipeline", "Create"
    pipeline: CapturedPipeline
    layout: PipelineLayout
    users: SetUsers

    @property
    def subject(self) -> object:
        return self.pipeline

    @property
    def title(self) -> str:
        if self.pipeline.is_guess:
            return "create a pipeline (a guess)"
        return f"{'create' if self.pipeline.handle else 'join'} {self.pipeline.label}"

    @property
    def reason(self) -> str:
        pipeline = self.pipeline
        stages = listed(
            f"{stage.module.label} for {STAGE_NAMES[stage.shader_type]}"
            for stage in pipeline.stages
        )
        layout = self.layout.label
        parts = [library.label for library in pipeline.libraries]
        constants = {id for stage in pipeline.stages for id in stage.specialization}
        return sentences(
            f"The capture ends before any call takes {stages}. A call that crashes is not recorded,"
            f" so bindscope guesses that the next call used {layout}."
            if pipeline.is_guess
            else f"{self._call_phrase} puts {stages} together with {layout}.",
            parts and f"Its parts are {listed(parts)}.",
            constants and f"It sets {counted(len(constants), 'specialization constant')}.",
            pipeline.has_failed and "The call failed.",
            f"The shaders use {needed_sets(self.users)}, and the layout must have each of those."
            if self.users
            else "The shaders use no descriptor set.",
            pipeline.copies
            and f"The application creates an equal pipeline {counted(len(pipeline.copies), 'time')}"
            " more.",
            not (pipeline.draws or pipeline.is_guess) and "The capture has no draw that uses it.",
        )


@step_class
class PipelineBound(CallStep):
    rule, phase = "bind-pipeline", "Bind"
    pipeline: CapturedPipeline
    layout: PipelineLayout

    @property
    def title(self) -> str:
        return f"bind {self.pipeline.label}"

    @property
    def reason(self) -> str:
        return sentences(
            f"{self._call_phrase} chooses the shaders for what follows. It binds no set and"
            " disturbs none.",
            f"The next draw or dispatch will judge the sets by {self.layout.label}.",
        )


@step_class
class SetsBound(CallStep):
    rule, phase = "bind-sets", "Bind"
    bind: SetBind | None
    """None for vkCmdExecuteCommands."""

    @property
    def disturbed(self) -> dict[int, BoundSet]:
        """The sets that this very call disturbs, by number."""
        return {
            number: bound
            for number, bound in enumerate(self.after)
            if bound and bound.disturbance and bound.disturbance.call.number == self.call.number
        }

    def conflict(self, number: int) -> Conflict | None:
        """Return how the layout of a disturbed set's bind conflicts with this call's layout."""
        return disturbing_conflict(self.disturbed[number], number, self.bind) if self.bind else None

    def disturbance_reason(self, number: int) -> str:
        return disturbance_reason(self.disturbed[number], number, self.conflict(number))

    @property
    def _numbers(self) -> str:
        assert self.bind
        first, last = self.bind.first, self.bind.numbers[-1]
        return f"set {first}" if first == last else f"sets {first}-{last}"

    @property
    def title(self) -> str:
        verb = "push" if "Push" in self.call.name else "bind"
        action = f"{verb} {self._numbers}" if self.bind else "run secondary buffers"
        lost = listed(map(str, self.disturbed))
        noun = "set" if len(self.disturbed) == 1 else "sets"
        return f"{action}, which disturbs {noun} {lost}" if lost else action

    @property
    def reason(self) -> str:
        reasons = [self.disturbance_reason(number) for number in self.disturbed]
        if (bind := self.bind) is None:
            return sentences(f"{self._call_phrase} runs secondary command buffers.", *reasons[:2])
        kept = [
            str(number)
            for number, bound in enumerate(self.after)
            if bound and not bound.disturbance and bound is bound_at(self.before, number)
        ]
        return sentences(
            f"{self._call_phrase} binds {bind.contents} as {self._numbers}, with"
            f" {bind.layout.label}.",
            *reasons[:2],
            kept
            and f"{'Set' if len(kept) == 1 else 'Sets'} {listed(kept)} can stay bound, because"
            " the layouts of the binds are compatible.",
        )


@step_class
class Drawn(CallStep):
    rule, phase = "draw", "Run"
    draw: Draw
    layout: PipelineLayout
    users: SetUsers
    faults: Sequence[SetFault]

    @property
    def subject(self) -> object:
        return self.draw

    @property
    def title(self) -> str:
        if not self.draw.count:
            return f"{self.draw.noun} (a guess)"
        times = f" ×{self.draw.count:,}" if self.draw.count > 1 else ""
        return f"{self.draw.noun}{times}"

    @property
    def reason(self) -> str:
        draw, layout = self.draw, self.layout
        verdicts = [
            f"But {fault_summary(fault, draw, self.users[fault.number])}."
            f" {fault_reason(layout, fault, draw)}"
            for fault in self.faults[:1]
        ]
        return sentences(
            f"{self._call_phrase} runs the pipeline."
            if draw.count
            else f"The capture ends here. If a {draw.noun} came next, it crashed unrecorded.",
            *verdicts,
            len(self.faults) > 1 and f"It has {counted(len(self.faults) - 1, 'more fault')}.",
            not self.faults
            and self.users
            and f"Each set of {layout.label} that the shaders use is bound, has an identically"
            " defined set layout, and was bound with a compatible pipeline layout.",
            draw.count > 1 and f"In all, {repeats(draw.count, draw)} have such sets bound.",
        )


@step_class
class FaultyDraw(Drawn):
    error = "the bound sets do not suit the pipeline"


def call_steps(history: CallHistory) -> list[CallStep]:
    """Return the calls that create the pipeline, and then those that lead to each chosen draw."""
    draws = _examples(history)
    steps = list(_creation(history, draws))
    shown: set[RecordedCall] = set()
    for draw in draws:  # A draw goes on from the one before it, if the two share their binds.
        binding = list(_binding(history, draw))
        steps += [step for step in binding if step.call not in shown]
        shown = {step.call for step in binding}
    return steps


def _examples(history: CallHistory) -> list[Draw]:
    """Return the first draw that has each fault, and a few draws that have none."""
    pipeline, layout = history.pipeline, history.layout
    faulty = [repeated.draw for repeated in repeated_faults(pipeline, history.users)]
    clean = [
        draw
        for draw in pipeline.draws.values()
        if draw.count and not set_faults(layout, history.users, draw)
    ]
    chosen = {*faulty[:_FAULTY_DRAWS], *clean[:_CLEAN_DRAWS]}
    return sorted(chosen, key=lambda draw: draw.call.number)


def _creation(history: CallHistory, draws: Sequence[Draw]) -> Iterator[CallStep]:
    """Yield the calls that create the pipeline, and every layout that its draws involve."""
    pipeline = history.pipeline
    binds = [change.bind for draw in draws for change in draw.changes if change.bind]
    layouts = dict.fromkeys([history.layout, *(bind.layout for bind in binds)])
    set_layouts = dict.fromkeys(part for layout in layouts for part in layout.sets)
    set_layouts |= {content.layout: None for bind in binds for content in bind.sets if content}
    steps: list[CallStep] = [
        *(SetLayoutCreated(part.call, (), (), part) for part in set_layouts if part),
        *(
            PipelineLayoutCreated(layout.call, (), (), layout, layout is history.layout)
            for layout in layouts
        ),
        PipelineCreated(pipeline.call, (), (), pipeline, history.layout, history.users),
    ]
    yield from sorted(steps, key=lambda step: step.call.number)


def _binding(history: CallHistory, draw: Draw) -> Iterator[CallStep]:
    """Yield the binds that lead to a draw, and then the draw."""
    steps: list[CallStep] = [
        SetsBound(change.call, change.before, change.after, change.bind) for change in draw.changes
    ]
    unchanged = draw.sets_at_pipeline_bind
    bound = PipelineBound(
        draw.pipeline_bind, unchanged, unchanged, history.pipeline, history.layout
    )
    yield from sorted([*steps, bound], key=lambda step: step.call.number)
    faults = set_faults(history.layout, history.users, draw)
    step_type = FaultyDraw if faults and draw.count else Drawn
    yield step_type(draw.call, draw.sets, draw.sets, draw, history.layout, history.users, faults)
