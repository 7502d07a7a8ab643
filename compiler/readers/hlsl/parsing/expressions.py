"""Parses expressions and types, each of which may contain the other."""

from .builtin_types import is_builtin_type, is_whole_number
from .constants import constant_of, integer_literal
from .cursor import Cursor
from .symbols import UNBOUNDED, UNKNOWN_LENGTH, Function, HlslType, Storage, Symbol, VariableSymbol
from .syntax import (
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
    Operation,
    TokenRange,
    Unary,
)

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {symbol: level for level, row in enumerate(_LEVELS) for symbol in row.split()}
_ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="})
_TYPE_WORDS = {
    *("const", "unorm", "snorm", "row_major", "column_major", "precise", "typename"),
    *("globallycoherent", "reordercoherent", "struct", "class", "enum", "unsigned"),
}
_CASTS = ("static_cast", "reinterpret_cast")


class ExpressionParser:
    def __init__(self, cursor: Cursor):
        self._cursor = cursor
        self.changed: list[VariableSymbol] = []
        """The variables that the expressions so far may assign to."""

    def expression(self) -> Expression:
        start = self._cursor.at
        first, rest = self.assignment(), []
        while self._cursor.accept(","):
            rest.append((",", self.assignment()))
        return Operation(first, rest, self.since(start)) if rest else first

    def since(self, start: int) -> TokenRange:
        """Return the tokens that have been read, from the one at `start` on."""
        return TokenRange(start, self._cursor.at - 1)

    def assignment(self) -> Expression:
        cursor, start = self._cursor, self._cursor.at
        if cursor.accept("{"):
            return Initializers(self._list("}"), self.since(start))
        left = self._binary(0)
        symbol = self._operator()
        if symbol == "?":
            cursor.take()
            if_true = self.expression()
            cursor.expect(":")
            return Conditional(left, if_true, self.assignment(), self.since(start))
        if symbol in _ASSIGNMENTS:
            cursor.at += 2 if symbol == ">>=" else 1
            self._may_change(left)
            return Assignment(left, self.assignment(), symbol != "=", self.since(start))
        return left

    def constant(self) -> int | None:
        return constant_of(self.assignment())

    def _list(self, closer: str) -> list[Expression]:
        items = []
        while not self._cursor.accept(closer):
            items.append(self.assignment())
            if self._cursor.next != closer:
                self._cursor.expect(",")
        return items

    def _operator(self) -> str:
        text = self._cursor.next
        if text == ">" and self._cursor.ahead(1) in (">", ">="):
            return ">" + self._cursor.ahead(1)
        return text

    def _binary(self, lowest: int) -> Expression:
        """Parse the operators whose precedence is `lowest` or higher."""
        cursor, start = self._cursor, self._cursor.at
        left = self._unary()
        while (
            cursor.next in _PRECEDENCE
            and (level := _PRECEDENCE.get(self._operator(), -1)) >= lowest
        ):
            rest = []
            while _PRECEDENCE.get(symbol := self._operator()) == level:
                cursor.at += 2 if symbol == ">>" else 1
                rest.append((symbol, self._binary(level + 1)))
            left = Operation(left, rest, self.since(start))
        return left

    def _unary(self) -> Expression:
        cursor, start, text = self._cursor, self._cursor.at, self._cursor.next
        local = cursor.scope.lookup(text) if text.isidentifier() else None
        if isinstance(local, VariableSymbol) and local.storage == Storage.LOCAL:
            cursor.at += 1  # This is a short cut for the commonest kind of operand.
            return self._postfix(Name(local, TokenRange(start, start)), start)
        if text in ("-", "+", "!", "~"):
            return Unary(cursor.take(), self._unary(), self.since(start))
        if text in ("++", "--"):
            cursor.take()
            return self._increment(self._unary(), start)
        if text == "(" and (type := self._cast_type()):
            return Cast(type, [self._unary()], self.since(start))
        return self._postfix(self._primary(), start)

    def _increment(self, target: Expression, start: int) -> Expression:
        self._may_change(target)
        written = self.since(start)
        return Assignment(target, Literal(None, written), True, written)

    def _may_change(self, target: Expression) -> None:
        while isinstance(target, Member | Index):
            target = target.base
        if isinstance(target, Name):
            self.changed.append(target.variable)

    def _cast_type(self) -> HlslType | None:
        cursor, start = self._cursor, self._cursor.at
        cursor.take()
        if self.starts_type():
            type = self.with_lengths(self.type())
            if cursor.accept(")"):
                return type
        cursor.at = start
        return None

    def _postfix(self, base: Expression, start: int) -> Expression:
        cursor = self._cursor
        while cursor.next in ("[", ".", "(", "++", "--"):
            if cursor.accept("["):
                subscript = self.expression()
                cursor.expect("]")
                base = Index(base, subscript, self.since(start))
            elif cursor.accept("."):
                cursor.accept("template")
                base = self._member(base, cursor.path()[-1], start)
            elif cursor.accept("++", "--"):
                base = self._increment(base, start)
            else:
                base = self._call("operator()", [], base, start)
        return base

    def _member(self, base: Expression, name: str, start: int) -> Expression:
        cursor = self._cursor
        if cursor.next == "(" or (cursor.next == "<" and self._starts_type_arguments()):
            return self._call(name, [], base, start)
        return Member(base, name, self.since(start))

    def _call(
        self, name: str, overloads: list[Function], receiver: Expression | None, start: int
    ) -> Expression:
        name_at = self._cursor.at - 1
        type_arguments = self._type_arguments() if self._cursor.next == "<" else ()
        self._cursor.expect("(")
        arguments = self._list(")")
        for position, argument in enumerate(arguments):
            if receiver or _may_be_output(name, overloads, position):
                self._may_change(argument)
        if receiver:
            self._may_change(receiver)
        written = self.since(start)
        return Invocation(name, overloads, receiver, type_arguments, arguments, written, name_at)

    def _primary(self) -> Expression:
        cursor, start, text = self._cursor, self._cursor.at, self._cursor.next
        if text == "(":
            cursor.take()
            inner = self.expression()
            cursor.expect(")")
            return inner
        if text in ("true", "false"):
            return Literal(int(cursor.take() == "true"), self.since(start))
        if text in ("sizeof", "__has_feature") and cursor.ahead(1) == "(":
            cursor.take()
            cursor.skip_brackets()
            return Literal(None, self.since(start))
        if text in _CASTS:
            cursor.take()
            type = HlslType("", self._type_arguments()).contents or HlslType("auto")
            return Cast(type, [self._primary()], self.since(start))
        if text.isidentifier() or text == "::":
            return self._named()
        if not (text[:1].isdigit() or (len(text) > 1 and text[0] in ".\"'")):
            raise cursor.fault("an expression")
        cursor.take()
        while text[0] == '"' and cursor.next.startswith('"'):
            cursor.take()
        return Literal(integer_literal(text), self.since(start))

    def _named(self) -> Expression:
        """Parse what starts with a name: a variable, a call, or a type's constructor."""
        cursor, start = self._cursor, self._cursor.at
        path = cursor.path()
        symbol = cursor.resolve(path, start)
        if _is_type(path, symbol):
            cursor.at = start
            type = self.type()
            if not cursor.accept("::"):
                cursor.expect("(")
                return Cast(type, self._list(")"), self.since(start))
            path = cursor.path()
            symbol = type.struct.scope.member(path[-1]) if type.struct else None
        if isinstance(symbol, VariableSymbol) and "template" in symbol.qualifiers:
            self._type_arguments()
            return Literal(None, self.since(start))
        if isinstance(symbol, VariableSymbol):
            return self.variable(symbol, self.since(start))
        overloads = symbol if isinstance(symbol, list) else []
        is_template = any(function.template_parameters for function in overloads)
        if cursor.next == "(" or (
            cursor.next == "<" and (is_template or self._starts_type_arguments())
        ):
            is_method = any(function.this for function in overloads)
            receiver = self._this(self.since(start)) if is_method else None
            return self._call(path[-1], overloads, receiver, start)
        return Builtin(path[-1], self.since(start))

    def variable(self, symbol: VariableSymbol, written: TokenRange) -> Expression:
        """Return the use of a variable. Within a method, a field is a member of `this`."""
        this = self._this(written) if symbol.storage == Storage.FIELD else None
        return Member(this, symbol.name, written) if this else Name(symbol, written)

    def _this(self, written: TokenRange) -> Name | None:
        this = self._cursor.scope.lookup("this")
        return Name(this, written) if isinstance(this, VariableSymbol) else None

    def starts_type(self) -> bool:
        """Say whether the name of a known type starts at the cursor."""
        cursor, start = self._cursor, self._cursor.at
        if not (cursor.next.isidentifier() or cursor.next == "::"):
            return False
        path = cursor.path()
        cursor.at = start
        return _is_type(path, cursor.scope.find(path))

    def _starts_type_arguments(self) -> bool:
        self._cursor.at += 1
        is_type = self.starts_type() and self._cursor.ahead(1) != "("
        self._cursor.at -= 1
        return is_type

    def type(self) -> HlslType:
        cursor = self._cursor
        while cursor.next in _TYPE_WORDS:
            if cursor.take() == "unsigned":
                return HlslType("u" + cursor.take() if cursor.next.startswith("int") else "uint")
        at, path = cursor.at, cursor.path()
        symbol = cursor.resolve(path, at)
        type = symbol if isinstance(symbol, HlslType) else HlslType("::".join(path))
        if cursor.next == "<" and not (type.is_parameter or (is_whole_number(type) and not symbol)):
            type = type.with_arguments(self._type_arguments())
        return type

    def _type_arguments(self) -> tuple[HlslType | int | None, ...]:
        cursor = self._cursor
        cursor.expect("<")
        arguments: list[HlslType | int | None] = []
        while not cursor.accept(">"):
            if self.starts_type() or self._starts_unknown_type():
                arguments.append(self.with_lengths(self.type()))
                while cursor.accept("::"):
                    cursor.identifier()
                    arguments[-1] = None
            else:
                arguments.append(constant_of(self._argument_value()))
            if cursor.next != ">":
                cursor.expect(",")
        return tuple(arguments)

    def _starts_unknown_type(self) -> bool:
        cursor, start = self._cursor, self._cursor.at
        if not cursor.next.isidentifier() or cursor.next in ("true", "false"):
            return False
        is_unknown = cursor.scope.find(cursor.path()) is None and cursor.next in ("<", ">", ",")
        cursor.at = start
        return is_unknown

    def _argument_value(self) -> Expression:
        """Parse a value among a template's arguments, where `>` closes the list."""
        cursor, start, level = self._cursor, self._cursor.at, _PRECEDENCE["+"]
        first, rest = self._binary(level), []
        while cursor.next in _PRECEDENCE and cursor.next not in (">", ">="):
            rest.append((cursor.take(), self._binary(level)))
        is_plain = len({symbol for symbol, _ in rest}) <= 1
        written = self.since(start)
        return Operation(first, rest, written) if is_plain else Literal(None, written)

    def with_lengths(self, type: HlslType) -> HlslType:
        """Return the type as an array if brackets follow, and else unchanged."""
        cursor, lengths = self._cursor, []
        while cursor.next == "[" and cursor.ahead(1) != "[":
            cursor.take()
            lengths.append(UNBOUNDED if cursor.next == "]" else self.constant() or UNKNOWN_LENGTH)
            cursor.expect("]")
        return type._replace(lengths=(*lengths, *type.lengths)) if lengths else type


def _may_be_output(name: str, overloads: list[Function], position: int) -> bool:
    """Say whether a function may change an argument. Few intrinsics do, and never their first."""
    parameters = (function.parameters[position : position + 1] for function in overloads)
    if any(parameter.is_output for one in parameters for parameter in one):
        return True
    return position > 0 and name.startswith(("Interlocked", "sincos", "modf", "frexp", "asuint"))


def _is_type(path: list[str], symbol: Symbol | None) -> bool:
    """Say whether a name is a type's. `symbol` is what the shader declares under the name."""
    if symbol:
        return isinstance(symbol, HlslType)
    return path[0] in _TYPE_WORDS or is_builtin_type("::".join(path))
