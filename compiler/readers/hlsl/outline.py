"""A shader's outline: its resources, and what each entry point does with them."""

from functools import cached_property, partial
from typing import NamedTuple

from ...model.application import Application
from ...model.heap import Heap
from ...model.hlsl import Hlsl, Unread, Variable, WrongHeap
from ...model.options import Options
from ...model.push_constant import PushConstant
from ...model.span import Span
from ..file import InputFile
from .following.graph import Graph, Node, Op
from .following.mentions import Mentions
from .following.walk import Walk
from .packing import Packer, push_constant_packing
from .parse import parse_source
from .parsing.builtin_types import holds_resources, resource_class
from .parsing.statements import parse_body
from .parsing.symbols import Function, HlslType
from .parsing.syntax import Block
from .resources import Global, Globals


class Followed(NamedTuple):
    """A function, and all that it leads to."""

    function: Function
    shader_type: str
    graph: Graph
    live: set[Node]

    def resources(self) -> set[Global]:
        return {node.resource for node in self.live if isinstance(node.resource, Global)}

    def counters(self) -> set[Global]:
        buffers = (node.operands[0].resource for node in self.live if node.op == Op.COUNT)
        return {buffer for buffer in buffers if isinstance(buffer, Global)}


class Outline:
    def __init__(self, file: InputFile, options: Options):
        self.options = options
        self.source = parse_source(file, options)
        unit = self.source.unit
        self.globals = Globals(unit, self.source.triple)
        self._mentions = Mentions(unit)
        self._bodies: dict[Function, Block] = {}
        self.entries = [self._follow(*entry) for entry in self.source.entries]
        self.used = {resource for entry in self.entries for resource in entry.resources()}

    def body_of(self, function: Function) -> Block:
        """Return the syntax tree of a function, which is parsed only once."""
        if function not in self._bodies:
            self._bodies[function] = parse_body(self.source.unit, function)
        return self._bodies[function]

    def _follow(self, function: Function, shader_type: str) -> Followed:
        unit = self.source.unit
        walk = Walk(unit, self.globals, self._mentions, self._bodies)
        walk.initialize_statics()
        walk.enter(function, is_stage=bool(shader_type))
        for name in function.attributes.get("patchconstantfunc", ()):
            if named := [own for own in unit.functions if own.name == name]:
                walk.enter(named[-1], is_stage=True)
            elif isinstance(name, str):
                what = f"the patch constant function {name} is not declared"
                unit.doubts.unknown_name(function.at, name, what, unit.scope.names)
        return Followed(function, shader_type, walk.graph, walk.graph.live())

    @cached_property
    def other_users(self) -> list[Followed]:
        """The other functions that keep a resource or counter alive, where clang compiles them.

        It keeps each function that is not `static` or inline, called or not, and it deletes a
        resource only when no function at all uses it.
        """
        entries = {entry.function for entry in self.entries}
        resources = set(self.used)
        counters = {buffer for entry in self.entries for buffer in entry.counters()}
        found = []
        for function in self.source.unit.functions:
            if (
                function in entries
                or _is_discardable(function)
                or self._mentions.only_computes(function)
            ):
                continue
            if not self._may_add(function, resources, counters):
                continue
            own = self._follow(function, "")
            if not (own.resources() <= resources and own.counters() <= counters):
                resources |= own.resources()
                counters |= own.counters()
                found.append(own)
        return found

    def _may_add(self, function: Function, resources: set[Global], counters: set[Global]) -> bool:
        names = self._mentions.names(function)
        if not names.isdisjoint(self._aliases):
            return True
        return any(
            own not in resources or (own.resource_class.has_counter and own not in counters)
            for name in names
            for own in self._resources_named.get(name, ())
        )

    @cached_property
    def _resources_named(self) -> dict[str, list[Global]]:
        named: dict[str, list[Global]] = {}
        for own in self.globals.resources:
            if not own.members:
                named.setdefault(own.symbol.name, []).append(own)
        return named

    @cached_property
    def _aliases(self) -> set[str]:
        """The static variables that may stand for a resource."""
        return {own.name for own in self.source.unit.statics if holds_resources(own.type)}

    def unmarked_accesses(self, variable: Variable) -> list[Span]:
        """Where an array is indexed by anything but a constant or a marked value."""
        nodes = (node for entry in self.entries for node in entry.graph.nodes if node in entry.live)
        found = (
            self.source.unit.tokens.span(node.at)
            for node in nodes
            if isinstance(node.resource, Global) and node.resource.variable == variable
            if node.has_unmarked_index
        )
        return list(dict.fromkeys(found))

    def hlsl(self) -> Hlsl:
        tokens = self.source.unit.tokens
        packer = Packer(push_constant_packing(self.options.dxc), self.options.dxc)
        read = {node.resource for entry in self.entries for node in entry.live}
        push_constants = [
            PushConstant(
                own.name,
                *packer.range(_block_type(own.type)),
                own in read,
                tokens.span(own.at),
            )
            for own in self.globals.push_constants
        ]
        from_heaps = [
            (tokens.span(node.at), node, node.resource)
            for entry in self.entries
            for node in entry.graph.nodes
            if isinstance(node.resource, Heap) and node in entry.live
        ]
        untyped = (
            Unread(
                span,
                f"the type that is taken from {heap} here is not known",
                "it is listed as an unknown type, and checks by type leave it out",
            )
            for span, node, heap in from_heaps
            if node.type is None
        )
        wrong_heaps = (
            WrongHeap(span, str(node.type), heap)
            for span, node, heap in from_heaps
            if _is_from_the_wrong_heap(node)
        )
        return Hlsl(
            self.source.files[0].text,
            [resource.variable for resource in self.globals.resources],
            push_constants,
            [*self.source.unit.doubts.in_order(), *dict.fromkeys(untyped)],
            {
                entry.function.name: partial(self._root_signature, entry.function)
                for entry in self.entries
                if "rootsignature" in entry.function.attributes or self.options.dxc.signature_macro
            },
            list(dict.fromkeys(wrong_heaps)),
        )

    def _root_signature(self, function: Function) -> Application:
        from ..application.signature_source import signature_of_entry

        return signature_of_entry(self.source, function, self.options)


def _block_type(type: HlslType) -> HlslType:
    """`T`, be it written alone or as `ConstantBuffer<T>`."""
    return type.contents if resource_class(type) and type.contents else type


def _is_discardable(function: Function) -> bool:
    is_inline = not {"static", "inline"}.isdisjoint(function.qualifiers)
    return is_inline or function.this is not None or bool(function.template_parameters)


def _is_from_the_wrong_heap(node: Node) -> bool:
    own = resource_class(node.type) if node.type else None
    return own is not None and (own.letter == "s") != (node.resource == Heap.SAMPLER)
