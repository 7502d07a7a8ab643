"""A module read as a shader: its target, its handles grouped by resource, and its entry points."""

from functools import cached_property
from typing import NamedTuple

from ..ir.calls import integer
from ..ir.metadata import string_attributes
from ..ir.module import Module
from ..ir.reach import reachable
from ..ir.tokens import unspell
from .counter_order import settle_order
from .flow import Flow
from .intrinsics import Handle, find_handles, resource_intrinsic
from .liveness import live_values
from .resources import COUNTER_HEAP, COUNTER_SUFFIX, RESOURCE_HEAP, SAMPLER_HEAP, heap_named
from .target import DIRECTX, PREFIXES, SPIRV, choose_target
from .uniformity import Uniformity


class Group:
    """The handles of one resource. Its id is that of the first, and is the resource's id."""

    __slots__ = ("first", "handles", "id", "owner")

    def __init__(self, first: Handle, owner: "Group | None"):
        self.id = first.id
        self.first = first
        self.handles = [first]
        self.owner = owner

    @property
    def name(self) -> str | None:
        if self.owner is None:
            return self.first.name
        return None if self.owner.name is None else self.owner.name + COUNTER_SUFFIX

    @property
    def label(self) -> str:
        if self.owner:
            return self.owner.label + COUNTER_SUFFIX
        return self.first.name or self.first.call.result or "(unnamed)"

    @property
    def count(self) -> int:
        return (self.owner or self).first.count

    @property
    def heap(self) -> str | None:
        first = self.first
        if first.origin != "heap":
            return heap_named(self.name, self.count)
        if first.is_counter:
            return COUNTER_HEAP
        flag = integer(first.value("sampler"))
        return SAMPLER_HEAP if (first.type.is_sampler if flag is None else flag) else RESOURCE_HEAP


class Entry(NamedTuple):
    """An entry point, with the ids of the live resources that it reaches."""

    name: str
    stage: str
    resources: frozenset[int]
    handles: frozenset[int] = frozenset()


class Shader:
    def __init__(self, module: Module, triple: str | None = None, counter_order: str | None = None):
        self.module = module
        self.handles = find_handles(module)
        prefixes = {
            resource_intrinsic(h.call.callee)[0]: h for h in reversed(self.handles.values())
        }
        implied = None if not prefixes else DIRECTX if "dx" in prefixes else SPIRV
        self.target = choose_target(module, triple, implied)
        for prefix, handle in prefixes.items():
            if prefix != PREFIXES[self.target.name]:
                message = f"an llvm.{prefix} intrinsic, but the target is {self.target.triple}"
                raise module.error(handle.id, message)
        self.counter_order, self.guessed_counters = settle_order(
            module, self.handles, counter_order
        )
        self.groups: dict[int, Group] = {}
        self.group_of: dict[int, Group] = {}
        self._group()

    def _group(self) -> None:
        found: dict[tuple[object, ...], Group] = {}
        for handle in sorted(self.handles.values(), key=lambda handle: handle.is_counter):
            main = self.main_of(handle) if handle.is_counter else None
            owner = self.group_of.get(main.id) if main and not main.is_counter else None
            key = (
                *(handle.intrinsic, handle.set, handle.binding, handle.order, handle.count),
                *(handle.name, handle.ir_type.text, handle.operands.get("sampler"), owner),
            )
            if group := found.get(key):
                group.handles.append(handle)
            else:
                group = found[key] = Group(handle, owner)
            self.group_of[handle.id] = group
        self.groups = {group.id: group for group in sorted(found.values(), key=lambda g: g.id)}

    def operand(self, handle: Handle, role: str) -> int | None:
        """The value that a handle call has in a role, unless it is a constant."""
        return self.module.resolve(handle.value(role), handle.id)

    def main_of(self, counter: Handle) -> Handle | None:
        source = self.operand(counter, "main")
        if source is not None and source in self.handles:
            return self.handles[source]
        return next(iter(self.flow.origins(source)), None)

    def indexed_by(self, handle: Handle) -> Handle:
        """The call whose index picks this handle's descriptor: a counter follows its buffer."""
        return (self.main_of(handle) or handle) if handle.is_counter else handle

    @cached_property
    def explicit_counters(self) -> dict[str, Handle]:
        """The `counterhandlefrombinding` calls, by their text."""
        counters = (h for h in self.handles.values() if h.is_counter and h.origin == "explicit")
        return {self.module.statements[handle.id]: handle for handle in counters}

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.module, self.handles)

    @cached_property
    def live(self) -> dict[int, int]:
        return live_values(self.flow)

    @cached_property
    def uniformity(self) -> Uniformity:
        return Uniformity(self.flow)

    def entries(self, absent: set[int]) -> list[Entry]:
        """The entry points; a module with none is one whole. `absent` handles do not count."""
        module = self.module
        handles: dict[str, list[int]] = {name: [] for name in module.functions}
        for id in self.handles.keys() & self.live.keys() - absent:
            if function := module.function_of(id):
                handles[function.name].append(id)
        stages = {
            name: string_attributes(module, function).get("hlsl.shader")
            for name, function in module.functions.items()
        }
        roots = [
            (unspell(name), stage, reachable(name, self.calls.__getitem__))
            for name, stage in stages.items()
            if stage
        ]
        entries = []
        for name, stage, reached in roots or [("", self.target.stage, set(module.functions))]:
            ids = frozenset(id for function in reached for id in handles[function])
            entries.append(Entry(name, stage, frozenset(self.group_of[id].id for id in ids), ids))
        return entries

    @cached_property
    def calls(self) -> dict[str, list[str]]:
        """The call graph, among the functions that have a body."""
        calls: dict[str, list[str]] = {name: [] for name in self.module.functions}
        for callee in calls:
            for id in self.flow.callers.get(callee, ()):
                if caller := self.module.function_of(id):
                    calls[caller.name].append(callee)
        return calls
