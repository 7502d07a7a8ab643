"""Follows a function's statements along every path at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice, takewhile

from ..parsing.symbols import HlslType, Storage, VariableSymbol
from ..parsing.syntax import (
    Block,
    Builtin,
    Call,
    Declare,
    Evaluate,
    Expression,
    If,
    Jump,
    Loop,
    Name,
    NotUnderstood,
    Statement,
    Switch,
)
from .access import Access
from .expressions import Evaluator
from .graph import Graph, Node, Op
from .intrinsics import HEAPS
from .state import Exit, State
from .values import (
    UNKNOWN,
    Data,
    Handles,
    Record,
    Value,
    choices_in,
    data_in,
    depending_on,
    join,
    map_data,
    merge,
    shaped,
)


class Exits:
    """The paths that leave a function, a loop or a switch early."""

    def __init__(self) -> None:
        self.paths: list[Exit] = []
        self.guards: dict[Node, None] = {}
        """The branches that decide whether they are taken."""

    @property
    def condition(self) -> Data:
        return join(Data(tuple(guard.operands)) for guard in self.guards)


class Executor:
    """One for each call."""

    def __init__(
        self,
        graph: Graph,
        state: State,
        access: Access,
        evaluator: Evaluator,
        count_step: Callable[[int], None],
        returns: HlslType,
    ):
        self._graph = graph
        self._state = state
        self._access = access
        self._evaluator = evaluator
        self._count_step = count_step
        self._returns = returns
        self._depth = len(graph.guards)
        self._exits = {"return": Exits()}
        self._left: list[Node] = []
        """Branches that may have left early, and so decide about all that follows."""
        self._declared: dict[VariableSymbol, int] = {}
        """The local variables, each with the state's mark at its declaration."""

    def run(self, body: Block, at: int) -> Value:
        state, start = self._state, self._state.mark()
        self._execute(body)
        del self._graph.guards[self._depth :]
        exits = self._exits["return"]
        paths = [*(own.variables for own in exits.paths), state.variables]
        state.meet(paths, exits.condition, self._outliving(start), at)
        return merge([own.value for own in exits.paths] or [UNKNOWN], exits.condition)

    def _outliving(self, start: int) -> Iterator[VariableSymbol]:
        """The variables that a scope has assigned to, less those that end with it."""
        assigned = self._state.assigned_since(start)
        return (own for own in assigned if self._declared.get(own, -1) < start)

    def _execute(self, statement: Statement) -> None:
        if self._state.variables is None:
            return
        self._count_step(getattr(statement, "at", 0))
        match statement:
            case Block(statements):
                for own in statements:
                    self._execute(own)
            case Declare(variables):
                for variable in variables:
                    self._declare(variable)
            case Evaluate(Call() as call):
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
        target = self._evaluator.variable(variable, variable.at)
        assert target.type, "a variable has a type"
        self._declared[variable] = self._state.mark()
        self._state.set(variable, shaped(UNKNOWN, target.type))
        if variable.initializer is not None:
            self._evaluator.assign(target, self._evaluator.value(variable.initializer), variable.at)

    def _branch(self, condition: Data, at: int) -> None:
        """From here on, what happens depends on a condition."""
        self._graph.guards.append(self._graph.add(Op.BRANCH, condition.sources, at))

    @contextmanager
    def _region(self, at: int) -> Iterator[None]:
        """The branches made inside it stop mattering at its end, but for those that may leave."""
        guards = self._graph.guards
        depth, left = len(guards), len(self._left)
        yield
        del guards[depth:]
        if leaving := self._left[left:]:
            self._branch(UNKNOWN, at)
            guards[-1].guards = [*guards[-1].guards, *leaving]

    def _if(self, statement: If) -> None:
        state, start, paths, conditions = self._state, self._state.mark(), [], []
        with self._region(statement.at):
            for expression, body in statement.arms:
                condition = self._evaluator.data(expression, statement.at)
                if condition.constant == 0:
                    continue
                otherwise = None if condition.constant else state.fork()
                conditions.append(condition)
                self._branch(condition, getattr(expression, "at", statement.at))
                self._execute(body)
                paths.append(state.variables)
                state.variables = otherwise
                if otherwise is None:
                    break
            self._execute(statement.otherwise)
        paths.append(state.variables)
        state.meet(paths, join(conditions), state.assigned_since(start), statement.at)

    @contextmanager
    def _catching(self, *keywords: str) -> Iterator[list[Exits]]:
        outer = self._exits
        self._exits = outer | {keyword: Exits() for keyword in keywords}
        yield [self._exits[keyword] for keyword in keywords]
        self._exits = outer

    def _switch(self, statement: Switch) -> None:
        state = self._state
        selector = self._evaluator.data(statement.selector, statement.at)
        before, start, at = state.fork(), state.mark(), statement.at
        with self._region(at), self._catching("break") as (breaks,):
            self._branch(selector, at)
            falls_from = start
            for case in statement.cases:
                if state.variables is None:
                    falls_from = state.mark()
                paths = [dict(before or {}), state.variables]
                state.meet(paths, selector, state.assigned_since(falls_from), at)
                self._execute(case)
        paths = [before, state.variables, *(own.variables for own in breaks.paths)]
        state.meet(paths, join([selector, breaks.condition]), self._outliving(start), at)

    def _loop(self, loop: Loop) -> None:
        state, graph = self._state, self._graph
        carried, top = self._carry(loop), state.mark()
        with self._region(loop.at), self._catching("break", "continue") as (breaks, continues):
            condition = (
                self._evaluator.data(loop.condition, loop.at) if loop.tests_first else UNKNOWN
            )
            skipping = state.fork() if loop.tests_first else None
            self._branch(condition, loop.at)
            again = graph.guards[-1]
            self._execute(loop.body)
            paths = [state.variables, *(own.variables for own in continues.paths)]
            state.meet(paths, continues.condition, state.assigned_since(top), loop.at)
            self._execute(loop.step)
            if not loop.tests_first and state.variables is not None:
                condition = self._evaluator.data(loop.condition, loop.at)
            # How often the body runs also depends on what comes at its end.
            last = graph.add(Op.BRANCH, condition.sources, loop.at)
            again.guards = [*again.guards, last, *breaks.guards]
            for variable, (start, carry) in carried.items():
                self._close(start, carry, state.get(variable), loop.at)
        graph.add(Op.REPEAT, (), loop.at)
        paths = [skipping, state.variables, *(own.variables for own in breaks.paths)]
        state.meet(paths, join([condition, breaks.condition]), state.assigned_since(top), loop.at)

    def _carry(self, loop: Loop) -> dict[VariableSymbol, tuple[Value, Node]]:
        """At the top of a loop, a variable also holds what the turn before left in it."""
        state, carried = self._state, {}
        starts = {
            variable: self._evaluator.variable(variable, loop.at).read()
            for variable in [*loop.changes, *state.statics]
            if variable.storage == Storage.STATIC or variable in (state.variables or ())
            if "const" not in variable.qualifiers
        }
        self._graph.add(Op.LOOP, (), loop.at)
        for variable, value in starts.items():
            carry = self._graph.add(Op.CARRY, (), loop.at, variable.name)
            start = depending_on(value, Data((carry,)))
            state.set(variable, start)
            carried[variable] = start, carry
        return carried

    def _close(self, start: Value, carry: Node, end: Value | None, at: int) -> None:
        if end is None or end is start:
            return
        changed = _changed_data(start, end)
        carry.operands.append(self._access.operand(changed, at, carry.name))
        # A resource that a turn leaves in a variable may be used by the next.
        earlier = set(choices_in(start))
        if later := [own for own in choices_in(end) if own not in earlier]:
            self._graph.add(Op.EFFECT, self._access.handles(Handles(tuple(later)), at), at)

    def _jump(self, jump: Jump) -> None:
        state = self._state
        result: Value = UNKNOWN
        if jump.value is not None:
            result = self._access.converted(
                self._evaluator.value(jump.value), self._returns, jump.at
            )
        if state.variables is not None and (exits := self._exits.get(jump.keyword)):
            guards = self._graph.guards
            exits.paths.append(Exit(state.variables, result))
            # Below a guard that an earlier exit had, all are known too.
            inward = islice(reversed(guards), len(guards) - self._depth)
            new = list(takewhile(lambda own: own not in exits.guards, inward))
            exits.guards |= dict.fromkeys(reversed(new))
            self._left += guards[-1:] if len(guards) > self._depth else []
            state.variables = None

    def _not_understood(self, statement: NotUnderstood) -> None:
        graph, at = self._graph, statement.at
        values = []
        for name in statement.names:
            if isinstance(name, Call):
                for function in name.overloads:
                    unknown: list[Expression] = [Builtin("", at)] * len(function.parameters)
                    values.append(self._evaluator.call(name._replace(arguments=unknown)))
            elif not (isinstance(name, Builtin) and name.name in HEAPS):
                values.append(self._evaluator.value(name))
        graph.add(Op.EFFECT, self._access.sources(values, at), at)
        for name in statement.names:
            if isinstance(name, Name) and name.variable.storage == Storage.LOCAL:
                self._evaluator.variable(name.variable, at).update(_without_constants)


def _without_constants(value: Value) -> Value:
    return map_data(value, lambda own: Data(own.sources))


def _changed_data(start: Value, end: Value) -> Data:
    if isinstance(start, Record) and isinstance(end, Record) and end.rest is start.rest:
        changed = (own for name, own in end.known.items() if own is not start.known.get(name))
        return join(map(data_in, changed))
    return Data(data_in(end).sources)
