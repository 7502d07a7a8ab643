"""Parses expressions and types, each of which may contain the other."""

from .builtin_types import is_builtin_type, is_whole_number
from .constants import constant_of, integer_literal
from .cursor import Cursor
from .symbols import UNBOUNDED, UNKNOWN_LENGTH, Function, HlslType, Storage, Symbol, VariableSymbol
from .syntax import (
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

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {symbol: level for level, own in enumerate(_LEVELS) for symbol in own.split()}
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
        first, at, rest = self.assignment(), self._cursor.at, []
        while self._cursor.accept(","):
            rest.append((",", self.assignment()))
        return Operation(first, rest, at) if rest else first

    def assignment(self) -> Expression:
        cursor = self._cursor
        if cursor.accept("{"):
            return Initializers(self._list("}"))
        left, at = self._binary(0), cursor.at
        symbol = self._operator()
        if symbol == "?":
            cursor.take()
            if_true = self.expression()
            cursor.expect(":")
            return Conditional(left, if_true, self.assignment(), at)
        if symbol in _ASSIGNMENTS:
            cursor.at += 2 if symbol == ">>=" else 1
            self._may_change(left)
            return Assignment(left, self.assignment(), symbol != "=", at)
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
        cursor, left = self._cursor, self._unary()
        while (
            cursor.next in _PRECEDENCE
            and (level := _PRECEDENCE.get(self._operator(), -1)) >= lowest
        ):
            at, rest = cursor.at, []
            while _PRECEDENCE.get(symbol := self._operator()) == level:
                cursor.at += 2 if symbol == ">>" else 1
                rest.append((symbol, self._binary(level + 1)))
            left = Operation(left, rest, at)
        return left

    def _unary(self) -> Expression:
        cursor, at, text = self._cursor, self._cursor.at, self._cursor.next
        local = cursor.scope.lookup(text) if text.isidentifier() else None
        if isinstance(local, VariableSymbol) and local.storage == Storage.LOCAL:
            cursor.at += 1  # A short cut for the commonest operand.
            return self._postfix(Name(local, at))
        if text in ("-", "+", "!", "~"):
            return Unary(cursor.take(), self._unary())
        if text in ("++", "--"):
            cursor.take()
            return self._stepped(self._unary(), at)
        if text == "(" and (type := self._cast_type()):
            return Cast(type, [self._unary()])
        return self._postfix(self._primary())

    def _stepped(self, target: Expression, at: int) -> Expression:
        self._may_change(target)
        return Assignment(target, Literal(None), True, at)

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

    def _postfix(self, base: Expression) -> Expression:
        cursor = self._cursor
        while cursor.next in ("[", ".", "(", "++", "--"):
            at = cursor.at
            if cursor.accept("["):
                base = Index(base, self.expression(), at)
                cursor.expect("]")
            elif cursor.accept("."):
                cursor.accept("template")
                base = self._member(base, cursor.path()[-1], at)
            elif cursor.accept("++", "--"):
                base = self._stepped(base, at)
            else:
                base = self._call("operator()", [], base, at)
        return base

    def _member(self, base: Expression, name: str, at: int) -> Expression:
        cursor = self._cursor
        if cursor.next == "(" or (cursor.next == "<" and self._starts_type_arguments()):
            return self._call(name, [], base, at)
        return Member(base, name, at)

    def _call(
        self, name: str, overloads: list[Function], receiver: Expression | None, at: int
    ) -> Expression:
        type_arguments = self._type_arguments() if self._cursor.next == "<" else ()
        self._cursor.expect("(")
        arguments = self._list(")")
        for target in [*arguments, receiver] if receiver else arguments:
            self._may_change(target)
        return Call(name, overloads, receiver, type_arguments, arguments, at)

    def _primary(self) -> Expression:
        cursor, text = self._cursor, self._cursor.next
        if text == "(":
            cursor.take()
            inner = self.expression()
            cursor.expect(")")
            return inner
        if text in ("true", "false"):
            return Literal(int(cursor.take() == "true"))
        if text in ("sizeof", "__has_feature") and cursor.ahead(1) == "(":
            cursor.take()
            cursor.skip_brackets()
            return Literal(None)
        if text in _CASTS:
            cursor.take()
            type = HlslType("", self._type_arguments()).contents or HlslType("auto")
            return Cast(type, [self._primary()])
        if text.isidentifier() or text == "::":
            return self._named()
        if not (text[:1].isdigit() or (len(text) > 1 and text[0] in ".\"'")):
            raise cursor.fault("an expression")
        cursor.take()
        while text[0] == '"' and cursor.next.startswith('"'):
            cursor.take()
        return Literal(integer_literal(text))

    def _named(self) -> Expression:
        cursor, at = self._cursor, self._cursor.at
        path = cursor.path()
        symbol = cursor.resolve(path, at)
        if _is_type(path, symbol):
            cursor.at = at
            type = self.type()
            if not cursor.accept("::"):
                cursor.expect("(")
                return Cast(type, self._list(")"))
            path = cursor.path()
            symbol = type.struct.scope.member(path[-1]) if type.struct else None
        if isinstance(symbol, VariableSymbol) and "template" in symbol.qualifiers:
            self._type_arguments()
            return Literal(None)
        if isinstance(symbol, VariableSymbol):
            return self.variable(symbol, at)
        overloads = symbol if isinstance(symbol, list) else []
        is_template = any(own.template_parameters for own in overloads)
        if cursor.next == "(" or (
            cursor.next == "<" and (is_template or self._starts_type_arguments())
        ):
            is_method = any(own.this for own in overloads)
            return self._call(path[-1], overloads, self._this(at) if is_method else None, at)
        return Builtin(path[-1], at)

    def variable(self, symbol: VariableSymbol, at: int) -> Expression:
        this = self._this(at) if symbol.storage == Storage.FIELD else None
        return Member(this, symbol.name, at) if this else Name(symbol, at)

    def _this(self, at: int) -> Name | None:
        this = self._cursor.scope.lookup("this")
        return Name(this, at) if isinstance(this, VariableSymbol) else None

    def starts_type(self) -> bool:
        """Whether a type that is known starts here."""
        cursor, start = self._cursor, self._cursor.at
        if not (cursor.next.isidentifier() or cursor.next == "::"):
            return False
        path = cursor.path()
        cursor.at = start
        return _is_type(path, cursor.scope.find(path))

    def _starts_type_arguments(self) -> bool:
        self._cursor.at += 1
        found = self.starts_type() and self._cursor.ahead(1) != "("
        self._cursor.at -= 1
        return found

    def type(self) -> HlslType:
        cursor = self._cursor
        while cursor.next in _TYPE_WORDS:
            if cursor.take() == "unsigned":
                return HlslType("u" + cursor.take() if cursor.next.startswith("int") else "uint")
        at, path = cursor.at, cursor.path()
        symbol = cursor.resolve(path, at)
        type = symbol if isinstance(symbol, HlslType) else HlslType("::".join(path))
        if cursor.next == "<" and not (type.is_parameter or (is_whole_number(type) and not symbol)):
            type = type._replace(arguments=self._type_arguments())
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
        found = cursor.scope.find(cursor.path()) is None and cursor.next in ("<", ">", ",")
        cursor.at = start
        return found

    def _argument_value(self) -> Expression:
        """Within a template's arguments, `>` is no operator."""
        cursor, level = self._cursor, _PRECEDENCE["+"]
        first, at, rest = self._binary(level), cursor.at, []
        while cursor.next in _PRECEDENCE and cursor.next not in (">", ">="):
            rest.append((cursor.take(), self._binary(level)))
        is_plain = len({symbol for symbol, _ in rest}) <= 1
        return Operation(first, rest, at) if is_plain else Literal(None)

    def with_lengths(self, type: HlslType) -> HlslType:
        """As an array, if brackets follow."""
        cursor, lengths = self._cursor, []
        while cursor.next == "[" and cursor.ahead(1) != "[":
            cursor.take()
            lengths.append(UNBOUNDED if cursor.next == "]" else self.constant() or UNKNOWN_LENGTH)
            cursor.expect("]")
        return type._replace(lengths=(*lengths, *type.lengths)) if lengths else type


def _is_type(path: list[str], symbol: Symbol | None) -> bool:
    """`symbol` is what the shader declares under that name."""
    if symbol:
        return isinstance(symbol, HlslType)
    return path[0] in _TYPE_WORDS or is_builtin_type("::".join(path))
