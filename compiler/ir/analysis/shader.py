"""Reads a module as a shader, with a target, entry points, and handles grouped by resource."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property
from operator import attrgetter
from typing import NamedTuple

from ...model.declaration import Origin
from ...model.heap import COUNTER_SUFFIX, Heap, heap_named
from ...model.options import Options
from ...model.target import SPIRV
from ...model.triple import BACKENDS, DXIL_LIBRARY, SPIRV_LIBRARY, Triple, given_triple
from ...reach import reachable_from
from ..blocks import unreachable
from ..calls import integer
from ..metadata import string_attributes
from ..module import Module
from ..parse import parse
from ..tokens import NAME, canonical, unspell
from .counter_order import settle_order
from .dead_code import LiveValues
from .dxil_operations import operation_of
from .flow import Flow
from .intrinsics import Handle, find_handles
from .unused import unused_handles

_CALLED = re.compile(rf"@(?!llvm\.){NAME}(?= *\()")
_STORES_HANDLE = re.compile(r"store target\(.*, ptr %")
_DXIL_METADATA = ("!dx.resources", "!dx.entryPoints")
_IDENTITY = attrgetter("intrinsic", "set", "binding", "order", "count", "name")


class Group:
    """The handle calls of one resource. The id of the first call is also the id of the resource."""

    __slots__ = ("first", "handles", "id", "owner")

    def __init__(self, first: Handle, owner: "Group | None"):
        self.id = first.id
        self.first = first
        self.handles = [first]
        self.owner = owner
        """For a counter, the group of its buffer."""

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
    def heap(self) -> Heap | None:
        first = self.first
        if first.origin != Origin.HEAP:
            return heap_named(self.name, self.count)
        if first.is_counter:
            return Heap.COUNTER
        flag = integer(first.value("sampler"))
        is_sampler = first.type.is_sampler if flag is None else flag
        return Heap.SAMPLER if is_sampler else Heap.RESOURCE


class IrEntryPoint(NamedTuple):
    name: str
    shader_type: str
    handles: frozenset[int]
    """The live handle calls that the entry point reaches."""


def read_shader(text: str, file: str, options: Options) -> "Shader":
    return Shader(parse(text, file), options)


class Shader:
    """A module with its triple, and with its handle calls decoded and grouped by resource."""

    def __init__(self, module: Module, options: Options, default_triples: Sequence[str] = ()):
        """`default_triples` are those to choose from if the module has no triple of its own."""
        self.module = module
        self._options = options
        self.handles = find_handles(module)
        prefixes = {handle.prefix: handle for handle in reversed(self.handles.values())}
        self.triple = _choose_triple(module, options.triple, default_triples, prefixes)
        for prefix, handle in prefixes.items():
            if prefix != self.triple.prefix:
                message = f"an llvm.{prefix} intrinsic, but the target is {self.triple.text}"
                raise module.error(handle.id, message)
        self.counter_order, self.guessed_counters = settle_order(
            module, self.handles, options.counter_order
        )
        self.groups: dict[int, Group] = {}
        """The resources, by their ids."""
        self.group_of: dict[int, Group] = {}
        """The resource of each handle call."""
        self._group()

    def _group(self) -> None:
        """Group the calls by resource. Counters come last, so that their buffers have a group."""
        groups: dict[tuple[object, ...], Group] = {}
        for handle in sorted(self.handles.values(), key=attrgetter("is_counter")):
            main = self.main_of(handle) if handle.is_counter else None
            owner = self.group_of.get(main.id) if main and not main.is_counter else None
            key = (_IDENTITY(handle), handle.ir_type.text, handle.operands.get("sampler"), owner)
            if group := groups.get(key):
                group.handles.append(handle)
            else:
                group = groups[key] = Group(handle, owner)
            self.group_of[handle.id] = group
        self.groups = {group.id: group for group in sorted(groups.values(), key=attrgetter("id"))}

    def for_module(self, module: Module) -> "Shader":
        """Read an edited module with the same options as this one."""
        return Shader(
            module, self._options._replace(counter_order=self.counter_order), [self.triple.text]
        )

    def for_optimized(self, module: Module) -> "Shader":
        """Read the optimized copy of this module, whose constants may settle the counter order."""
        return Shader(module, self._options, [self.triple.text])

    @property
    def is_unoptimized(self) -> bool:
        """Whether a set, a binding, a range or an order ID is not a constant yet."""
        return any(handle.not_constant for handle in self.handles.values())

    @property
    def has_heap_constructor(self) -> bool:
        """Whether a function takes a handle from a heap and stores it through a pointer.

        Unoptimized code does that in a resource's constructor, which hides the index from the heap
        call, and the buffer from its counter.
        """
        module = self.module
        constructors = {
            function
            for function in module.functions.values()
            if function.parameters and _STORES_HANDLE.search(function.text)
        }
        return bool(constructors) and any(
            handle.origin == Origin.HEAP
            and (function := module.function_of(handle.id)) in constructors
            and function.name in self.flow.callers
            for handle in self.handles.values()
        )

    @cached_property
    def lowered_handles(self) -> list[int]:
        """The calls that create a handle and are DXIL operations already."""
        if "dx.op.createHandle" not in self.module.text:
            return []
        callees = self.flow.callees.items()
        return sorted(
            id for id, callee in callees if operation_of(callee).startswith("createHandle")
        )

    @property
    def is_lowered(self) -> bool:
        """Whether the module is DXIL, in which no handle is left for LLVM's passes to bind."""
        has_metadata = not self.module.metadata.keys().isdisjoint(_DXIL_METADATA)
        return not self.handles and (has_metadata or bool(self.lowered_handles))

    @cached_property
    def unreachable(self) -> list[int]:
        """The calls in blocks that the SPIR-V backend deletes before it binds anything."""
        functions = self.module.functions.values() if self.triple.target == SPIRV else ()
        dead = (unreachable(self.module, function) for function in functions)
        return [id for ids in dead for id in sorted(ids & self.handles.keys())]

    @cached_property
    def dropped(self) -> dict[int, list[int]]:
        """The calls that --drop-unused deletes, each with the stores of it that nothing reads."""
        return unused_handles(self.flow) if self._options.drop_unused else {}

    @cached_property
    def skipped(self) -> set[int]:
        """The calls that are deleted before numbering begins."""
        return {*self.unreachable, *self.dropped}

    @cached_property
    def active(self) -> list[Handle]:
        """The calls that take part in numbering."""
        return [handle for handle in self.handles.values() if handle.id not in self.skipped]

    def by_resource(self, handles: Iterable[Handle]) -> dict[Group, list[int]]:
        """Group the ids of some handle calls by their resource."""
        groups: dict[Group, list[int]] = {}
        for handle in handles:
            groups.setdefault(self.group_of[handle.id], []).append(handle.id)
        return groups

    def operand(self, handle: Handle, role: str) -> int | None:
        """Return the value that a handle call has in a role, or None if that is a constant."""
        return self.module.resolve(handle.value(role), handle.id)

    def main_of(self, counter: Handle) -> Handle | None:
        """Return the call that makes the handle of a counter's buffer, if it can be found."""
        source = self.operand(counter, "main")
        if source is not None and source in self.handles:
            return self.handles[source]
        return next(iter(self.flow.origins(source)), None)

    def indexed_by(self, handle: Handle) -> Handle:
        """Return the call whose index picks a handle's descriptor. A counter follows its buffer."""
        return (self.main_of(handle) or handle) if handle.is_counter else handle

    @cached_property
    def explicit_counters(self) -> dict[str, Handle]:
        """The `counterhandlefrombinding` calls, by their text."""
        counters = (
            handle
            for handle in self.handles.values()
            if handle.is_counter and handle.origin == Origin.EXPLICIT
        )
        return {self.module.statements[handle.id]: handle for handle in counters}

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.module, self.handles)

    @cached_property
    def live(self) -> LiveValues:
        return LiveValues(self.flow)

    @cached_property
    def entry_points(self) -> list[IrEntryPoint]:
        """The entry points. A module that has none counts as one, with no name."""
        module = self.module
        handles: dict[str, list[int]] = {name: [] for name in module.functions}
        for handle in self.active:
            if handle.id in self.live and (function := module.function_of(handle.id)):
                handles[function.name].append(handle.id)

        @cache
        def reached(functions: frozenset[str]) -> frozenset[int]:
            """Return the handles in these functions and in all that they call."""
            called = reachable_from(functions, self.calls.__getitem__)
            return frozenset(id for function in called for id in handles[function])

        entries = []
        for symbol, name, shader_type in self.entry_functions:
            shared = reached(frozenset(self.calls[symbol]))
            all_handles = shared.union(handles[symbol]) if handles[symbol] else shared
            entries.append(IrEntryPoint(name, shader_type, all_handles))
        return entries or [IrEntryPoint("", self.triple.shader_type, reached(frozenset(handles)))]

    @property
    def entry_functions(self) -> list[tuple[str, str, str]]:
        """The symbol, the name and the shader type of each function that has `hlsl.shader`."""
        return [
            (symbol, unspell(symbol), shader_type)
            for symbol, function in self.module.functions.items()
            if (shader_type := string_attributes(self.module, function).get("hlsl.shader"))
        ]

    @cached_property
    def calls(self) -> dict[str, list[str]]:
        """The call graph, among the functions that have a body."""
        functions = self.module.functions
        return {
            name: [
                callee
                for callee in map(canonical, _CALLED.findall(caller.text))
                if callee in functions
            ]
            for name, caller in functions.items()
        }


def _choose_triple(
    module: Module, given: str | None, defaults: Sequence[str], prefixes: Collection[str]
) -> Triple:
    """Take the user's triple, the module's, a default that suits its intrinsics, or a library."""
    if given:
        return given_triple(given, module.file)
    written = module.target.get("triple", "")
    if written.startswith(BACKENDS):
        return Triple(written)
    for triple in map(Triple, defaults):
        if triple.prefix in prefixes or not prefixes:
            return triple
    is_dxil = DXIL_LIBRARY.prefix in prefixes or "call %dx.types.Handle @dx.op." in module.text
    return DXIL_LIBRARY if is_dxil else SPIRV_LIBRARY
