"""Follows a call of what the shader does not define: an intrinsic, or a resource's method."""

from collections.abc import Callable

from ....dataflow.node import Op, Variation
from ..parsing.builtin_names import output_positions
from ..parsing.builtin_types import is_whole_number
from ..parsing.numbers import apply_binary, choose
from ..parsing.syntax import Invocation, TokenRange
from ..parsing.types import HlslType
from .intrinsics import COMPONENTWISE, WITH_OUT_ARGUMENTS, has_effect, operation_of
from .recording import Recording
from .references import Reference
from .resource_access import ResourceAccess
from .state import State
from .values import (
    NUMBERS,
    UNKNOWN,
    Data,
    Elements,
    Handles,
    StructValue,
    Value,
    Vector,
    by_component,
    choices_in,
    data_in,
    depending_on,
    join,
    merge,
    shaped,
    value_of,
)

Assign = Callable[[Reference, Value, TokenRange], Value]


class BuiltinCalls:
    def __init__(self, recording: Recording, state: State, access: ResourceAccess, assign: Assign):
        self._recording = recording
        self._state = state
        self._access = access
        self._assign = assign

    def method(self, call: Invocation, resource: Handles, arguments: list[Reference]) -> Value:
        name, written = call.name, call.written
        values = [argument.read() for argument in arguments]
        result = self._access.method(resource, name, values, written)
        data = data_in(result)
        if name == "GetDimensions":
            self._fill(arguments, data, written)
        elif name.startswith("Interlocked"):
            self._fill(_outputs(name, arguments), data, written)
        elif name != "Append" and not name.startswith("Store") and _ends_in_status(arguments):
            self._fill(arguments[-1:], data, written)
        loaded = HlslType("", call.type_arguments).bound(self._state.bindings).contents
        return shaped(result if isinstance(result, Data) else data, loaded) if loaded else result

    def intrinsic(
        self,
        call: Invocation,
        receiver: Reference | None,
        arguments: list[Reference],
        is_statement: bool,
    ) -> Value:
        name, written = call.name, call.written
        if name.startswith("Interlocked") and arguments:
            return self._atomic(call, arguments)
        values = [operand.read() for operand in ([receiver, *arguments] if receiver else arguments)]
        if op := operation_of(name):
            return self._across_lanes(op, call, values)
        if name in WITH_OUT_ARGUMENTS and len(values) > 1:
            result = join(self._access.data(value, written) for value in values)
            self._fill(arguments[1:], result, written)
            return result
        outputs = _outputs(name, arguments)
        if has_effect(name) or is_statement or outputs:
            effect = self._recording.add(Op.EFFECT, self._access.operands(values, written), written)
            self._fill([receiver, *outputs] if receiver else outputs, value_of(effect), written)
            return UNKNOWN
        return self._computed(name, values, written)

    def _atomic(self, call: Invocation, arguments: list[Reference]) -> Value:
        target, written = arguments[0], call.written
        values = [argument.read() for argument in arguments[1:]]
        if inside := target.inside:
            indices_and_values = [*inside.indices, *values]
            node = self._access.write(inside.handles, indices_and_values, written, Op.ATOMIC)
            node.path = inside.path
        else:  # The target is groupshared memory.
            operands = self._access.operands([target.read(), *values], written)
            node = self._recording.add(Op.ATOMIC, operands, written)
        self._fill(_outputs(call.name, arguments), value_of(node), written)
        return value_of(node)

    def _across_lanes(self, op: Op, call: Invocation, values: list[Value]) -> Value:
        """Follow a mark, a wave operation, or an intrinsic whose result differs in each lane."""
        if op is not Op.MARK:
            operands = self._access.operands(values, call.written)
        elif values and data_in(values[0]).constant is None:
            operands = [self._access.operand(values[0], call.arguments[0].written)]
        else:
            return values[0] if values else UNKNOWN
        node = self._recording.add(op, operands, call.written)
        node.copies_mark = op is Op.MARK
        if op is Op.INPUT:
            node.variation = Variation.LANE
        return value_of(node)

    def _computed(self, name: str, values: list[Value], written: TokenRange) -> Value:
        """Follow an intrinsic that only computes, and fold it if its arguments are constants."""

        def apply(*operands: Data) -> Data:
            constants = [operand.constant for operand in operands]
            if name == "select" and len(operands) == 3 and constants[0] is not None:
                chosen = operands[1 if constants[0] else 2]
                return Data(chosen.sources, choose(constants[0], constants[1], constants[2]))
            constant = apply_binary(name, *constants) if len(operands) == 2 else None
            return join(operands) if constant is None else Data((), constant)

        if name == "select" and len(values) == 3 and choices_in(values[1]):
            condition = data_in(values[0])
            if condition.constant is None:
                return merge(values[1:], condition)
            return values[1 if condition.constant else 2]
        keeps_components = name in COMPONENTWISE
        operands = [
            value
            if keeps_components and isinstance(value, Vector)
            else self._access.data(value, written)
            for value in values
        ]
        return by_component(operands, apply)

    def _fill(self, targets: list[Reference], data: Data, written: TokenRange) -> None:
        """Make the arguments depend on `data`, since they may be `out` arguments.

        As that is not certain, each also keeps the value that it had.
        """
        for target in targets:
            if isinstance(old := target.read(), NUMBERS):
                new = data if old == UNKNOWN else join([data_in(old), data])
                self._assign(target, new, written)
            elif isinstance(old, StructValue | Elements):
                self._assign(target, depending_on(old, data), written)


def _ends_in_status(arguments: list[Reference]) -> bool:
    """Say whether a load's last argument is its status: an integer variable with no value yet."""
    last = arguments[-1] if len(arguments) > 1 else None
    if last is None or last.inside or not (last.type and is_whole_number(last.type)):
        return False
    return last.read() == UNKNOWN


def _outputs(name: str, arguments: list[Reference]) -> list[Reference]:
    """Return the `out` arguments, such as the one in which an atomic leaves what it found."""
    return [arguments[position] for position in output_positions(name, len(arguments))]
