"""Works out what an expression stands for, and records what it does on the way."""

from collections.abc import Callable, Sequence
from functools import partial

from ....dataflow.node import Op
from ....model.heap import Heap
from ..parsing.builtin_names import is_builtin_name, is_resource_method
from ..parsing.builtin_types import holds_resources
from ..parsing.constants import constant_in, constant_of, table_entry
from ..parsing.doubts import Doubts
from ..parsing.instances import field_type, methods_named
from ..parsing.numbers import apply_binary, apply_unary, choose
from ..parsing.symbols import Function, Storage, VariableSymbol
from ..parsing.syntax import (
    Assignment,
    Builtin,
    Cast,
    Conditional,
    Expression,
    Index,
    Initializers,
    Invocation,
    Literal,
    Member,
    Name,
    NumberTable,
    Operation,
    SizeOf,
    StaticMember,
    TokenRange,
    Unary,
)
from ..parsing.types import HlslType, bound_arguments
from .builtin_calls import BuiltinCalls
from .conversion import Converter
from .intrinsics import HEAPS, has_effect
from .name_uses import NameUses
from .overloads import (
    argument_type,
    closest,
    found_by_arguments,
    methods_of,
    specialized,
    suitable,
    takes_only_numbers,
    written_shape,
)
from .recording import Recording, SourceNode
from .references import (
    CastReference,
    Contents,
    ContentsReference,
    ElementReference,
    MemberReference,
    Reference,
    Update,
    VariableReference,
)
from .resource_access import ResourceAccess
from .state import State
from .values import (
    AXES,
    NUMBERS,
    UNKNOWN,
    Data,
    Elements,
    Handles,
    StructValue,
    Value,
    Vector,
    by_component,
    data_in,
    element,
    join,
    map_data,
    member,
    merge,
    shaped,
    shortened,
    swizzled,
    value_of,
)
from .written_index import Subscript

_LONG_CHAIN = 32
"""In a chain of operators, the list of sources is shortened after each run of this many."""

CallFunction = Callable[[Invocation, Sequence[Function], Reference | None, list[Reference]], Value]


