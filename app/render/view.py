"""What the renderers are given: a trace at a step, and what is selected in it."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ...compiler.lowering.code import Code
from ...compiler.model.resource import Resource
from ...compiler.model.step import Step
from ...compiler.trace import Trace

_SEEDS = 6
_FIRST_HANDLES = 16
MARKS = {"error": "✗", "warning": "!", "note": "·"}
"""Each severity's glyph. The severity is also its role."""


class Selection(NamedTuple):
    resource: int | None = None
    statement: int | None = None
    path: Sequence[int] = ()
    """Statements to light up in the graph."""


class View(NamedTuple):
    trace: Trace
    step: int
    selection: Selection = Selection()
    following: bool = True
    """Whether the panes scroll to what the step did, rather than to the selection."""
    seeds: Sequence[int] = ()
    """Where the graph is cut from, besides the step's own statements."""
    depth: int = 2
    opened: frozenset[int] = frozenset()
    """The arithmetic that the graph does not fold."""
    before: bool = False
    """Show only what was there before the step."""
    exact: bool = False
    severities: Mapping[int, str] = {}
    """For each resource in an error or a warning, the graver."""
    search: str = ""

    @property
    def code(self) -> Code:
        """The IR; or for a binary, its code in that shape."""
        assert self.trace.graph, "the panes that show code are offered only where there is some"
        return self.trace.graph

    @property
    def subjects(self) -> Sequence[int]:
        """The statements that the step is about."""
        code, step = self.trace.code, self.current
        return code.subjects(step) if code and step else ()

    @property
    def current(self) -> Step | None:
        return self.trace.steps[self.step - 1] if self.step else None

    @property
    def previous(self) -> int:
        return max(self.step - 1, 0)

    @property
    def shown_step(self) -> int:
        """The step to draw where there is room for only one."""
        return self.previous if self.before else self.step

    @property
    def resource_in_focus(self) -> int | None:
        return self._in_focus(
            self.current.resources if self.current else (), self.selection.resource
        )

    @property
    def statement_in_focus(self) -> int | None:
        return self._in_focus(self.subjects, self.selection.statement)

    def _in_focus(self, of_step: Sequence[int], selected: int | None) -> int | None:
        return of_step[0] if of_step and (self.following or selected is None) else selected

    @property
    def graph_seeds(self) -> tuple[int, ...]:
        """What the graph is cut around: the step and the selection, or else the first handles."""
        code, step = self.code, self.current
        own = [id for id in self.subjects[: 2 * _SEEDS] if code.is_instruction(id)]
        if step and not own:
            own = [
                id for resource in step.resources[:_SEEDS] for id in code.calls(resource)[:_SEEDS]
            ]
        seeds = (*own, *self.seeds) if self.following else tuple(self.seeds or own)
        return seeds or tuple(islice(code.handles, _FIRST_HANDLES))

    def resource(self, id: int) -> Resource | None:
        return self.trace.layouts.resource(id, self.step)
