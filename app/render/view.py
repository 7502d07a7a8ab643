"""Defines what the renderers are given: a trace at a step, and what is selected in it."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from ...compiler.dataflow.graph import Dataflow
from ...compiler.dataflow.node import Node
from ...compiler.lowering.code import Code
from ...compiler.model.resource import Resource
from ...compiler.model.step import Step
from ...compiler.trace import Trace

_SEEDS = 6
_FIRST_HANDLES = 16
MARKS = {"error": "✗", "warning": "!", "note": "·"}
"""Each severity's glyph. The severity is also its role."""


class Selection(NamedTuple):
    """The one thing that the user has chosen. Every pane marks it, and every key acts on it."""

    resource: int | None = None
    statement: int | None = None
    """A statement of the IR, or a node of the graph. The two share their ids."""
    path: Sequence[int] = ()
    """The nodes to light up in the graph."""
    shown: int | None = None
    """A use or an origin of the selection, which the source pane shows in its place."""
    is_direct: bool = False
    """Whether `statement` was itself chosen, and does not merely stand for its resource."""
    call: int | None = None
    """For a lookup whose calls are unfolded, how many of them the user has walked down."""
    finding: int | None = None
    """The position of the chosen finding, or else of the gravest finding about the selection."""
    is_of_finding: bool = False
    """Whether the finding was itself chosen, so that `resource` is only its first party."""

    @property
    def is_empty(self) -> bool:
        return self.resource is None and self.statement is None and self.finding is None


class View(NamedTuple):
    """One stage's trace at a step, with the selection and the settings of the panes."""

    trace: Trace
    step: int
    selection: Selection = Selection()
    following: bool = True
    """Whether the panes scroll to what the step did, rather than to the selection."""
    seeds: Sequence[int] = ()
    """Where the graph is cut from, besides the step's own statements."""
    depth: int = 2
    """How far the graph reaches from its seeds."""
    opened: frozenset[int] = frozenset()
    """The nodes of arithmetic that the graph does not fold."""
    before: bool = False
    """Whether to show only what was there before the step."""
    exact: bool = False
    """Whether the listing and the graph show the IR as it is written, instead of shortened."""
    severities: Mapping[int, str] = {}
    """For each resource in an error or a warning, the gravest severity of its findings."""
    search: str = ""

    @property
    def code(self) -> Code:
        assert self.trace.code, "the panes that show IR are offered only where there is some"
        return self.trace.code

    @property
    def graph(self) -> Dataflow:
        """The graph to draw: that of the source, or in the exact view that of the IR."""
        ir = self.trace.program.ir
        graph = ir.dataflow if ir and self.exact else self.trace.graph
        assert graph, "the panes that show the graph are offered only where there is one"
        return graph

    @property
    def node_in_focus(self) -> Node | None:
        """The node of the source's graph that the step or the selection is about."""
        if (id := self.statement_in_focus) is None or (graph := self.trace.graph) is None:
            return None
        code = self.trace.code
        return graph.node(code.history.anchor(id) if code else id)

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
        """Choose the step's subject while the panes follow the step, or else the selection."""
        return of_step[0] if of_step and (self.following or self.selection.is_empty) else selected

    @property
    def graph_seeds(self) -> tuple[int, ...]:
        """The nodes to draw around: the step's and the selection's, or else the first handles."""
        graph, step = self.graph, self.current
        of_step = graph.nodes_for(self.subjects[: 2 * _SEEDS])
        if step and not of_step:
            handles = (graph.handles_of(resource)[:_SEEDS] for resource in step.resources[:_SEEDS])
            of_step = list(chain.from_iterable(handles))
        selected = graph.nodes_for(self.seeds)
        if self.seeds and not selected and self.selection.resource is not None:
            selected = list(graph.handles_of(self.selection.resource)[:_SEEDS])
        seeds = (*of_step, *selected) if self.following else selected or of_step
        return tuple(node.id for node in seeds or graph.handles[:_FIRST_HANDLES])

    def resource(self, id: int) -> Resource | None:
        return self.trace.layouts.resource(id, self.step)
