"""One walk through the code: from a function, and into each that it calls."""

from collections.abc import Sequence
from itertools import zip_longest

from ....limits import NESTING, OUTLINE_STEPS
from ..parsing.builtin_types import holds_resources, shape_of
from ..parsing.statements import parse_body
from ..parsing.symbols import Bindings, Function, HlslType, VariableSymbol
from ..parsing.syntax import Block, Call
from ..parsing.unit import Unit
from ..resources import Globals
from .access import Access
from .expressions import Evaluator
from .graph import Graph, Op
from .intrinsics import stage_input
from .mentions import Mentions
from .reference import Reference
from .state import State
from .statements import Executor
from .values import UNKNOWN, Data, Record, Value, choices_in, data_in, join, merge, shaped


class Walk:
    def __init__(
        self, unit: Unit, globals: Globals, mentions: Mentions, bodies: dict[Function, Block]
    ):
        self.graph = Graph()
        self._unit = unit
        self._mentions = mentions
        self._bodies = bodies
        """Those parsed so far, by any walk."""
        self._state = State(self.graph, unit.changing_statics)
        self._access = Access(self.graph, globals)
        self._evaluator = Evaluator(
            self.graph, self._state, self._access, mentions, unit.doubts, self._call
        )
        self._calling: list[Function] = []
        self._steps = 0

    def initialize_statics(self) -> None:
        for variable in self._state.statics:
            self._evaluator.variable(variable, variable.at).read()

    def enter(self, function: Function, is_stage: bool) -> None:
        """Follow a function whose callers are unknown, so that all its results matter."""
        graph, state, at = self.graph, self._state, function.at
        state.variables = {} if state.variables is None else state.variables
        for parameter in function.parameters:
            type = parameter.type
            if is_stage and holds_resources(type):
                message = (
                    f"{parameter.name} is a resource that is passed to an entry point, which"
                    " the outline cannot place"
                )
                raise self._unit.tokens.error(parameter.at, message)
            is_input = is_stage and "out" not in parameter.qualifiers
            state.set(
                parameter,
                stage_input(graph, parameter, type) if is_input else shaped(UNKNOWN, type),
            )
        try:
            results = [self._run(function)]
        except RecursionError:
            raise self._unit.tokens.error(
                at, f"the code of {function.name} is nested too deeply"
            ) from None
        results += [state.get(own) or UNKNOWN for own in function.parameters if own.is_output]
        planes = (
            function.scope.lookup(str(own)) for own in function.attributes.get("clipplanes", ())
        )
        results += [
            self._evaluator.variable(own, at).read()
            for own in planes
            if isinstance(own, VariableSymbol)
        ]
        graph.add(
            Op.OUTPUT,
            self._access.sources(results, at),
            function.body.stop if function.body else at,
        )

    def _count_step(self, at: int) -> None:
        self._steps += 1
        if self._steps > OUTLINE_STEPS:
            message = f"following the calls takes more than {OUTLINE_STEPS:,} steps, the limit"
            raise self._unit.tokens.error(at or self._calling[-1].at, message)

    def _run(self, function: Function) -> Value:
        if function not in self._bodies:
            self._bodies[function] = parse_body(self._unit, function)
        if len(self._calling) >= NESTING:
            raise self._unit.tokens.error(function.at, f"calls are nested more than {NESTING} deep")
        self._calling.append(function)
        state, returns = self._state, function.returns.bound(self._state.bindings)
        executor = Executor(
            self.graph, state, self._access, self._evaluator, self._count_step, returns
        )
        result = executor.run(self._bodies[function], function.at)
        self._calling.pop()
        return result

    def _call(
        self,
        call: Call,
        overloads: Sequence[Function],
        receiver: Reference | None,
        arguments: list[Reference],
    ) -> Value:
        """Where several overloads remain, any of them may be the one."""
        state, results, paths = self._state, list[Value](), []
        before, start = state.variables, state.mark()
        if before is None:
            return UNKNOWN
        values = [own.read() for own in arguments]
        for function in overloads:
            state.variables = dict(before) if len(overloads) > 1 else before
            if function in self._calling or self._only_computes(function, values):
                # HLSL has no recursion, so such a call means another overload or an intrinsic.
                data = join(
                    self._access.data(own, call.at) for own in values if not choices_in(own)
                )
                results.append(data)
            else:
                results.append(self._inline(call, function, receiver, arguments, values))
            paths.append(state.variables)
        state.meet(paths, UNKNOWN, state.assigned_since(start), call.at)
        return merge(results)

    def _only_computes(self, function: Function, values: Sequence[Value]) -> bool:
        """Whether it is enough to know that its result depends on its arguments."""
        return (
            shape_of(function.returns) is not None
            and function.this is None
            and not any(own.is_output for own in function.parameters)
            and all(
                isinstance(own, Data) or (isinstance(own, Record) and not own.type)
                for own in values
            )
            and any(data_in(own).constant is None for own in values)
            and self._mentions.only_computes(function)
        )

    def _inline(
        self,
        call: Call,
        function: Function,
        receiver: Reference | None,
        arguments: list[Reference],
        values: list[Value],
    ) -> Value:
        state, at = self._state, call.at
        self._count_step(at)
        this = receiver.read() if receiver else UNKNOWN
        outer, start = state.bindings, state.mark()
        state.bindings = self._bindings(call, function, this, values)
        if function.this:
            is_known = isinstance(this, Record)
            this = this if is_known else shaped(data_in(this), function.this.type)
            state.set(function.this, this)
        for parameter, value in zip_longest(
            function.parameters, values[: len(function.parameters)]
        ):
            if value is None:
                default = parameter.initializer
                value = UNKNOWN if default is None else self._evaluator.value(default)
            elif "out" in parameter.qualifiers and "in" not in parameter.qualifiers:
                value = UNKNOWN
            state.set(
                parameter, self._access.converted(value, parameter.type.bound(state.bindings), at)
            )
        result = self._run(function)
        state.bindings = outer
        pairs = zip(arguments, function.parameters, strict=False)
        outputs = [(target, state.get(own)) for target, own in pairs if own.is_output]
        if receiver and function.this and (changed := state.get(function.this)) is not this:
            outputs.append((receiver, changed))
        state.forget_locals(start)
        for target, value in outputs:
            if value is not None:
                self._evaluator.assign(target, value, at)
        return result

    def _bindings(
        self, call: Call, function: Function, this: Value, values: list[Value]
    ) -> Bindings:
        """Template parameters are known from the object, from `<...>`, or from an argument."""
        bindings = dict(this.type.bindings) if isinstance(this, Record) and this.type else {}
        for parameter, value in zip(function.parameters, values, strict=False):
            if parameter.type.is_parameter and isinstance(value, Record) and value.type:
                bindings[parameter.type.name] = value.type
        given = HlslType("", call.type_arguments).bound(self._state.bindings).arguments
        return bindings | dict(zip(function.template_parameters, given, strict=False))
