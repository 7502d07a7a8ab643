"""Works out what an expression stands for, and records what it does on the way."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import filterfalse

from ..parsing.builtin_names import is_resource_method
from ..parsing.builtin_types import shape_of
from ..parsing.constants import apply_binary, apply_unary
from ..parsing.doubts import Doubts
from ..parsing.symbols import Function, HlslType, Storage, VariableSymbol
from ..parsing.syntax import (
    Assignment,
    Builtin,
    Call,
    Cast,
    Conditional,
    Expression,
    Index,
    Initializers,
    Literal,
    Member,
    Name,
    Operation,
    Unary,
)
from .access import Access
from .builtin_calls import BuiltinCalls
from .graph import Graph, Node, Op
from .intrinsics import HEAPS, has_effect
from .mentions import Mentions
from .overloads import closest, methods_of, suitable, written_shape
from .reference import Reference, Update, read_only
from .state import State
from .values import (
    UNKNOWN,
    Data,
    Elements,
    Handles,
    Record,
    Slice,
    Value,
    data_in,
    element,
    join,
    map_data,
    member,
    merge,
    shaped,
    shortened,
    with_element,
    with_member,
)

_LONG_CHAIN = 32
"""Of operators. A shorter one is not worth shortening."""

CallFunction = Callable[[Call, Sequence[Function], Reference | None, list[Reference]], Value]


class Evaluator:
    def __init__(
        self,
        graph: Graph,
        state: State,
        access: Access,
        mentions: Mentions,
        doubts: Doubts,
        call: CallFunction,
    ):
        self._graph = graph
        self._state = state
        self._access = access
        self._mentions = mentions
        self._doubts = doubts
        self._call_function = call
        self._builtins = BuiltinCalls(graph, state, access, self.assign)
        self._given: set[Node | Slice] = set()
        """The resources that have been given to a variable."""

    def value(self, expression: Expression) -> Value:
        match expression:
            case Name():
                return self._read(expression.variable, expression.at)
            case Literal():
                return Data((), expression.value)
            case Member() | Index():
                return self.reference(expression).read()
            case Builtin(name, at):
                return self._builtin(name, at)
            case Call():
                return self.call(expression)
            case Cast(type, arguments):
                return self._cast(type.bound(self._state.bindings), arguments)
            case Unary(symbol, operand):
                data = self.data(operand)
                return Data(data.sources, apply_unary(symbol, data.constant))
            case Operation():
                return self._operation(expression)
            case Conditional():
                return self._conditional(expression)
            case Assignment():
                return self._assignment(expression)
            case Initializers(items):
                return Elements(tuple(map(self.value, items)))

    def data(self, expression: Expression, at: int = 0) -> Data:
        return self._access.data(self.value(expression), getattr(expression, "at", at))

    def _builtin(self, name: str, at: int) -> Value:
        if name in HEAPS:
            self._doubts.add(at, f"{name} is used without an index", "that use is left out")
        elif has_effect(name):
            self._graph.add(Op.EFFECT, (), at)
        return UNKNOWN

    def _cast(self, type: HlslType, arguments: list[Expression]) -> Value:
        values = [self.value(own) for own in arguments]
        at = getattr(arguments[0], "at", 0) if arguments else 0
        shape = shape_of(type)
        if shape and not shape.columns and 1 < shape.rows == len(values) <= len("xyzw"):
            known = {
                axis: self._access.data(v, at) for axis, v in zip("xyzw", values, strict=False)
            }
            apart = {axis: Data(own.sources) for axis, own in known.items()}
            return Record(None, apart, join(apart.values()))
        return self._access.converted(
            values[0] if len(values) == 1 else Elements(tuple(values)), type, at
        )

    def _operation(self, operation: Operation) -> Value:
        left, at = self.value(operation.first), operation.at
        for count, (symbol, operand) in enumerate(operation.rest, 1):
            if count % _LONG_CHAIN == 0:
                left = shortened(left, self._graph, at)
            right = self.value(operand)
            if symbol == ",":
                left = right
            elif (result := self._overloaded(f"operator{symbol}", left, right, at)) is not None:
                left = result
            else:
                a, b = self._access.data(left, at), self._access.data(right, at)
                constant = apply_binary(symbol, a.constant, b.constant)
                left = join([a, b]) if constant is None else Data((), constant)
        return left

    def _overloaded(self, name: str, left: Value, right: Value, at: int) -> Value | None:
        if not (isinstance(left, Record) and (overloads := methods_of(left, name))):
            return None
        call = Call(name, overloads, None, (), [], at)
        return self._call_function(call, overloads, read_only(left), [read_only(right)])

    def _conditional(self, conditional: Conditional) -> Value:
        """Both sides are followed, since before HLSL 2021 both run."""
        condition = self.data(conditional.condition, conditional.at)
        state = self._state
        before, start = state.fork(), state.mark()
        sides = [self.value(conditional.if_true), self.value(conditional.if_false)]
        state.meet(
            [before, state.variables], condition, state.assigned_since(start), conditional.at
        )
        if condition.constant is not None:
            return map_data(sides[0 if condition.constant else 1], lambda own: Data(own.sources))
        return merge(sides, condition)

    def _assignment(self, assignment: Assignment) -> Value:
        target, at = self.reference(assignment.target), assignment.at
        value = self.value(assignment.value)
        if assignment.reads_target:
            value = join(self._access.data(own, at) for own in (target.read(), value))
        return self.assign(target, value, at)

    def assign(self, target: Reference, value: Value, at: int) -> Value:
        if target.type:
            value = self._access.converted(value, target.type, at)
        value = self._named(value, target.name, at)
        target.update(lambda old: value)
        return value

    def _named(self, value: Value, name: str, at: int) -> Value:
        """A value that is assigned becomes a node with the variable's name."""
        if not name:
            return value
        if isinstance(value, Handles):
            for node in filterfalse(self._given.__contains__, value.choices):
                self._given.add(node)
                if isinstance(node, Node) and node.op == Op.HEAP and not node.name:
                    node.name = name
            return value
        if isinstance(value, Record) and not value.known:
            return value._replace(rest=data_in(self._named(value.rest, name, at)))
        if not isinstance(value, Data) or not value.sources:
            return value
        (node, *others) = value.sources
        if others or node.name or node.op == Op.CARRY:
            node = self._graph.add(Op.COMPUTE, value.sources, at)
        node.name = name
        return Data((node,))

    def reference(self, expression: Expression) -> Reference:
        match expression:
            case Name(variable, at):
                return self.variable(variable, at)
            case Member(base, name, at):
                return self._member(self.reference(base), name, at)
            case Index(Builtin(name), subscript, at) if name in HEAPS:
                return read_only(self._access.from_heap(HEAPS[name], self.value(subscript), at))
            case Index(base, subscript, at):
                return self._index(self.reference(base), self.value(subscript), at)
            case Cast(type, [Name() | Member() | Index() as inner]):
                return self._viewed_as(
                    self.reference(inner), type.bound(self._state.bindings), inner.at
                )
        return read_only(self.value(expression))

    def _must_have(self, type: HlslType | None, name: str, at: int) -> None:
        """A template may inherit from its parameter, so its members are not all known."""
        struct = type.struct if type and not type.lengths else None
        if struct and struct.is_complete and not (struct.parameters or struct.scope.member(name)):
            what = f"{type} has no member {name}"
            self._doubts.unknown_name(at, name, what, struct.scope.names)

    def variable(self, variable: VariableSymbol, at: int) -> Reference:
        state = self._state
        type = variable.type.bound(state.bindings)

        read = partial(self._read, variable, at)

        def update(change: Update) -> None:
            if variable.storage == Storage.SHARED:  # Other threads read it, in any order.
                self._graph.add(Op.EFFECT, self._access.sources([change(UNKNOWN)], at), at)
            else:
                state.set(variable, change(read()))

        return Reference(read, update, type, variable.name)

    def _read(self, variable: VariableSymbol, at: int) -> Value:
        own = self._state.get(variable)
        return self._first_value(variable, at) if own is None else own

    def _first_value(self, variable: VariableSymbol, at: int) -> Value:
        state = self._state
        type = variable.type.bound(state.bindings)
        if variable.constant is not None:
            return Data((), variable.constant)
        if variable.storage in (Storage.LOCAL, Storage.FIELD):
            given = state.bindings.get(variable.name)
            return shaped(Data((), given if isinstance(given, int) else None), type)
        state.initial[variable] = shaped(UNKNOWN, type)  # In case its initializer names it.
        if variable.storage == Storage.UNIFORM:
            state.initial[variable] = self._access.uniform(variable, at)
        elif variable.initializer is not None:
            value = self._access.converted(self.value(variable.initializer), type, variable.at)
            state.initial[variable] = self._named(value, variable.name, variable.at)
        return state.initial[variable]

    def _member(self, base: Reference, name: str, at: int) -> Reference:
        self._must_have(base.type, name, at)
        whole = base.read()
        if isinstance(whole, Handles) and name in ("mips", "sample"):
            return read_only(whole)
        if isinstance(whole, Handles):
            whole = self._access.read(whole, (), at)
        if isinstance(whole, Record):
            own, type = member(whole, name), whole.type.field(name) if whole.type else None
        else:
            own, type = Data(self._access.data(whole, at).sources), None
        if base.resource:
            return base._replace(read=lambda: own, type=None)

        def update(change: Update) -> None:
            base.update(lambda old: with_member(old, name, change(own)))

        return Reference(lambda: own, update, type, base.name and f"{base.name}.{name}")

    def _viewed_as(self, base: Reference, type: HlslType, at: int) -> Reference:
        """A cast can be assigned to, and then changes a part of what it casts."""
        own = self._access.converted(base.read(), type, at)

        def update(change: Update) -> None:
            base.update(lambda old: merge([old, change(own)]))

        return Reference(lambda: own, update, resource=base.resource)

    def _index(self, base: Reference, index: Value, at: int) -> Reference:
        whole, access = base.read(), self._access
        if isinstance(whole, Handles):
            own = access.subscript(whole, index, at)
            return (
                read_only(own)
                if isinstance(own, Handles)
                else self._inside(whole, [index], own, at)
            )
        if (result := self._overloaded("operator[]", whole, index, at)) is not None:
            return read_only(result)
        subscript = access.data(index, at)
        own = (
            element(whole, subscript)
            if isinstance(whole, Elements)
            else join([data_in(whole), subscript])
        )
        if base.resource:
            return self._inside(base.resource[0], [*base.resource[1], index], own, at)

        def update(change: Update) -> None:
            base.update(lambda old: with_element(old, subscript, change(own)))

        type = base.type.element if base.type and base.type.lengths else None
        return Reference(lambda: own, update, type, base.name)

    def _inside(self, handles: Handles, indices: list[Value], own: Value, at: int) -> Reference:
        def update(change: Update) -> None:
            self._access.write(handles, [*indices, change(UNKNOWN)], at)

        return Reference(lambda: own, update, resource=(handles, indices))

    def call(self, call: Call, is_statement: bool = False) -> Value:
        receiver = self.reference(call.receiver) if call.receiver else None
        arguments = [self.reference(own) for own in call.arguments]
        overloads = call.overloads
        if receiver:
            self._must_have(receiver.type, call.name, call.at)
            target = receiver.read()
            if isinstance(target, Handles) and is_resource_method(call.name):
                return self._builtins.method(call, target, arguments)
            if isinstance(target, Handles):  # A ConstantBuffer has the methods of its struct.
                target = self._access.read(target, (), call.at)
                receiver = read_only(target)
                if not methods_of(target, call.name):
                    what = f"this resource has no method {call.name}"
                    self._doubts.unknown_name(call.at, call.name, what)
            overloads = methods_of(target, call.name) or overloads
            if not overloads and not (receiver.type and receiver.type.name[:1].isupper()):
                overloads = self._mentions.methods(call.name)  # Its type is not known.
        if overloads := suitable(overloads, [own.read() for own in arguments]):
            shapes = [
                written_shape(a, own.type) for a, own in zip(call.arguments, arguments, strict=True)
            ]
            return self._call_function(call, closest(overloads, shapes), receiver, arguments)
        if call.name in HEAPS:
            self._builtin(call.name, call.at)
        return self._builtins.intrinsic(call, receiver, arguments, is_statement)
