"""Keeps a program's IR at every step, and answers the screen's questions about that IR."""

from collections.abc import Collection, Sequence
from functools import cached_property

from ..ir.analysis.shader import Shader
from ..ir.edits import Edit, History
from ..ir.module import Module
from ..model.declaration import Origin
from ..model.step import Step


class Code:
    """A module as it was read, with the edits that each step makes to it."""

    def __init__(self, shader: Shader, edits: Sequence[Sequence[Edit]], unoptimized: str = ""):
        self.shader = shader
        self.unoptimized = unoptimized
        """The module's text before the first step optimized it, if there was such a step."""
        self._edits = edits

    @cached_property
    def history(self) -> History:
        return History(self.shader.module, self._edits)

    @cached_property
    def _history_before_optimizing(self) -> History:
        return History(Module(self.unoptimized, self.shader.module.file))

    def history_at(self, step: int) -> History:
        """Return the history that holds the module's statements at `step`.

        Before the step that optimizes it, a module has different statements, with a separate
        history.
        """
        return self._history_before_optimizing if step == 0 and self.unoptimized else self.history

    def text(self, step: int) -> str:
        return "".join(self.history_at(step).texts(step))

    def edits(self, step: int) -> Sequence[Edit]:
        return self._edits[step - 1] if 0 < step <= len(self._edits) else ()

    def subjects(self, step: Step) -> Sequence[int]:
        """Return the statements that a step is about."""
        return step.statements or [
            id for resource in step.resources for id in self.active_calls(resource)
        ]

    @property
    def handles(self) -> Collection[int]:
        """The calls that create a handle, in the order of the text."""
        return self.shader.handles

    def calls(self, resource: int) -> list[int]:
        """Return the calls that create a resource's handles."""
        group = self.shader.groups.get(resource)
        return [handle.id for handle in group.handles] if group else []

    def active_calls(self, resource: int) -> list[int]:
        """Return a resource's handle calls, without those that were dropped or are unreachable."""
        return [id for id in self.calls(resource) if id not in self.shader.skipped]

    def is_instruction(self, id: int) -> bool:
        return id in self.shader.flow.opcodes

    def is_heap_call(self, handle: int) -> bool:
        """Say whether a statement calls `handlefromheap`. Lowered DXIL has no such calls."""
        return handle in self.shader.handles and self.shader.handles[handle].origin == Origin.HEAP

    def describe_handle(self, id: int) -> str:
        """Return the name and the type of a handle's resource, which its call does not show."""
        handle = self.shader.handles.get(id)
        return f"{handle.name} {handle.type.hlsl}" if handle else ""

    @property
    def handle_types(self) -> set[str]:
        """The types of all the handles, as HLSL spells them."""
        return {handle.type.hlsl for handle in self.shader.handles.values()}

    def resource_of(self, id: int | None) -> int | None:
        """Return the resource that a statement creates a handle of."""
        group = None if id is None else self.shader.group_of.get(id)
        return group.id if group else None

    def build_indexes(self) -> None:
        """Do now what is otherwise done on first use, and is slow for a large module."""
        _ = self.history.positions, self.history.new_globals
        _ = self.shader.flow.users, self.shader.explicit_counters
