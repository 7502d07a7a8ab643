"""Follows a function's statements along every path at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice, takewhile

from ....dataflow.node import Op
from ..parsing.constants import constant_of, convert
from ..parsing.numbers import Number
from ..parsing.symbols import Storage, VariableSymbol
from ..parsing.syntax import (
    Builtin,
    Case,
    Compound,
    Declare,
    Evaluate,
    Expression,
    If,
    Invocation,
    Jump,
    Loop,
    Name,
    NotUnderstood,
    Statement,
    Switch,
    TokenRange,
)
from ..parsing.types import HlslType
from .expressions import Evaluator
from .intrinsics import HEAPS
from .loops import Carries
from .recording import Recording, SourceNode
from .resource_access import ResourceAccess
from .state import Exit, State
from .values import UNKNOWN, Data, Value, join, map_data, merge, shaped

_LABEL_TYPE = HlslType("uint")
"""A selector and the labels are compared in one type, so that -1 matches 0xFFFFFFFF."""


class Exits:
    """The paths that leave a function, a loop or a switch early."""

    def __init__(self) -> None:
        self.paths: list[Exit] = []
        self.guards: dict[SourceNode, None] = {}
        """The branches that decide whether the paths are taken."""

    @property
    def condition(self) -> Data:
        return join(Data(tuple(guard.operands)) for guard in self.guards)


class Executor:
    """Follows the body of one function, for one call of it."""

    def __init__(
        self,
        recording: Recording,
        state: State,
        access: ResourceAccess,
        evaluator: Evaluator,
        count_step: Callable[[], None],
        returns: HlslType,
        on_return: Callable[[Value, TokenRange], None] | None = None,
    ):
        """`on_return` is told of each `return` that has a value."""
        self._recording = recording
        self._state = state
        self._access = access
        self._evaluator = evaluator
        self._count_step = count_step
        self._returns = returns
        self._on_return = on_return
        self._outer_guards = len(recording.guards)
        self._exits = {"return": Exits()}
        self._leaving: list[SourceNode] = []
        """The branches that may have left early, and so decide about all that follows them."""
        self._declared_at: dict[VariableSymbol, int] = {}
        """For each local variable, the state's moment at its declaration."""

    def run(self, body: Compound, written: TokenRange) -> Value:
        """Follow the body, and return a value that is any one of its results."""
        state, start = self._state, self._state.moment()
        self._execute(body)
        del self._recording.guards[self._outer_guards :]
        returns = self._exits["return"]
        if len(returns.paths) == 1 and state.variables is None:  # Most functions have one way out.
            state.variables, result = returns.paths[0]
            return result
        paths, condition = [path.variables for path in returns.paths], returns.condition
        state.meet([*paths, state.variables], condition, self._outliving(start), written)
        return merge([path.value for path in returns.paths] or [UNKNOWN], condition)

    def _outliving(self, start: int) -> Iterator[VariableSymbol]:
        """Yield the variables that a scope has assigned to, less those that end with the scope."""
        assigned = self._state.assigned_since(start)
        return (variable for variable in assigned if self._declared_at.get(variable, -1) < start)

    def _execute(self, statement: Statement) -> None:
        if self._state.variables is None:
            return
        self._count_step()
        match statement:
            case Compound(statements):
                for inner in statements:
                    self._execute(inner)
            case Declare(variables):
                for variable in variables:
                    self._declare(variable)
            case Evaluate(Invocation() as call):
                self._evaluator.call(call, is_statement=True)
            case Evaluate(expression):
                self._evaluator.value(expression)
            case If():
                self._if(statement)
            case Loop():
                self._loop(statement)
            case Switch():
                self._switch(statement)
            case Jump():
                self._jump(statement)
            case NotUnderstood():
                self._not_understood(statement)

    def _declare(self, variable: VariableSymbol) -> None:
        if variable.storage != Storage.LOCAL:
            return
        target = self._evaluator.variable(variable, TokenRange(variable.at, variable.at))
        self._declared_at[variable] = self._state.moment()
        self._state.set(variable, shaped(UNKNOWN, target.type))
        if initializer := variable.initializer:
            self._evaluator.assign(target, self._evaluator.value(initializer), initializer.written)
            self._recording.frame.reassigned.discard(variable)

    def _branch(self, condition: Data, head: TokenRange) -> SourceNode:
        """Make what happens from here on depend on a condition."""
        branch = self._recording.add(Op.BRANCH, condition.sources, head)
        self._recording.guards.append(branch)
        return branch

    @contextmanager
    def _region(self, head: TokenRange) -> Iterator[None]:
        """Limit the branches made inside the `with` block to guarding that block.

        A branch that may leave the block early also guards the code after it.
        """
        guards = self._recording.guards
        depth, earlier = len(guards), len(self._leaving)
        yield
        del guards[depth:]
        if leaving := self._leaving[earlier:]:
            rest = self._branch(UNKNOWN, head)
            rest.guards = [*rest.guards, *leaving]

    def _if(self, statement: If) -> None:
        state, start, head = self._state, self._state.moment(), statement.arms[0].head
        paths, conditions = [], []
        with self._region(head):
            for arm in statement.arms:
                condition = self._evaluator.data(arm.condition)
                if condition.constant == 0:
                    continue
                otherwise = None if condition.constant else state.fork()
                conditions.append(condition)
                self._branch(condition, arm.head)
                self._execute(arm.body)
                paths.append(state.variables)
                state.variables = otherwise
                if otherwise is None:
                    break
            self._execute(statement.otherwise)
        paths.append(state.variables)
        state.meet(paths, join(conditions), state.assigned_since(start), head)

    @contextmanager
    def _catching(self, *keywords: str) -> Iterator[list[Exits]]:
        """Collect the paths that leave the `with` block by each keyword, such as `break`."""
        outer = self._exits
        self._exits = outer | {keyword: Exits() for keyword in keywords}
        yield [self._exits[keyword] for keyword in keywords]
        self._exits = outer

    def _switch(self, statement: Switch) -> None:
        state, head = self._state, statement.head
        selector = self._evaluator.data(statement.selector)
        labels = [convert(self._constant(case.label), _LABEL_TYPE) for case in statement.cases]
        chosen = convert(selector.constant, _LABEL_TYPE)
        entered, may_skip_all = _cases_entered(statement.cases, labels, chosen)
        before, start = state.fork(), state.moment()
        with self._region(head), self._catching("break") as (breaks,):
            self._branch(selector, head)
            state.variables = None
            for case, is_entered in zip(statement.cases, entered, strict=True):
                if state.variables is None:
                    falls_from = state.moment()
                if is_entered:
                    paths = [dict(before or {}), state.variables]
                    state.meet(paths, selector, state.assigned_since(falls_from), head)
                self._execute(case.body)
        paths = [before if may_skip_all else None, state.variables]
        paths += [path.variables for path in breaks.paths]
        state.meet(paths, join([selector, breaks.condition]), self._outliving(start), head)

    def _loop(self, loop: Loop) -> None:
        """Follow one turn of a loop, with a join at the top for each variable that may change."""
        state, head = self._state, loop.head
        if loop.tests_first and self._constant(loop.condition) == 0:
            return
        before_loop = {
            variable: self._evaluator.variable(variable, head).read()
            for variable in [*loop.changes, *state.statics]
            if variable.storage == Storage.STATIC or variable in (state.variables or ())
            if "const" not in variable.qualifiers
        }
        carries = Carries(self._recording, self._access, head)
        at_top = {
            variable: carries.at_top(value, variable.name)
            for variable, value in before_loop.items()
        }
        for variable, value in at_top.items():
            state.set(variable, value)
        top = state.moment()
        with self._region(head), self._catching("break", "continue") as (breaks, continues):
            condition = self._evaluator.data(loop.condition) if loop.tests_first else UNKNOWN
            skipping = state.fork() if loop.tests_first else None
            again = self._branch(condition, head)
            self._execute(loop.body)
            paths = [state.variables, *(path.variables for path in continues.paths)]
            state.meet(paths, continues.condition, state.assigned_since(top), head)
            self._execute(loop.step)
            again.guards = [*again.guards, *breaks.guards]
            if not loop.tests_first and state.variables is not None:
                condition = self._evaluator.data(loop.condition)
                again.guards.append(self._recording.add(Op.BRANCH, condition.sources, head))
            for variable, value in at_top.items() if state.variables is not None else ():
                carries.close(value, state.get(variable) or UNKNOWN)
        carries.end()
        paths = [skipping, state.variables, *(path.variables for path in breaks.paths)]
        state.meet(paths, join([condition, breaks.condition]), state.assigned_since(top), head)
        for variable, value in at_top.items():
            if (left := state.get(variable)) is not None:
                state.set(variable, before_loop[variable] if left is value else carries.after(left))

    def _constant(self, expression: Expression | None) -> Number | None:
        """Return the value that an expression has at this point, without following it."""

        def held_by(variable: VariableSymbol) -> Number | None:
            value = self._state.get(variable)
            return value.constant if isinstance(value, Data) else None

        return constant_of(expression, self._state.bindings, held_by)

    def _jump(self, jump: Jump) -> None:
        state, guards = self._state, self._recording.guards
        result: Value = UNKNOWN
        if jump.value is not None:
            value = self._evaluator.value(jump.value)
            result = self._evaluator.convert(value, self._returns, jump.value.written)
            self._recording.frame.results.append(jump.value)
            if self._on_return:
                self._on_return(result, jump.written)
        if state.variables is not None and (exits := self._exits.get(jump.keyword)):
            exits.paths.append(Exit(state.variables, result))
            # Where an earlier exit had a guard, it also had all the guards around that one.
            outward = islice(reversed(guards), len(guards) - self._outer_guards)
            new_guards = list(takewhile(lambda guard: guard not in exits.guards, outward))
            exits.guards |= dict.fromkeys(reversed(new_guards))
            self._leaving += guards[-1:] if len(guards) > self._outer_guards else []
            state.variables = None

    def _not_understood(self, statement: NotUnderstood) -> None:
        """Count every resource that the statement names, or that a function in it uses, as read."""
        written, values = statement.written, []
        for name in statement.names:
            if isinstance(name, Invocation):
                for function in name.overloads:
                    unknown: list[Expression] = [Builtin("", written)] * len(function.parameters)
                    values.append(self._evaluator.call(name._replace(arguments=unknown)))
            elif not (isinstance(name, Builtin) and name.name in HEAPS):
                values.append(self._evaluator.value(name))
        self._recording.add(Op.EFFECT, self._access.operands(values, written), written)
        for name in statement.names:
            if isinstance(name, Name) and name.variable.storage == Storage.LOCAL:
                self._evaluator.variable(name.variable, written).update(_without_constants, written)


def _cases_entered(
    cases: list[Case], labels: list[Number | None], selector: Number | None
) -> tuple[list[bool], bool]:
    """Say for each case whether the switch may jump to it, and then whether it may skip all."""
    defaults = [case.label is None for case in cases]
    if selector is None or labels.count(None) > sum(defaults):
        return [True] * len(cases), not any(defaults)
    if selector in labels:
        return [label == selector for label in labels], False
    return defaults, not any(defaults)


def _without_constants(value: Value) -> Value:
    return map_data(value, lambda data: Data(data.sources))
