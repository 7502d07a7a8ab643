"""The order in which DXC's SPIR-V backend makes the counters of `RWStructuredBuffer`s.

`SpirvEmitter` makes a counter when the code that it is emitting first needs one. The emitter goes
by the text and not by what runs: it finishes one function before it starts that function's callees,
and it also emits code that can never be reached. So this file reads the syntax trees in the
emitter's order, and does not use the dataflow graph.
"""

from collections.abc import Iterable, Sequence

from ...readers.hlsl.following.overloads import with_definitions
from ...readers.hlsl.outline import Outline
from ...readers.hlsl.parsing import syntax
from ...readers.hlsl.parsing.builtin_types import Shape, shape_of
from ...readers.hlsl.parsing.constants import constant_of
from ...readers.hlsl.parsing.statements import body_of
from ...readers.hlsl.parsing.symbols import Function, VariableSymbol
from ...readers.hlsl.parsing.syntax import Expression
from ...readers.hlsl.parsing.types import HlslType
from ...readers.hlsl.resources import Global

_COUNTER_METHODS = ("IncrementCounter", "DecrementCounter")


def counters_on_demand(outline: Outline) -> dict[Global, str]:
    """Return the buffers that get a counter on demand, in order, each with its cause.

    A cause is a clause such as "main passes Lights to Shade".
    """
    buffers = {
        resource.symbol: resource
        for resource in outline.globals.resources
        if resource.resource_class.has_counter and not resource.resource_class.always_counts
    }
    if not buffers:
        return {}
    causes = _Emitter(outline, buffers).run()
    # A statement that did not parse has no tree, and a buffer that it counts with needs a counter.
    for entry in outline.entries:
        counted = entry.counters()
        for buffer in filter(counted.__contains__, buffers.values()):
            causes.setdefault(buffer, f"the shader counts with {buffer.variable.name}")
    return causes


