"""Walks from one function into each function that it calls."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest

from ....dataflow.node import Op
from ....limits import NESTING, OUTLINE_STEPS
from ..parsing.builtin_types import holds_resources, shape_of
from ..parsing.instances import bindings_of, declaring
from ..parsing.statements import body_of
from ..parsing.symbols import Function, VariableSymbol
from ..parsing.syntax import Invocation, TokenRange
from ..parsing.types import Bindings, HlslType, bound_arguments
from ..parsing.unit import Unit
from ..resources import Globals
from .expressions import Evaluator
from .frame import Frame
from .interface import stage_input, stage_outputs
from .name_uses import NameUses
from .overloads import argument_type, template_bindings
from .recording import Recording
from .references import Reference
from .resource_access import ResourceAccess
from .state import State
from .statements import Executor
from .values import (
    NUMBERS,
    UNKNOWN,
    Data,
    StructValue,
    Value,
    choices_in,
    data_in,
    join,
    merge,
    shaped,
)


class Walk:
    def __init__(
        self,
        unit: Unit,
        globals: Globals,
        name_uses: NameUses,
        root: Function,
        short_circuits: bool,
    ):
        self.recording = Recording(Frame(unit.tokens, root))
        self._unit = unit
        self._name_uses = name_uses
        self._state = State(self.recording, unit.changing_statics)
        self._access = ResourceAccess(self.recording, globals)
        self._evaluator = Evaluator(
            self.recording,
            self._state,
            self._access,
            name_uses,
            unit.doubts,
            self._call,
            short_circuits,
        )
        self._calling: list[tuple[Function, Bindings]] = []
        """The functions that are being followed, each with its template's arguments."""
        self._steps = 0

    def initialize_statics(self) -> None:
        for variable in self._state.statics:
            self._evaluator.variable(variable, _name_of(variable)).read()

    def enter(self, function: Function, is_stage: bool) -> None:
        """Follow a function whose callers are unknown, so that all of its results matter."""
        state, tokens = self._state, self._unit.tokens
        self.recording.frame = Frame(tokens, function)
        state.variables = {} if state.variables is None else state.variables
        for parameter in function.parameters:
            state.set(parameter, self._first_value(parameter, is_stage))
        try:
            self._run(function, partial(self._output, function))
        except RecursionError:
            message = f"the code of {function.name} is nested too deeply"
            raise tokens.error(function.at, message) from None
        outputs = [parameter for parameter in function.parameters if parameter.is_output]
        for name in function.attributes.get("clipplanes", ()):
            if isinstance(plane := function.scope.lookup(str(name)), VariableSymbol):
                outputs.append(plane)
        for variable in outputs:
            value = self._evaluator.variable(variable, _name_of(variable)).read()
            self._output(variable, value, _name_of(variable))

    def _first_value(self, parameter: VariableSymbol, is_stage: bool) -> Value:
        """Return what a parameter holds when its function is entered from outside."""
        if is_stage and holds_resources(parameter.type):
            message = (
                f"{parameter.name} is a resource that is passed to an entry point, which the"
                " outline cannot place"
            )
            raise self._unit.tokens.error(parameter.at, message)
        if "out" in parameter.qualifiers and "in" not in parameter.qualifiers:
            return shaped(UNKNOWN, parameter.type)
        if is_stage:
            return stage_input(self.recording, parameter, parameter.type)
        unknown_argument = self.recording.declare(Op.JOIN, parameter, parameter.name)
        return shaped(Data((unknown_argument,)), parameter.type)

    def _output(
        self, declared: Function | VariableSymbol, value: Value, written: TokenRange
    ) -> None:
        """Record a `return` of the function that was entered, or one of its `out` parameters."""
        for part, location in stage_outputs(value, declared):
            output = self.recording.add(Op.OUTPUT, self._access.operands([part], written), written)
            output.location = location
            if isinstance(declared, VariableSymbol):
                output.variable, output.is_declaration = declared.name, True

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > OUTLINE_STEPS:
            message = f"following the calls takes more than {OUTLINE_STEPS:,} steps, the limit"
            raise self._unit.tokens.error(self.recording.frame.function.at, message)

    def _run(
        self, function: Function, on_return: Callable[[Value, TokenRange], None] | None = None
    ) -> Value:
        """Follow the body of a function whose parameters have their values."""
        if len(self._calling) >= NESTING:
            raise self._unit.tokens.error(function.at, f"calls are nested more than {NESTING} deep")
        self._calling.append((function, self._state.bindings))
        state, returns = self._state, function.returns.bound(self._state.bindings)
        executor = Executor(
            self.recording,
            state,
            self._access,
            self._evaluator,
            self._count_step,
            returns,
            on_return,
        )
        call = self.recording.frame.call
        body = body_of(self._unit, function)
        result = executor.run(body, call.written if call else _name_of(function))
        self._calling.pop()
        return result

    def _call(
        self,
        call: Invocation,
        overloads: Sequence[Function],
        receiver: Reference | None,
        arguments: list[Reference],
    ) -> Value:
        """Follow a call into each overload that it may mean, and merge the results."""
        state, before = self._state, self._state.variables
        if before is None:
            return UNKNOWN
        values = [argument.read() for argument in arguments]
        if len(overloads) == 1:
            return self._call_one(call, overloads[0], receiver, arguments, values)
        results, paths, start = [], [], state.moment()
        for function in overloads:
            state.variables = dict(before)
            results.append(self._call_one(call, function, receiver, arguments, values))
            paths.append(state.variables)
        state.meet(paths, UNKNOWN, state.assigned_since(start), call.written)
        return merge(results)

    def _call_one(
        self,
        call: Invocation,
        function: Function,
        receiver: Reference | None,
        arguments: list[Reference],
        values: list[Value],
    ) -> Value:
        owner = self._owner(call, function, receiver)
        bindings = self._bindings(call, function, owner, arguments, values)
        # HLSL has no recursion, so a function that seems to call itself calls another overload.
        if (function, bindings) in self._calling or self._only_computes(function, values):
            self._unit.doubts.include(function.parameter_doubts)
            return join(data_in(value) for value in values if not choices_in(value))
        callee = Frame(self._unit.tokens, function, self.recording.frame, call, owner)
        return self._inline(call, callee, bindings, receiver, arguments, values)

    def _only_computes(self, function: Function, values: Sequence[Value]) -> bool:
        """Say whether it is enough to know that a function's result depends on its arguments.

        A function that returns whole numbers is always followed, since they may become an index.
        """
        return (
            function.this is None
            and (result := shape_of(function.returns)) is not None
            and "int" not in result.scalar
            and not any(parameter.is_output for parameter in function.parameters)
            and all(isinstance(value, NUMBERS) for value in values)
            and any(data_in(value).constant is None for value in values)
            and self._name_uses.only_computes(function)
        )

    def _inline(
        self,
        call: Invocation,
        callee: Frame,
        bindings: Bindings,
        receiver: Reference | None,
        arguments: list[Reference],
        values: list[Value],
    ) -> Value:
        """Follow a call into one function, and copy its `out` parameters and `this` back."""
        state, caller, function = self._state, self.recording.frame, callee.function
        self._count_step()
        this = receiver.read() if receiver else UNKNOWN
        # Two instances of a template share their variables' symbols, and one may call the other.
        is_reentered = any(function is active for active, _ in self._calling)
        callers_locals, start = state.locals() if is_reentered else {}, state.moment()
        with state.instance(bindings):
            if function.this:
                if isinstance(this, StructValue):
                    this = StructValue(callee.owner or this.type, this.known, this.rest)
                else:
                    this = shaped(data_in(this), function.this.type)
                state.set(function.this, this)
            passed = self._pass_arguments(call, function, values)
            self.recording.frame = caller.callees[call.name_at] = callee
            result = self._run(function)
            self.recording.frame = caller

        outputs = [
            (argument, state.get(parameter), before)
            for argument, parameter, before in zip(
                arguments, function.parameters, passed, strict=False
            )
            if parameter.is_output
        ]
        if receiver and function.this:
            outputs.append((receiver, state.get(function.this), this))
        state.forget_locals(start)
        for variable, held in callers_locals.items():
            state.set(variable, held)
        for target, value, before in outputs:
            if value is not None and value is not before:
                # A callee that takes a base leaves the caller's struct of the type that it was.
                if isinstance(value, StructValue) and isinstance(old := target.read(), StructValue):
                    value = value._replace(type=old.type)
                self._evaluator.assign(target, value, call.written)
        return result

    def _pass_arguments(
        self, call: Invocation, function: Function, values: list[Value]
    ) -> list[Value]:
        """Give each parameter its first value, and return those values."""
        state, parameters, passed = self._state, function.parameters, []
        for parameter, value in zip_longest(parameters, values[: len(parameters)]):
            if value is None:
                default = parameter.initializer
                value = UNKNOWN if default is None else self._evaluator.value(default)
            elif "out" in parameter.qualifiers and "in" not in parameter.qualifiers:
                value = UNKNOWN
            type = parameter.type.bound(state.bindings)
            passed.append(self._evaluator.convert(value, type, call.written))
            state.set(parameter, passed[-1])
        return passed

    def _owner(
        self, call: Invocation, function: Function, receiver: Reference | None
    ) -> HlslType | None:
        """Return the instance of the struct whose method is called.

        A call of a static method that names no struct means that of the method which calls it.
        """
        if function.owner is None:
            return None
        this = receiver.read() if receiver else UNKNOWN
        named = call.owner or (this.type if isinstance(this, StructValue) else None)
        named = named or self.recording.frame.owner
        return declaring(named, function) if named else None

    def _bindings(
        self,
        call: Invocation,
        function: Function,
        owner: HlslType | None,
        arguments: list[Reference],
        values: list[Value],
    ) -> Bindings:
        """Return what the parameters of a function template, and of its struct, stand for."""
        bindings = bindings_of(owner) if owner else {}
        if not function.template_parameters:
            return bindings
        declared = (argument.type for argument in arguments)
        types = list(map(argument_type, call.arguments, declared, values))
        given = bound_arguments(call.type_arguments, self._state.bindings)
        return {**bindings, **template_bindings(function, given, types)}


def _name_of(symbol: VariableSymbol | Function) -> TokenRange:
    return TokenRange(symbol.at, symbol.at)