class Evaluator:
    """Follows expressions. It leaves a call of a defined function to `call_function`."""

    def __init__(
        self,
        recording: Recording,
        state: State,
        access: ResourceAccess,
        name_uses: NameUses,
        doubts: Doubts,
        call_function: CallFunction,
        short_circuits: bool,
    ):
        """Before HLSL 2021, both sides of `?:`, `&&` and `||` run, whatever the condition is."""
        self._short_circuits = short_circuits
        self._recording = recording
        self._state = state
        self._access = access
        self._name_uses = name_uses
        self._doubts = doubts
        self._call_function = call_function
        self._builtins = BuiltinCalls(recording, state, access, self.assign)
        self._converter = Converter(access)
        self.convert = self._converter.convert

    def value(self, expression: Expression) -> Value:
        match expression:
            case Name():  # The commonest kinds come first.
                return self._read(expression.variable, expression.written)
            case Member() | Index() | StaticMember():
                return self.reference(expression).read()
            case Operation():
                return self._operation(expression)
            case Literal():
                return Data((), expression.value)
            case Invocation():
                return self.call(expression)
            case Assignment():
                return self._assignment(expression)
            case SizeOf():
                return Data((), constant_of(expression, self._state.bindings))
            case Builtin(name, written):
                return self._builtin(name, written)
            case Cast(type, arguments, written):
                values = [self.value(argument) for argument in arguments]
                type = type.bound(self._state.bindings)
                return self._converter.construct(type, arguments, values, written)
            case Unary(symbol, operand):
                numbers = self._numbers(self.value(operand), operand.written)
                return by_component([numbers], partial(_apply_unary, symbol))
            case Conditional():
                return self._conditional(expression)
            case Initializers(items):
                return Elements(tuple(map(self.value, items)))
            case NumberTable():
                return UNKNOWN

    def data(self, expression: Expression) -> Data:
        return self._access.data(self.value(expression), expression.written)

    def _numbers(self, value: Value, written: TokenRange) -> Data | Vector:
        return value if isinstance(value, NUMBERS) else self._access.data(value, written)

    def _builtin(self, name: str, written: TokenRange) -> Value:
        """Follow a name that the shader does not declare, and that is not called or indexed."""
        if name in HEAPS:
            what = f"{name} is used without an index"
            self._doubts.add(written.first, what, "that use is left out")
        elif has_effect(name):
            self._recording.add(Op.EFFECT, (), written)
        return UNKNOWN

    def _operation(self, operation: Operation) -> Value:
        left, written = self.value(operation.first), operation.written
        for count, (symbol, operand) in enumerate(operation.rest, 1):
            if count % _LONG_CHAIN == 0:
                left = shortened(left, self._recording, written)
            if symbol in ("&&", "||") and isinstance(left, Data):
                runs = left if symbol == "&&" else _apply_unary("!", left)
                right = self._value_if(runs, operand)
            else:
                right = self.value(operand)
            if symbol == ",":
                left = right
            elif isinstance(left, Data) and isinstance(right, Data):
                left = _apply_binary(symbol, left, right)
            elif overloads := methods_of(left, name := f"operator{symbol}"):
                receiver = operation.first if count == 1 else None
                call = Invocation(name, overloads, receiver, (), [operand], written, written.first)
                left = self._call_overloads(call, overloads, Reference(left), [Reference(right)])
            else:
                sides = self._numbers(left, written), self._numbers(right, operand.written)
                left = by_component(sides, partial(_apply_binary, symbol))
        return left

    def _value_if(self, condition: Data, expression: Expression) -> Value:
        """Follow an operand that runs only if a condition holds."""
        recording, state = self._recording, self._state
        if not self._short_circuits or condition.constant:
            return self.value(expression)
        if condition.constant == 0:
            return Data((), constant_of(expression, state.bindings))
        first_event, before, start = len(recording.events), state.fork(), state.moment()
        value = self.value(expression)
        recording.guard_since(first_event, condition.sources, expression.written)
        paths = [before, state.variables]
        state.meet(paths, condition, state.assigned_since(start), expression.written)
        return value

    def _conditional(self, conditional: Conditional) -> Value:
        condition = self.data(conditional.condition)
        sides = [
            self._value_if(condition, conditional.if_true),
            self._value_if(_apply_unary("!", condition), conditional.if_false),
        ]
        if condition.constant is None:
            return merge(sides, condition)
        if isinstance(sides[0], Data) and isinstance(sides[1], Data):
            constant = choose(condition.constant, sides[0].constant, sides[1].constant)
            if constant is not None:
                return Data((), constant)
        return map_data(sides[0 if condition.constant else 1], lambda data: Data(data.sources))

    def _assignment(self, assignment: Assignment) -> Value:
        target, written = self.reference(assignment.target), assignment.written
        value = self.value(assignment.value)
        if not assignment.reads_target:
            return self.assign(target, value, written, assignment.value.written)
        sides = [self._numbers(side, written) for side in (target.read(), value)]
        return self.assign(target, by_component(sides, lambda *parts: join(parts)), written)

    def assign(
        self, target: Reference, value: Value, written: TokenRange, given: TokenRange | None = None
    ) -> Value:
        """Store a value in `target`, converted to its type, and return the stored value.

        `written` is the whole assignment, and `given` its right side if that is all there is.
        """
        if type := target.type:
            value = self.convert(value, type, written)
        if name := target.name:
            value = self._named(value, name, given or written)
        target.update(lambda old: value, written)
        return value

    def _named(self, value: Value, name: str, written: TokenRange) -> Value:
        """Give a value that is assigned a node with the variable's name."""
        match value:
            case Data():
                return self._named_data(value, name, written)
            case Vector(components):
                # Components that come from the same nodes share one, such as `color.xyz`.
                letters: dict[Data, str] = {}
                for letter, component in zip(AXES, components, strict=False):
                    letters[component] = letters.get(component, "") + letter
                named = {}
                for data, axes in letters.items():
                    part = f"{name}.{axes}" if len(letters) > 1 else name
                    named[data] = self._named_data(data, part, written)
                return Vector(tuple(named[component] for component in components))
            case StructValue(known=known) if not known:
                return value._replace(rest=self._named_data(value.rest, name, written))
            case Handles([SourceNode(variable="", declared=Heap()) as handle]):
                handle.variable = name
        return value

    def _named_data(self, data: Data, name: str, written: TokenRange) -> Data:
        """Give the name to the node of the expression at `written`, or else to a new node."""
        if not data.sources:
            return data
        node, frame = data.sources[0], self._recording.frame
        is_that_expression = node.written == written and node.frame is frame and not node.variable
        if not (data.is_copy and is_that_expression):
            op = Op.JOIN if data.is_copy else Op.ARITHMETIC
            node = self._recording.add(op, data.sources, written)
            node.copies_mark = data.copies_mark
        node.variable = name
        return value_of(node)

    def reference(self, expression: Expression) -> Reference:
        """Follow an expression that may be assigned to."""
        match expression:
            case Name():
                return self.variable(expression.variable, expression.written)
            case Member():
                base = self.reference(expression.base)
                return self._member(base, expression.name, expression.written)
            case StaticMember():
                return self._static_member(expression)
            case Index(Builtin(name), index, written) if name in HEAPS:
                subscript = Subscript(index, self._recording.frame)
                value = self.value(index)
                return Reference(self._access.from_heap(HEAPS[name], value, subscript, written))
            case Index():
                return self._index(self.reference(expression.base), expression)
            case Cast(type, [Name() | Member() | Index() as inner], written):
                viewed = self.reference(inner)
                value = self.convert(viewed.read(), type.bound(self._state.bindings), written)
                return CastReference(value, viewed)
        return Reference(self.value(expression))

    def _static_member(self, expression: StaticMember) -> Reference:
        state, (owner, name, written) = self._state, expression
        owner = owner.bound(state.bindings)
        variable, holder = owner.member(name)
        if not isinstance(variable, VariableSymbol):
            self._must_have(owner, name, written.last)
        elif not variable.is_static_const:
            return self.variable(variable, written)
        elif owner.is_concrete:
            with state.instance(holder.bindings):
                return Reference(self._read(variable, written))
        return Reference(UNKNOWN)

    def _must_have(self, type: HlslType | None, name: str, at: int) -> None:
        """Report a member that a struct does not have, if all of its members are known.

        A template may inherit from its parameter, so its members are not all known.
        """
        if type is None or type.lengths or not (struct := type.struct) or struct.parameters:
            return
        if struct.is_complete and not (struct.scope.member(name) or type.member(name)[0]):
            what = f"{type} has no member {name}"
            self._doubts.unknown_name(at, name, what, struct.scope.names.keys)

    def variable(self, variable: VariableSymbol, written: TokenRange) -> VariableReference:
        type = variable.type.bound(self._state.bindings)
        return VariableReference(variable, type, written, self._read, self._write)

    def _write(self, target: VariableReference, change: Update, assignment: TokenRange) -> None:
        variable = target.variable
        if variable.storage is Storage.SHARED:  # Other threads read it, in any order.
            operands = self._access.operands([change(UNKNOWN)], assignment)
            self._recording.add(Op.EFFECT, operands, assignment)
            return
        if variable.storage is Storage.UNIFORM and holds_resources(variable.type):
            self._doubts.assignment_to_uniform(
                assignment.first, variable.name, is_initializer=False
            )
        self._recording.frame.reassigned.add(variable)
        self._state.set(variable, change(target.read()))

    def _read(self, variable: VariableSymbol, written: TokenRange) -> Value:
        state = self._state
        if (value := state.get(variable)) is not None:
            return value
        if (constant := constant_in(variable, state.bindings)) is not None:
            return Data((), constant)
        if variable.storage == Storage.UNIFORM:
            return self._access.uniform(variable, written)
        type = variable.type.bound(state.bindings)
        if variable.storage in (Storage.LOCAL, Storage.FIELD):
            return shaped(UNKNOWN, type)
        state.initial[variable] = shaped(UNKNOWN, type)  # Its own initializer may name it.
        if initializer := variable.initializer:
            state.initial[variable] = self._initial_value(variable, initializer, type)
        # Each instance of a template has its own value for a constant, so that is not kept.
        return state.initial.pop(variable) if variable.is_dependent else state.initial[variable]

    def _initial_value(
        self, variable: VariableSymbol, initializer: Expression, type: HlslType
    ) -> Value:
        """Evaluate the initializer of a static global.

        A static global is initialized before the entry point runs, outside every call.
        """
        recording, frame = self._recording, self._recording.frame
        recording.frame = frame.entry
        value = self.convert(self.value(initializer), type, initializer.written)
        value = self._named(value, variable.name, initializer.written)
        recording.frame = frame
        return value

    def _member(self, base: Reference, name: str, written: TokenRange) -> Reference:
        whole, struct = base.read(), None
        if isinstance(whole, Handles):
            if name in ("mips", "sample"):
                return Reference(whole)
            whole = self._access.read(whole, (), written)
        if isinstance(whole, StructValue):
            struct = whole.type
            if field_type(struct, name) is None:
                self._must_have(base.type, name, written.last)
            value = self._access.narrowed(whole, member(whole, name), f".{name}", UNKNOWN, written)
        else:
            value = swizzled(self._numbers(whole, written), name)
        reference = MemberReference(value, base, name, struct)
        if base.inside is None:
            return reference
        contents = base.inside._replace(path=f"{base.inside.path}.{name}")
        return ContentsReference(value, contents, self._access, reference.type)

    def _index(self, base: Reference, expression: Index) -> Reference:
        access, written = self._access, expression.written
        index, whole = self.value(expression.subscript), base.read()
        if isinstance(whole, Handles):
            subscript = Subscript(expression.subscript, self._recording.frame)
            value = access.subscript(whole, index, subscript, written)
            if isinstance(value, Handles):
                return Reference(value)
            return ContentsReference(value, Contents(whole, [index]), access)
        if isinstance(whole, StructValue) and (overloads := methods_of(whole, "operator[]")):
            arguments = [expression.subscript]
            call = Invocation(
                "operator[]", overloads, expression.base, (), arguments, written, written.last
            )
            return Reference(
                self._call_overloads(call, overloads, Reference(whole), [Reference(index)])
            )
        offset = access.data(index, expression.subscript.written)
        if isinstance(whole, Elements):
            value = element(whole, offset)
        elif isinstance(whole, Vector):
            value = element(Elements(whole.components), offset)
        elif (entry := table_entry(expression.base, offset.constant)) is not None:
            value = Data((), entry)
        else:
            value = join([data_in(whole), offset])
        step = f"[{'' if offset.position is None else offset.position}]"
        if (base.type and base.type.lengths) or isinstance(whole, Elements):
            value = access.narrowed(whole, value, step, offset, written)
        if base.inside is None:
            return ElementReference(value, base, offset)
        handles, indices, path = base.inside
        return ContentsReference(value, Contents(handles, [*indices, index], path + step), access)

    def _argument(self, expression: Expression) -> Reference:
        reference = self.reference(expression)
        if isinstance(reference, VariableReference):
            reference.read_once()
        return reference

    def call(self, call: Invocation, is_statement: bool = False) -> Value:
        """Follow a call. `is_statement` says that its result is not used."""
        receiver = self.reference(call.receiver) if call.receiver else None
        arguments = list(map(self._argument, call.arguments))
        overloads = call.overloads
        if call.owner:
            owner = call.owner.bound(self._state.bindings)
            call, overloads = call._replace(owner=owner), methods_named(owner, call.name)
            if not overloads:
                self._must_have(owner, call.name, call.name_at)
                overloads = self._name_uses.methods(call.name) if owner.is_parameter else []
        elif receiver:
            self._must_have(receiver.type, call.name, call.name_at)
            target = receiver.read()
            if isinstance(target, Handles) and is_resource_method(call.name):
                return self._builtins.method(call, target, arguments)
            if isinstance(target, Handles):  # A ConstantBuffer has the methods of its struct.
                target = self._access.read(target, (), call.written)
                receiver = Reference(target)
                if not methods_of(target, call.name):
                    what = f"this resource has no method {call.name}"
                    self._doubts.unknown_name(call.name_at, call.name, what)
            overloads = methods_of(target, call.name) or overloads
            if not overloads and not (receiver.type and receiver.type.name[:1].isupper()):
                overloads = self._name_uses.methods(call.name)  # The object's type is not known.
        elif call.name in self._name_uses.in_namespaces:
            overloads = [*overloads, *self._found_by_arguments(call, arguments)]
        return self._call_overloads(call, overloads, receiver, arguments, is_statement)

    def _found_by_arguments(self, call: Invocation, arguments: list[Reference]) -> list[Function]:
        """Return what a call of a bare name finds in the namespaces of its arguments' types."""
        if call.written.first != call.name_at:
            return []
        values = [argument.read() for argument in arguments]
        if found := found_by_arguments(self._name_uses.in_namespaces[call.name], values):
            self._doubts.withdraw(call.name_at)  # The parser may have found no such name.
        return found

    def _call_overloads(
        self,
        call: Invocation,
        overloads: list[Function],
        receiver: Reference | None,
        arguments: list[Reference],
        is_statement: bool = False,
    ) -> Value:
        """Follow the overloads that suit the arguments, or else the intrinsic of that name."""
        is_intrinsic = not (receiver or call.owner) and is_builtin_name(call.name)
        if overloads:
            values = [argument.read() for argument in arguments]
            overloads = suitable(overloads, values, must_fit=is_intrinsic)
        if not overloads:
            if call.name in HEAPS:
                self._builtin(call.name, call.written)
            return self._builtins.intrinsic(call, receiver, arguments, is_statement)
        if len(overloads) > 1:
            declared = [argument.type for argument in arguments]
            types = list(map(argument_type, call.arguments, declared, values))
            given = bound_arguments(call.type_arguments, self._state.bindings)
            shapes = list(map(written_shape, call.arguments, declared))
            overloads = closest(specialized(overloads, given, types), shapes)
        result = self._call_function(call, overloads, receiver, arguments)
        if is_intrinsic and all(map(takes_only_numbers, overloads)):
            # The types of the arguments are not all known, so the call may also mean the intrinsic.
            return merge([result, self._builtins.intrinsic(call, None, arguments, False)])
        return result


def _apply_unary(symbol: str, operand: Data) -> Data:
    return Data(operand.sources, apply_unary(symbol, operand.constant))


def _apply_binary(symbol: str, left: Data, right: Data) -> Data:
    constant = apply_binary(symbol, left.constant, right.constant)
    return join([left, right]) if constant is None else Data((), constant)
