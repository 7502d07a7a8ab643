"""A trace: one program and every step that its compiler takes with its resources."""

from collections.abc import Callable
from functools import cached_property

from .lowering.code import Code
from .model.layout import LayoutHistory
from .model.program import Program
from .model.resource import Resource
from .model.span import Span
from .model.step import Step
from .numbering.rules import Numbering


class Trace:
    """Public: `file`, `target`, `steps`, `error`, `layout()` and `text()`.

    Steps count from 1. Step N means "after N steps", so step 0 is the module as it was read.
    `compilers.trace_program` makes one.
    """

    def __init__(
        self,
        program: Program,
        numbering: Numbering,
        layouts: LayoutHistory,
        code: Code | None,
        steps: Callable[[], list[Step]],
        lift: Callable[[], Code] | None = None,
    ):
        self.program = program
        self.numbering = numbering
        self.layouts = layouts
        self.code = code
        """None for a program without IR."""
        self._steps = steps
        self._lift = lift

    @property
    def file(self) -> str:
        return self.program.file

    @property
    def target(self) -> str:
        """`spirv` or `directx`."""
        return self.program.target.name

    @cached_property
    def steps(self) -> list[Step]:
        return self._steps()

    @property
    def error(self) -> str | None:
        """Why the compiler could not finish, if it could not."""
        return next((step.error for step in self.layouts.failures.values()), None)

    def layout(self, step: int | None = None) -> list[Resource]:
        """The resources after a step, by default the last, in the order of their places."""
        return self.layouts.at(self.require_step(step))

    def text(self, step: int | None = None) -> str:
        """The IR after a step, by default the last."""
        step = self.require_step(step)
        return self.code.text(step) if self.code else "\n"

    # The rest serves the checks and the screen.

    def require_step(self, step: int | None) -> int:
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
        return self.code is not None or self._lift is not None

    @cached_property
    def graph(self) -> Code | None:
        """What the def-use graph and the heaps are drawn from: the IR, or a binary's code."""
        return self._lift() if self._lift else self.code

    def span_of(self, step: Step) -> Span:
        """The user's line that a step is last about."""
        statement = max(self.code.subjects(step), default=None) if self.code else None
        own = None if statement is None else self.program.statement_span(statement)
        return own or self.program.span(step.resources[-1])
