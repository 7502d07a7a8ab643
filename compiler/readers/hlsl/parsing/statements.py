"""Parses the body of a function."""

from ..source.tokens import END
from .cursor import Cursor, SyntaxFault
from .declarations import DeclarationParser
from .expressions import ExpressionParser
from .scopes import Scope
from .symbols import Function, ParsedBody, Storage, VariableSymbol
from .syntax import (
    NOTHING_TO_DO,
    Arm,
    Assignment,
    Builtin,
    Case,
    Compound,
    Declare,
    Evaluate,
    Expression,
    If,
    Invocation,
    Jump,
    Literal,
    Loop,
    Name,
    NotUnderstood,
    Statement,
    Switch,
    TokenRange,
)
from .types import HlslType
from .unit import Unit

_DECLARING = ("struct", "class", "enum", "typedef", "using", "static_assert", "_Static_assert")


def body_of(unit: Unit, function: Function) -> Compound:
    """Return the syntax tree of a function, and add the warnings about it to those of the unit."""
    assert function.body is not None, "a prototype has nothing to parse"
    if function.parsed_body is None:
        local_unit = unit.for_part_of_function(function.body.start)
        cursor = Cursor(local_unit, Scope(function.scope), local_unit.start, is_in_body=True)
        statements = _StatementParser(cursor).statements()
        local_unit.doubts.include(function.parameter_doubts)
        # Another thread may have parsed the body in the meantime.
        function.parsed_body = function.parsed_body or ParsedBody(statements, local_unit.doubts)
    unit.doubts.include(function.parsed_body.doubts)
    return function.parsed_body.statements


