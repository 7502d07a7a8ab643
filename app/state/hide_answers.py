"""Removes the answers to open questions from a workspace, so that no pane can show them."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...compiler.model.layout import LayoutHistory
from ...compiler.model.step import Decision, Step
from ...compiler.trace import Trace
from .workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class HiddenStep(Step):
    """A placeholder for a later step. It keeps the step's topic and drops the step's decision."""

    rule = "concealed"
    phase: str  # type: ignore[misc]
    topic: str

    @property
    def title(self) -> str:
        return self.topic

    @property
    def reason(self) -> str:
        return "That is for you to predict."


def hide_answers(workspace: Workspace, horizons: Mapping[int, int]) -> Workspace:
    """Return a workspace in which each stage's steps after its horizon decide nothing.

    Findings and comparisons are dropped too, because they would reveal the final layout.
    """
    if not horizons:
        return workspace
    traces = [
        _hidden_after(trace, horizons[stage]) if stage in horizons else trace
        for stage, trace in enumerate(workspace.traces)
    ]
    return Workspace(
        workspace.pipeline.changed(traces, {}), (), [{} for _ in traces], workspace.edits
    )


def _hidden_after(trace: Trace, horizon: int) -> Trace:
    steps = [*trace.steps[:horizon], *map(_hidden, trace.steps[horizon:])]
    layouts = LayoutHistory(trace.program, steps)
    layouts.decided_at = trace.layouts.decided_at
    return Trace(trace.program, trace.numbering, layouts, trace.code, lambda: steps)


def _hidden(step: Step) -> Step:
    if isinstance(step, Decision):
        return HiddenStep(phase=step.phase, topic=step.question)
    return HiddenStep(phase=step.phase, topic="?" if step.error else step.title)
