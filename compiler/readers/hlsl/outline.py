"""Builds a shader's outline: its resources, and what each entry point does with them."""

import re
from collections import Counter
from functools import cached_property, partial
from typing import NamedTuple

from ...dataflow.liveness import Liveness
from ...dataflow.node import Op
from ...model.application import Application
from ...model.dxc_flags import DxcFlags
from ...model.heap import Heap
from ...model.hlsl import BufferRead, Hlsl, Unread, Variable, WrongHeap
from ...model.options import Options
from ...model.push_constant import PushConstant
from ..file import InputFile
from .following.name_uses import NameUses
from .following.recording import LoopEnd, LoopStart, SourceNode
from .following.walk import Walk
from .packing import Packer, Packing, push_constant_packing
from .parse import parse_source
from .parsing.builtin_types import holds_resources, resource_class
from .parsing.symbols import Function
from .parsing.types import HlslType
from .resources import Global, Globals


class Followed(NamedTuple):
    """A function, with the nodes of everything that it does and calls."""

    function: Function
    shader_type: str
    events: list[SourceNode | LoopStart | LoopEnd]
    nodes: list[SourceNode]
    needed: list[SourceNode]
    """The live nodes, and the handles of the buffers whose counters are live."""

    def resources(self) -> set[Global]:
        return {node.declared for node in self.needed if isinstance(node.declared, Global)}

    def counters(self) -> set[Global]:
        """Return the buffers whose counters the function uses."""
        buffers = (node.operands[0].declared for node in self.needed if node.op is Op.COUNTER)
        return {buffer for buffer in buffers if isinstance(buffer, Global)}


class Outline:
    """A parsed shader, in which each entry point has been followed. Raises `InputError`."""

    def __init__(self, file: InputFile, options: Options):
        self.options = options
        self.source = parse_source(file, options)
        self.globals = Globals(self.source.unit, self.source.triple)
        self._name_uses = NameUses(self.source.unit)
        self.entries = [self._follow(*entry) for entry in self.source.entries]

    def _follow(self, function: Function, shader_type: str) -> Followed:
        unit = self.source.unit
        short_circuits = self.options.dxc.hlsl_version >= 2021
        walk = Walk(unit, self.globals, self._name_uses, function, short_circuits)
        walk.initialize_statics()
        walk.enter(function, is_stage=bool(shader_type))
        for name in function.attributes.get("patchconstantfunc", ()):
            if named := [candidate for candidate in unit.functions if candidate.name == name]:
                walk.enter(named[-1], is_stage=True)
            elif isinstance(name, str):
                what = f"the patch constant function {name} is not declared"
                unit.doubts.unknown_name(function.at, name, what, unit.scope.names.keys)
        nodes = walk.recording.nodes
        _drop_shared_names(nodes)
        live = Liveness(nodes)
        buffers = {node.operands[0] for node in nodes if node.op is Op.COUNTER and node in live}
        needed = [node for node in nodes if node in live or node in buffers]
        return Followed(function, shader_type, walk.recording.events, nodes, needed)

    @cached_property
    def kept_functions(self) -> list[Followed]:
        """The functions that no entry point calls, and that still keep a resource or counter alive.

        clang keeps each function that is not `static` or inline, and it deletes a resource only
        when no function at all uses it.
        """
        if not self.options.hlsl_compiler.keeps_uncalled_functions:
            return []
        entries = {entry.function for entry in self.entries}
        resources = {resource for entry in self.entries for resource in entry.resources()}
        counters = {buffer for entry in self.entries for buffer in entry.counters()}
        kept = []
        for function in self.source.unit.functions:
            if function in entries or _is_discardable(function):
                continue
            if self._name_uses.only_computes(function):
                continue
            if self._may_use_more(function, resources, counters):
                followed = self._follow(function, "")
                if not (followed.resources() <= resources and followed.counters() <= counters):
                    resources |= followed.resources()
                    counters |= followed.counters()
                    kept.append(followed)
        return kept

    def _may_use_more(
        self, function: Function, resources: set[Global], counters: set[Global]
    ) -> bool:
        """Say, from its names alone, whether a function may use any other resource or counter."""
        names = self._name_uses.names(function)
        return not names.isdisjoint(self._aliases) or any(
            resource not in resources
            or (resource.resource_class.has_counter and resource not in counters)
            for name in names
            for resource in self._resources_named.get(name, ())
        )

    @cached_property
    def _resources_named(self) -> dict[str, list[Global]]:
        named: dict[str, list[Global]] = {}
        for resource in self.globals.resources:
            if not resource.members:
                named.setdefault(resource.symbol.name, []).append(resource)
        return named

    @cached_property
    def _aliases(self) -> set[str]:
        """The names of the static variables that may stand for a resource."""
        return {static.name for static in self.source.unit.statics if holds_resources(static.type)}

    def hlsl(self) -> Hlsl:
        """Return what the checks and the screen need to know of the source."""
        source, flags = self.source, self.options.dxc
        needed = [node for entry in self.entries for node in entry.needed]
        from_heaps = [(node, node.declared) for node in needed if isinstance(node.declared, Heap)]
        untyped = (_untyped_handle(node) for node, _ in from_heaps if node.hlsl_type is None)
        unread = [
            *source.preprocessor.unanswered,
            *source.unit.doubts.in_order(source.unit.tokens),
            *dict.fromkeys(untyped),
        ]
        root_signatures = {
            entry.function.name: partial(self._root_signature, entry.function)
            for entry in self.entries
            if "rootsignature" in entry.function.attributes or flags.signature_macro
        }
        wrong_heaps = (
            WrongHeap(node.span, node.type, heap)
            for node, heap in from_heaps
            if _is_from_the_wrong_heap(node)
        )
        return Hlsl(
            source.files[0].text,
            [resource.variable for resource in self.globals.resources],
            self._push_constants(needed),
            unread,
            root_signatures,
            list(dict.fromkeys(wrong_heaps)),
            partial(_furthest_read, needed, flags),
        )

    def _push_constants(self, needed: list[SourceNode]) -> list[PushConstant]:
        packer = Packer(push_constant_packing(self.options.dxc), self.options.dxc)
        read = {node.declared for node in needed}
        return [
            PushConstant(
                block.name,
                *packer.range(_block_type(block.type)),
                block in read,
                self.source.unit.tokens.span(block.at),
            )
            for block in self.globals.push_constants
        ]

    def _root_signature(self, function: Function) -> Application:
        # Most shaders have no root signature, and need not load its reader.
        from ..application.signature_source import signature_of_entry

        return signature_of_entry(self.source, function, self.options)


