"""Follows a call of what the shader does not define: an intrinsic, or a resource's method."""

from collections.abc import Callable

from ..parsing.symbols import HlslType
from ..parsing.syntax import Call
from .access import Access
from .graph import Graph, Op
from .intrinsics import fills_arguments, has_effect, operation_of
from .reference import Reference
from .state import State
from .values import UNKNOWN, Data, Handles, Value, data_in, join, shaped

Assign = Callable[[Reference, Value, int], Value]


class BuiltinCalls:
    def __init__(self, graph: Graph, state: State, access: Access, assign: Assign):
        self._graph = graph
        self._state = state
        self._access = access
        self._assign = assign

    def method(self, call: Call, target: Handles, arguments: list[Reference]) -> Value:
        name, at = call.name, call.at
        values = [own.read() for own in arguments]
        result = self._access.method(target, name, values, at)
        if loaded := HlslType("", call.type_arguments).bound(self._state.bindings).contents:
            result = shaped(data_in(result), loaded)
        if name == "GetDimensions":
            self._fill(arguments, data_in(result), at)
        elif name.startswith("Interlocked"):
            self._fill(_original_value(name, arguments), data_in(result), at)
        elif name != "Append" and not name.startswith("Store") and len(arguments) > 1:
            self._fill(arguments[-1:], data_in(result), at, only_unset=True)  # A status.
        return result

    def intrinsic(
        self, call: Call, receiver: Reference | None, arguments: list[Reference], is_statement: bool
    ) -> Value:
        name, at, graph = call.name, call.at, self._graph
        if name.startswith("Interlocked") and arguments and (inside := arguments[0].resource):
            values = [*inside[1], *(own.read() for own in arguments[1:])]
            result = self._access.write(inside[0], values, at, Op.ATOMIC)
            self._fill(_original_value(name, arguments), result, at)
            return result
        everything = [receiver, *arguments] if receiver else arguments
        values = [own.read() for own in everything]
        if op := operation_of(name):
            operands = [self._access.operand(values[0], at)] if values else []
            if op == Op.MARK and not operands:
                return UNKNOWN
            more = self._access.sources(values[1:], at) if op != Op.MARK else []
            return Data((graph.add(op, [*operands, *more], at),))
        if fills_arguments(name):
            result = join(self._access.data(own, at) for own in values)
            self._fill(arguments[1:], result, at)
            return result
        if has_effect(name) or is_statement:
            result = Data((graph.add(Op.EFFECT, self._access.sources(values, at), at),))
            if name.startswith("Interlocked"):
                varying = Data((graph.add(Op.INPUT, (), at),))
                self._fill(_original_value(name, arguments), varying, at)
            elif receiver:
                self._fill([receiver], result, at)
            return UNKNOWN
        return join(self._access.data(own, at) for own in values)

    def _fill(
        self, targets: list[Reference], data: Data, at: int, only_unset: bool = False
    ) -> None:
        """The arguments may be `out` ones. As that is not certain, they keep what they had too."""
        for target in targets:
            old = target.read()
            if isinstance(old, Data) and not (only_unset and (old != UNKNOWN or target.resource)):
                self._assign(target, join([old, data]), at)


def _original_value(name: str, arguments: list[Reference]) -> list[Reference]:
    """The argument in which an atomic leaves what was there, if it has one."""
    inputs = 3 if "Compare" in name else 2
    return arguments[inputs:]