class _StatementParser:
    def __init__(self, cursor: Cursor):
        self._cursor = cursor
        self._expressions = ExpressionParser(cursor)
        self._declarations = DeclarationParser(cursor, self._expressions)

    def statements(self, *ends: str) -> Compound:
        statements = []
        while self._cursor.next not in ("}", END, *ends):
            start = self._cursor.at
            try:
                statements.append(self._statement())
            except SyntaxFault as fault:
                what = f"this statement is not understood: {fault}"
                consequence = "each declared resource that it names counts as read, and no more"
                self._cursor.doubts.add(fault.at, what, consequence)
                statements.append(self._give_up(start))
        return Compound(statements)

    def _give_up(self, start: int) -> Statement:
        """Skip a statement and keep only its names, so that no use of a resource is missed."""
        cursor = self._cursor
        cursor.at = start
        cursor.skip_until(";", "{")
        if cursor.next != "}":
            cursor.at = cursor.tokens.closer(cursor.at) + 1
        names: list[Expression] = []
        for at in range(start, cursor.at):
            first = at
            while cursor.tokens.texts[first - 1] == "::" and first - 2 >= start:
                first -= 2
            path = cursor.tokens.texts[first : at + 1 : 2]
            symbol, written = cursor.scope.find(path), TokenRange(first, at)
            if isinstance(symbol, VariableSymbol):
                names.append(self._expressions.variable(symbol, written))
            elif isinstance(symbol, list):
                names.append(Invocation(path[-1], symbol, None, (), [], written, at))
            elif path[-1].isidentifier():
                names.append(Builtin(path[-1], written))
                if symbol is None and cursor.tokens.texts[at + 1] in ("=", ";"):
                    # The name may be declared here, and each later use would then be a warning.
                    local = VariableSymbol(path[-1], HlslType("auto"), Storage.LOCAL, at)
                    cursor.scope.names[local.name] = local
        return NotUnderstood(names, self._expressions.since(start))

    def _statement(self) -> Statement:
        cursor = self._cursor
        while cursor.next == "[":
            cursor.skip_brackets()
        at = cursor.at
        if cursor.accept(";"):
            return NOTHING_TO_DO
        if cursor.accept("{"):
            with cursor.inside(Scope(cursor.scope)):
                block = self.statements()
            cursor.expect("}")
            return block
        if cursor.accept("if"):
            with cursor.inside(Scope(cursor.scope)):
                return self._if()
        if cursor.next in ("for", "while", "do"):
            return self._scoped_loop(at)
        if cursor.accept("switch"):
            with cursor.inside(Scope(cursor.scope)):
                return self._switch()
        if cursor.next in ("return", "break", "continue"):
            keyword = cursor.take()
            has_value = keyword == "return" and cursor.next not in (";", "}")
            value = self._expressions.expression() if has_value else None
            written = self._expressions.since(at)
            cursor.end_statement()
            return Jump(keyword, value, written)
        return self._simple()

    def _scoped_loop(self, at: int) -> Statement:
        cursor, outer, inner = self._cursor, self._cursor.scope, Scope(self._cursor.scope)
        with cursor.inside(inner):
            loop = self._loop(cursor.take(), at)
        # Before HLSL 2021, a loop's variable outlives the loop.
        outer.names |= {
            name: symbol for name, symbol in inner.names.items() if outer.lookup(name) is None
        }
        return loop

    def _simple(self) -> Statement:
        """Parse a declaration or an expression, with its `;`."""
        if self._starts_declaration():
            return Declare(self._declarations.declaration(Storage.LOCAL))
        expression = self._expressions.expression()
        self._cursor.end_statement()
        return Evaluate(expression)

    def _starts_declaration(self) -> bool:
        """Say whether a type and a name follow. The type may be unknown to us, as `RayQuery` is."""
        cursor, start = self._cursor, self._cursor.at
        if cursor.next == "discard":
            return False
        has_attribute = cursor.ahead(1) == cursor.ahead(2) == "["
        if cursor.next in _DECLARING or (
            cursor.next.isidentifier() and (cursor.ahead(1).isidentifier() or has_attribute)
        ):
            return True
        if not (cursor.next.isidentifier() or cursor.next == "::"):
            return False
        try:
            is_value = isinstance(cursor.scope.find(cursor.path()), VariableSymbol | list)
            cursor.at = start
            return not is_value and bool(self._expressions.type()) and cursor.next.isidentifier()
        except SyntaxFault:
            return False
        finally:
            cursor.at = start

    def _condition(self) -> Expression:
        self._cursor.expect("(")
        condition = (
            self._declared() if self._starts_declaration() else self._expressions.expression()
        )
        self._cursor.expect(")")
        return condition

    def _declared(self) -> Expression:
        """Parse a condition that declares a variable, as in `if (int n = count)`."""
        cursor, type = self._cursor, self._expressions.type()
        variable = VariableSymbol(cursor.identifier(), type, Storage.LOCAL, cursor.at - 1)
        cursor.expect("=")
        value = self._expressions.assignment()
        cursor.scope.names[variable.name] = variable
        target = Name(variable, TokenRange(variable.at, variable.at))
        return Assignment(target, value, False, self._expressions.since(variable.at))

    def _if(self) -> Statement:
        cursor, arms = self._cursor, [self._arm()]
        while cursor.accept("else"):
            if not cursor.accept("if"):
                return If(arms, self._statement())
            arms.append(self._arm())
        return If(arms, NOTHING_TO_DO)

    def _arm(self) -> Arm:
        condition, head = self._headed_condition()
        return Arm(condition, self._statement(), head)

    def _headed_condition(self) -> tuple[Expression, TokenRange]:
        """Parse the condition after a keyword. The range has both the keyword and the brackets."""
        keyword_at = self._cursor.at - 1
        return self._condition(), self._expressions.since(keyword_at)

    def _loop(self, keyword: str, at: int) -> Statement:
        cursor, changed = self._cursor, self._expressions.changed
        first_change = len(changed)
        start: Statement = NOTHING_TO_DO
        step: Statement = NOTHING_TO_DO
        if keyword == "do":
            body = self._statement()
            cursor.expect("while")
            condition, head = self._headed_condition()
            cursor.end_statement()
        elif keyword == "while":
            condition, head = self._headed_condition()
            body = self._statement()
        else:
            cursor.expect("(")
            start = start if cursor.accept(";") else self._simple()
            always = Literal(1, TokenRange(at, at))
            condition = always if cursor.next == ";" else self._expressions.expression()
            cursor.expect(";")
            step = step if cursor.next == ")" else Evaluate(self._expressions.expression())
            cursor.expect(")")
            head = self._expressions.since(at)
            body = self._statement()
        changes = list(dict.fromkeys(changed[first_change:]))
        return Compound([start, Loop(condition, body, step, keyword != "do", changes, head)])

    def _switch(self) -> Statement:
        cursor, cases = self._cursor, []
        selector, head = self._headed_condition()
        cursor.expect("{")
        with cursor.inside(Scope(cursor.scope)):
            while not cursor.accept("}"):
                cases.append(Case(self._case_label(), self.statements("case", "default")))
        return Switch(selector, cases, head)

    def _case_label(self) -> Expression | None:
        """Parse the label of a `case`. `default` gives None.

        Statements before the first label get a label whose value is not known.
        """
        cursor = self._cursor
        if cursor.next not in ("case", "default"):
            return Literal(None, TokenRange(cursor.at, cursor.at))
        label = self._expressions.assignment() if cursor.take() == "case" else None
        cursor.expect(":")
        return label
