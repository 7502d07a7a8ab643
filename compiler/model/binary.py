"""A program that is compiled already: its resources have their numbers, and there is no IR."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ..errors import InputError
from .change import Bind, Change, Drop, MarkNonUniform
from .declaration import Declaration
from .program import Entry, Program
from .target import Target


@dataclass(frozen=True, eq=False, kw_only=True)
class BinaryProgram(Program):
    compiled_for: Target
    variables: Mapping[int, Declaration]
    entry_points: Sequence[Entry]
    written: Collection[int] = ()
    marked: frozenset[int] = frozenset()
    """The selections that a what-if has marked as non-uniform."""

    @property
    def target(self) -> Target:
        return self.compiled_for

    @property
    def reader(self) -> str:
        return "binary"

    @property
    def compiler(self) -> None:
        return None

    @property
    def declarations(self) -> Mapping[int, Declaration]:
        return self.variables

    @property
    def entries(self) -> Sequence[Entry]:
        return self.entry_points

    @cached_property
    def used(self) -> Collection[int]:
        return {id for entry in self.entries for id in entry.resources}

    def writes(self, resource: int) -> bool:
        return resource in self.written

    def changed(self, changes: Sequence[Change]) -> Self:
        variables = dict(self.variables)
        for change in changes:
            if isinstance(change, Drop):
                gone = change.resource
                variables = {id: v for id, v in variables.items() if gone not in (id, v.owner)}
            elif isinstance(change, Bind):
                heap = variables[change.resource].heap
                if heap and variables[change.resource].in_vulkan_heap:
                    raise InputError(self.file, f"the {heap.noun} has no binding to change")
                for id, own in variables.items():
                    if id == change.resource or (heap and own.heap == heap):
                        variables[id] = own._replace(set=change.set, binding=change.binding)
        entries = [e._replace(resources=e.resources.intersection(variables)) for e in self.entries]
        marked = self.marked.union(c.handle for c in changes if isinstance(c, MarkNonUniform))
        return replace(self, variables=variables, entry_points=entries, marked=marked)