class _Emitter:
    """Visits the code in the order of `SpirvEmitter`, and notes each request for a counter."""

    def __init__(self, outline: Outline, buffers: dict[VariableSymbol, Global]):
        self._outline = outline
        self._unit = outline.source.unit
        self._buffers = buffers
        self._causes: dict[Global, str] = {}
        self._queue = [entry.function for entry in outline.entries]
        self._function: Function | None = None

    def run(self) -> dict[Global, str]:
        for variable in self._unit.statics:
            self._declare(variable)
        for entry in self._outline.entries:
            names = entry.function.attributes.get("patchconstantfunc", ())
            self._enqueue(function for function in self._unit.functions if function.name in names)
        # Only a function that names a buffer can ask for its counter, so the search ends with them.
        unvisited = set(filter(self._names_a_buffer, self._unit.functions))
        for function in self._queue:
            if not unvisited:
                break
            unvisited.discard(function)
            self._function = function
            self._visit(body_of(self._unit, function))
        return self._causes

    def _names_a_buffer(self, function: Function) -> bool:
        if function.body is None:
            return False
        words = set(self._unit.tokens.texts[function.body.start : function.body.stop])
        return any(symbol.name in words for symbol in self._buffers)

    def _enqueue(self, functions: Iterable[Function]) -> None:
        for function in functions:
            if function.body is not None and function not in self._queue:
                self._queue.append(function)

    def _ask(self, expression: Expression | None, action: str) -> None:
        """Note a request if the expression is a buffer. `action` has `{}` for the buffer's name."""
        match expression:
            case syntax.Index(base=syntax.Name() as array) if array.variable.type.lengths:
                self._ask(array, action)
            case syntax.Cast(arguments=[operand]):
                self._ask(operand, action)
            case syntax.Name() if buffer := self._buffers.get(expression.variable):
                subject = self._function.name if self._function else "the initializer of a static"
                self._causes.setdefault(buffer, f"{subject} {action.format(buffer.variable.name)}")

    def _declare(self, variable: VariableSymbol) -> None:
        self._visit(variable.initializer)
        self._ask(variable.initializer, f"assigns {{}} to {variable.name}")

    def _visit(self, node: object) -> None:
        match node:
            case syntax.Declare():
                for variable in node.variables:
                    self._declare(variable)
            case syntax.If():
                self._visit_if(node)
            case syntax.Loop() if node.tests_first:
                self._visit([node.condition, node.body, node.step])
            case syntax.Loop():
                self._visit([node.body, node.condition])
            case syntax.Switch():
                self._visit([node.selector, *(case.body for case in node.cases)])
            case syntax.Jump():
                self._ask(node.value, "returns {}")
                self._visit(node.value)
            case syntax.Assignment():
                self._ask(node.value, "assigns {} to a variable")
                self._visit([node.value, node.target])
            case syntax.Index():
                self._visit([node.subscript, node.base])
                self._enqueue(_methods(self._type_of(node.base), "operator[]"))
            case syntax.Operation():
                self._visit([node.first, node.rest])
                for operator, _ in node.rest:
                    self._enqueue(_methods(self._type_of(node.first), f"operator{operator}"))
            case syntax.Invocation():
                self._visit_call(node)
            case list() | tuple() if not isinstance(node, HlslType):
                for child in node:
                    self._visit(child)

    def _visit_if(self, statement: syntax.If) -> None:
        """Visit the arms of an `if`, except those that a constant condition rules out."""
        for condition, arm, _ in statement.arms:
            constant = constant_of(condition)
            if constant is None:
                self._visit([condition, arm])
            elif constant:
                self._visit(arm)
                return
        self._visit(statement.otherwise)

    def _visit_call(self, call: syntax.Invocation) -> None:
        callees = self._callees(call)
        self._visit(call.receiver)
        for argument in call.arguments:
            self._visit(argument)
            if callees:
                self._ask(argument, f"passes {{}} to {call.name}")
        if call.name in _COUNTER_METHODS:
            self._ask(call.receiver, f"calls {{}}.{call.name}")
        self._enqueue(callees)

    def _callees(self, call: syntax.Invocation) -> list[Function]:
        """Return the overloads that best fit the arguments whose types are known."""
        overloads: Sequence[Function] = with_definitions(call.overloads)
        if call.receiver:
            if receiver := call.owner or self._type_of(call.receiver):
                overloads = _methods(receiver, call.name)
            if not overloads and (not receiver or receiver.is_parameter):
                # The receiver's type is unknown, so any method of that name may be meant.
                methods = (function for function in self._unit.functions if function.this)
                overloads = [method for method in methods if method.name == call.name]
        types = [self._type_of(argument) for argument in call.arguments]
        scores = {
            function: _fit(function, types)
            for function in overloads
            if function.body is not None and len(function.parameters) >= len(types)
        }
        return [function for function, score in scores.items() if score == max(scores.values())]

    def _type_of(self, expression: Expression) -> HlslType | None:
        """Return the type of an expression where declarations alone give it."""
        match expression:
            case syntax.Name():
                return expression.variable.type
            case syntax.Cast():
                return expression.type
            case syntax.Index() if base := self._type_of(expression.base):
                return base.element if base.lengths else base.contents
            case syntax.Member() if base := self._type_of(expression.base):
                if (shape := shape_of(base)) and not shape.columns:
                    return HlslType(f"{shape.scalar}{len(expression.name)}")
                return (base if base.struct else base.contents or base).field(expression.name)
            case syntax.Invocation() if callees := self._callees(expression):
                return callees[0].returns
        return None


def _methods(type: HlslType | None, name: str) -> list[Function]:
    holder = type and (type if type.struct else type.contents)
    return holder.methods(name) if holder else []


def _fit(function: Function, types: Sequence[HlslType | None]) -> tuple[bool, int]:
    """Rank an overload: first by its number of parameters, then by how many types it matches."""
    pairs = zip(types, function.parameters, strict=False)
    matches = sum(_identity(type) == _identity(parameter.type) for type, parameter in pairs if type)
    return len(function.parameters) == len(types), matches


def _identity(type: HlslType) -> Shape | str:
    return shape_of(type) or type.name
