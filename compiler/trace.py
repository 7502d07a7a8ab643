"""Holds one program with every step that its compiler takes with its resources."""

from collections.abc import Callable, Sequence
from functools import cached_property

from .dataflow.accesses import CHANGING, Action, accesses_to
from .dataflow.graph import Dataflow
from .dataflow.lookups import Lookup, lookups_in
from .dataflow.node import Node
from .dataflow.uniformity import Uniformity
from .lowering.code import Code
from .model.layout import LayoutHistory
from .model.program import Program
from .model.resource import Resource
from .model.span import Span
from .model.step import Step
from .numbering.rules import Numbering


class Trace:
    """A program and its steps, as `tracing.trace_program` records them.

    Steps count from 1. Step N means "after N steps", so step 0 is the module as it was read.
    The public API is `file`, `target`, `steps`, `error`, `layout()` and `text()`.
    """

    def __init__(
        self,
        program: Program,
        numbering: Numbering,
        layouts: LayoutHistory,
        code: Code | None,
        steps: Callable[[], list[Step]],
    ):
        self.program = program
        self.numbering = numbering
        self.layouts = layouts
        self.code = code
        """The IR at every step, or None for a program that has no IR."""
        self._steps = steps

    @property
    def file(self) -> str:
        return self.program.file

    @property
    def target(self) -> str:
        """Either `spirv` or `directx`."""
        return self.program.target.name

    @cached_property
    def steps(self) -> list[Step]:
        return self._steps()

    @property
    def error(self) -> str | None:
        """Why the compiler could not finish, if it could not."""
        return next((step.error for step in self.layouts.failures.values()), None)

    def layout(self, step: int | None = None) -> list[Resource]:
        """Return the resources after a step, by default the last, in the order of their places."""
        return self.layouts.at(self.require_step(step))

    def text(self, step: int | None = None) -> str:
        """Return the IR after a step, by default the last."""
        step = self.require_step(step)
        return self.code.text(step) if self.code else "\n"

    # The rest serves the checks and the screen.

    def is_rebound(self, resource: Resource) -> bool:
        """Return whether a what-if, and not the user's file, gave a resource its place."""
        if (ir := self.program.ir) is None or self.code is None:
            return self.program.declarations[resource.id].is_rebound
        calls = self.code.calls(resource.id) if ir.pinned_lines else ()
        return any(ir.line_as_read(call) in ir.pinned_lines for call in calls)

    def summary(self, resource: Resource, scope: str = "") -> str:
        """Return a sentence on how a resource got its place. `scope` names its stage."""
        if not self.is_rebound(resource):
            return self.numbering.summary(resource, scope)
        in_scope = f" in {scope}" if scope else ""
        return f"A what-if has put {resource.subject} at {resource.where}{in_scope}."

    def require_step(self, step: int | None) -> int:
        """Return the step, or the last for None. Raises `IndexError` if there is no such step."""
        if step is None:
            return self.layouts.last_step
        if step < 0 or (step > self.layouts.last_step and step > len(self.steps)):
            raise IndexError(f"there is no step {step}: the steps are 0 to {len(self.steps)}")
        return step

    @property
    def resources(self) -> dict[int, Resource]:
        """The resources after the last step, by id."""
        return self.layouts.final

    @property
    def has_graph(self) -> bool:
        return self.program.read_dataflow is not None

    @property
    def graph(self) -> Dataflow | None:
        """The graph that is shown. For a sample, that is the graph of its HLSL."""
        read_source = self.program.read_source_dataflow
        return read_source() if read_source else self.program.dataflow

    @cached_property
    def lookups(self) -> Sequence[Lookup]:
        """The lookups of the user's file."""
        return self._lookups_in(lambda: self.program.dataflow)

    @cached_property
    def shown_lookups(self) -> Sequence[Lookup]:
        """The lookups of the graph that is shown."""
        if self.program.read_source_dataflow:
            return self._lookups_in(lambda: self.graph)
        return self.lookups

    def lookup_of(self, handle: Node) -> Lookup | None:
        """Return the lookup whose handle is a node of the graph that is shown."""
        return self._shown_by_handle.get(handle)

    @cached_property
    def _shown_by_handle(self) -> dict[Node, Lookup]:
        return {lookup.handle: lookup for lookup in self.shown_lookups}

    def _lookups_in(self, read_graph: Callable[[], Dataflow | None]) -> Sequence[Lookup]:
        """Return the lookups in the program's heaps and arrays.

        The graph is built only if the program has an array or a heap.
        """
        has_arrays = any(
            declaration.length != 1 for declaration in self.program.declarations.values()
        )
        if not has_arrays or (graph := read_graph()) is None:
            return []
        return lookups_in(graph, Uniformity(graph, self.numbering.mark_rule))

    def writes(self, resource: int) -> bool:
        """Say whether the shader may change a resource. Without code, any writable one counts."""
        if not self.program.declarations[resource].type.writable:
            return False
        graph = self.program.dataflow
        return graph is None or any(
            action in CHANGING for _, action in accesses_to(graph, resource)
        )

    def counts_with(self, resource: int) -> bool:
        """Say whether the shader uses the counter of a DirectX buffer."""
        if (graph := self.program.dataflow) is None:
            return self.program.declarations[resource].has_counter
        return any(action == Action.COUNT for _, action in accesses_to(graph, resource))

    def span_of(self, step: Step) -> Span:
        """Return the place in the user's files of the last statement or resource of a step."""
        statement = max(self.code.subjects(step), default=None) if self.code else None
        span = None if statement is None else self.program.statement_span(statement)
        return span or self.program.span(step.resources[-1])