def _furthest_read(
    needed: list[SourceNode], flags: DxcFlags, buffer: Variable
) -> BufferRead | None:
    """Return the live read that reaches furthest into a constant buffer."""
    packer, reads = Packer(Packing.CBUFFER, flags), []
    for node in needed:
        source = node.operands[0].declared if node.op is Op.READ and node.operands else None
        if not isinstance(source, Global) or source.variable.span != buffer.span:
            continue
        path = re.findall(r"(?<=[.\[])\w*", node.path)
        if contents := source.type.contents:
            end = packer.end_within(contents, path)
        else:
            end = packer.end_of([(member, member.type) for member in source.members], path)
        if end:
            reads.append(BufferRead(end, node.span))
    return max(reads, key=lambda read: read.end, default=None)


def _untyped_handle(handle: SourceNode) -> Unread:
    what = f"the type that is taken from {handle.declared} here is not known"
    consequence = "it is listed as an unknown type, and checks by type leave it out"
    return Unread(handle.span, what, consequence)


def _drop_shared_names(nodes: list[SourceNode]) -> None:
    """Clear the variable name of heap lookups that share one site in the source.

    All the lookups through one wrapper would get the same name, which tells none apart.
    """
    from_heaps = [node for node in nodes if isinstance(node.declared, Heap)]
    uses_of_site = Counter(node.written for node in from_heaps)
    for node in from_heaps:
        if uses_of_site[node.written] > 1:
            node.variable = ""


def _block_type(type: HlslType) -> HlslType:
    """Return `T`, whether the block is declared as `T` or as `ConstantBuffer<T>`."""
    return type.contents if resource_class(type) and type.contents else type


def _is_discardable(function: Function) -> bool:
    """Say whether clang leaves a function out of its module when nothing calls it."""
    is_inline = not {"static", "inline"}.isdisjoint(function.qualifiers)
    return is_inline or function.this is not None or bool(function.template_parameters)


def _is_from_the_wrong_heap(handle: SourceNode) -> bool:
    kind = resource_class(handle.hlsl_type) if handle.hlsl_type else None
    return kind is not None and (kind.letter == "s") != (handle.declared == Heap.SAMPLER)
