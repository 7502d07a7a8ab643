"""A binary as a `Shader`, from which the def-use graph and the heaps are drawn as they are for IR.

The statements come from listing.py. Resources and accesses are those that the reader found.
"""

from functools import cached_property

from ...ir.analysis.flow import Access, AccessKind, Flow
from ...ir.analysis.intrinsics import Handle
from ...ir.analysis.shader import EntryPoint, Group, Shader
from ...ir.module import Module
from ...model.declaration import Declaration
from ...model.heap import Heap
from ...model.options import Options
from ...model.use import Effect
from .listing import Listing
from .program import SpirvProgram

_KINDS = {Effect.WRITE: AccessKind.WRITE, Effect.UNKNOWN: AccessKind.UNKNOWN}


class _Resource(Group):
    __slots__ = ("_declaration",)

    def __init__(self, first: Handle, declaration: Declaration):
        super().__init__(first, None)
        self.id, self._declaration = declaration.id, declaration

    @property
    def label(self) -> str:
        return self._declaration.label

    @property
    def heap(self) -> Heap | None:
        return self._declaration.heap


class _Flow(Flow):
    def __init__(self, shader: "LiftedShader"):
        super().__init__(shader.module, shader.handles)
        self._program, self._listing = shader.program, shader.listing
        self._kinds: dict[int, dict[int, AccessKind]] = {}

    def accesses(self, handle: int) -> list[Access]:
        reach = self._program.reach(self._listing.handles[handle].value)
        return [
            Access(own.at, _KINDS.get(effect, AccessKind.READ)) for own, effect in reach.accesses
        ]

    def access_through(
        self, handle: int, statement: int, operand: int, is_pointer: bool
    ) -> AccessKind | None:
        if handle not in self._kinds:
            self._kinds[handle] = dict(self.accesses(handle))
        return self._kinds[handle].get(statement)


class LiftedShader(Shader):
    def __init__(self, program: SpirvProgram):
        self.program, self.listing = program, Listing(program)
        statements = self.listing.statements
        super().__init__(
            Module("".join(statements), program.file, statements),
            Options(program.options.ir_compiler),
        )

    def _group(self) -> None:
        for id, handle in self.handles.items():
            resource = self.listing.handles[id].resource
            if resource in self.groups:
                self.groups[resource].handles.append(handle)
            else:
                self.groups[resource] = _Resource(handle, self.program.variables[resource])
            self.group_of[id] = self.groups[resource]

    @cached_property
    def unreachable(self) -> list[int]:
        return []

    @cached_property
    def entry_points(self) -> list[EntryPoint]:
        calls = {id: [own.id for own in group.handles] for id, group in self.groups.items()}
        return [
            EntryPoint(name, type, frozenset(c for id in resources for c in calls.get(id, ())))
            for name, type, resources in self.program.entries
        ]

    @cached_property
    def flow(self) -> Flow:
        return _Flow(self)
