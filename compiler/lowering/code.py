"""A program's IR at every step, and what the screen may ask of it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, wraps
from typing import Any, TypeVar

from ..ir.analysis.flow import Access
from ..ir.analysis.shader import Shader
from ..ir.calls import integer
from ..ir.edits import Edit, History
from ..ir.module import Module
from ..model.declaration import Origin
from ..model.step import Step

T = TypeVar("T")


class Code:
    def __init__(self, shader: Shader, edits: Sequence[Sequence[Edit]], unoptimized: str = ""):
        self.shader = shader
        self.unoptimized = unoptimized
        """The text before a first step optimized it, if one did."""
        self._edits = edits
        self.answers: defaultdict[object, dict[int, Any]] = defaultdict(dict)
        """Of the `remembered` functions."""

    @cached_property
    def history(self) -> History:
        return History(self.shader.module, self._edits)

    @cached_property
    def _history_before_optimizing(self) -> History:
        return History(Module(self.unoptimized, self.shader.module.file))

    def history_at(self, step: int) -> History:
        """Before the step that optimizes it, a module has other statements altogether."""
        return self._history_before_optimizing if step == 0 and self.unoptimized else self.history

    def text(self, step: int) -> str:
        return "".join(self.history_at(step).texts(step))

    def edits(self, step: int) -> Sequence[Edit]:
        return self._edits[step - 1] if 0 < step <= len(self._edits) else ()

    def subjects(self, step: Step) -> Sequence[int]:
        """The statements that a step is about."""
        return step.statements or [id for own in step.resources for id in self.active_calls(own)]

    @property
    def handles(self) -> Collection[int]:
        """The calls that create a handle, in the order of the text."""
        return self.shader.handles

    def calls(self, resource: int) -> list[int]:
        """The calls that create a resource's handles."""
        group = self.shader.groups.get(resource)
        return [handle.id for handle in group.handles] if group else []

    def active_calls(self, resource: int) -> list[int]:
        return [id for id in self.calls(resource) if id not in self.shader.skipped]

    def is_instruction(self, id: int) -> bool:
        return id in self.shader.flow.opcodes

    def index(self, handle: int) -> int | str:
        """Which descriptor of its array or heap a call takes: a constant, or a value's name."""
        value = self.shader.indexed_by(self.shader.handles[handle]).value("index")
        constant = integer(value)
        return value if constant is None else constant

    def is_heap_call(self, handle: int) -> bool:
        return self.shader.handles[handle].origin == Origin.HEAP

    def describe_handle(self, id: int) -> str:
        """Its resource's name and type, which the statement itself does not spell out."""
        handle = self.shader.handles.get(id)
        return f"{handle.name} {handle.type.hlsl}" if handle else ""

    @property
    def handle_types(self) -> set[str]:
        """As HLSL spells them."""
        return {handle.type.hlsl for handle in self.shader.handles.values()}

    def value_named(self, name: str, user: int) -> int | None:
        """What a name in a statement stood for before any step."""
        return self.shader.module.resolve(name, self.history.anchor(user))

    def resource_of(self, id: int | None) -> int | None:
        """The resource that a statement creates a handle of."""
        group = None if id is None else self.shader.group_of.get(id)
        return group.id if group else None

    def resource_near(self, id: int) -> int | None:
        """The resource whose handle a statement makes, or uses, or points into."""
        shader, flow = self.shader, self.shader.flow
        value = id if id < 0 else self.history.anchor(id)
        operands = flow.operands.get(value, [])
        behind = [v for own in operands if flow.gives_pointer(own) for v in flow.operands[own]]
        handles = (v for v in (value, *operands, *behind) if v in shader.handles)
        return next((shader.group_of[handle].id for handle in handles), None)

    def lifeline(self, resource: int) -> list[int]:
        """The shortest chain of statements from a handle of the resource to a side effect."""
        handle = next((id for id in self.calls(resource) if id in self.shader.live), None)
        return [] if handle is None else self.shader.live.lifeline(handle)

    def accesses(self, resource: int) -> list[Access]:
        return [access for id in self.calls(resource) for access in self.shader.flow.accesses(id)]

    def build_indexes(self) -> None:
        """Do now what is otherwise done on first use, and is slow for a large module."""
        _ = self.history.positions, self.history.new_globals
        _ = self.shader.flow.users, self.shader.explicit_counters, self.shader.live.paths


def remembered(ask: Callable[[Code, int], T]) -> Callable[[Code, int], T]:
    """A question about a statement, whose answers are kept for as long as the code is."""

    @wraps(ask)
    def answer(code: Code, id: int) -> T:
        answers: dict[int, T] = code.answers[ask]
        if id not in answers:
            answers[id] = ask(code, id)
        return answers[id]

    return answer
