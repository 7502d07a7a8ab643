"""Finds the place in the source of each node of a binary. The search is made on demand."""

from functools import cached_property

from ....dataflow.node import CallSite, Op, Variation
from ....model.span import Span
from ..binary import Binary
from ..constants import Constants
from ..debug.declarations import find_declaration
from ..debug.records import DebugInfo
from ..debug.subscripts import Subscripts, WrittenLookup
from ..heaps import HEAPS
from ..instructions import Instruction
from .values import SpirvNode


class Locator:
    def __init__(self, binary: Binary, constants: Constants, debug: DebugInfo):
        self._binary, self._debug = binary, debug
        self._subscripts = Subscripts(binary, constants, debug)

    def span(self, node: SpirvNode) -> Span | None:
        """Return a node's line. A single resource and a stage's input stand at their names."""
        if node.op is Op.HANDLE and not node.is_element and node.resource:
            return self._declaration(node.resource)
        if node.variation is not Variation.NONE and node.pointer:
            return self._declaration(node.pointer.variable) or self._line_of(node.origin)
        return self._line_of(node.origin)

    def _declaration(self, variable: int) -> Span | None:
        names = self._binary.names
        name = names.get(variable) or names.get(self._binary.pointee(variable), "")
        if name.startswith(("gl_", "in.var.")):  # The source declares no global of such a name.
            return None
        declared = find_declaration(self._debug, variable, name, None)
        return declared and declared.span

    def _line_of(self, instruction: Instruction) -> Span | None:
        return self._debug.span(self._debug.position(instruction))

    def calls(self, node: SpirvNode) -> list[CallSite]:
        """Return the calls that lead to a node, both real ones and those that were inlined."""
        sites = []
        for call in node.call.chain():
            assert call.instruction, "every call in a chain has its instruction"
            sites += self._inlined(call.instruction)
            name = self._binary.spell(call.function)
            sites.append(CallSite(name, self._line_of(call.instruction)))
        return [*sites, *self._inlined(node.origin)]

    def _inlined(self, instruction: Instruction) -> list[CallSite]:
        calls = self._debug.inlined_calls(instruction)
        return [CallSite(call.function, self._debug.span(call.position)) for call in calls]

    def lookup(self, handle: SpirvNode) -> WrittenLookup | None:
        """Return the array and the index of a handle as the source has them."""
        element = handle.pointer
        if not (self._debug.texts and element and element.indices):
            return None
        chain, names = handle.origin, [self._binary.spell(element.variable).rpartition(".")[2]]
        if heap := HEAPS.get(self._binary.built_in(element.variable)):
            chain = self._binary.definitions.get(chain.ids[0], chain)
            names = [heap.value, *self._heap_arrays]
        is_computed = [not isinstance(index, int) for index in element.indices]
        return self._subscripts.find(chain, names, is_computed, self.calls(handle))

    @cached_property
    def _heap_arrays(self) -> list[str]:
        """The arrays that GLSL declares in a descriptor heap. The binary has only the heap."""
        return [
            name
            for text in self._debug.texts.values()
            for name, (declared, *_) in text.global_names.items()
            if "descriptor_heap" in text.code_in(declared.statement)
        ]
