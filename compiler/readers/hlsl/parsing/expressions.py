"""Parses expressions and types, each of which may contain the other."""

from collections.abc import Sequence
from copy import copy
from functools import cache, partial

from .builtin_names import output_positions
from .builtin_types import is_builtin_type, is_whole_number, shape_of
from .constants import constant_of
from .cursor import Cursor, SyntaxFault
from .numbers import as_index, number_literal
from .symbols import Function, Storage, Symbol, VariableSymbol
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
    NumberTable,
    Operation,
    SizeOf,
    StaticMember,
    TokenRange,
    Unary,
)
from .types import (
    UNBOUNDED,
    UNKNOWN_LENGTH,
    DependentValue,
    HlslType,
    TemplateArgument,
    TemplateArguments,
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

    def initializer(self, type: HlslType) -> Expression:
        """Parse an initializer. A table of numbers is only parsed once an entry is needed."""
        cursor, start = self._cursor, self._cursor.at
        if cursor.next != "{" or not (type.lengths and shape_of(type)):
            return self.assignment()
        words = set(cursor.tokens.texts[start : cursor.tokens.closer(start)])
        if not all(map(is_builtin_type, filter(str.isidentifier, words))):
            return self.assignment()
        table = ExpressionParser(copy(cursor))
        cursor.skip_brackets()
        return NumberTable(cache(table._entries_of_table), self.since(start))

    def _entries_of_table(self) -> list[Expression]:
        self._cursor.take()
        try:
            return self._list("}")
        except SyntaxFault:
            return []  # No entry is then a known constant, and no resource is at stake.

    def constant(self) -> int | None:
        """Parse an expression, and return its value if that can be a count or an index."""
        return as_index(constant_of(self.assignment()))

    def _list(self, closer: str) -> list[Expression]:
        items = []
        while not self._cursor.accept(closer):
            items.append(self.assignment())
            if self._cursor.next != closer:
                self._cursor.expect(",")
        return items

    def _operator(self) -> str:
        """Return the operator at the cursor. The lexer leaves `>>` and `>>=` as two tokens."""
        text = self._cursor.next
        if text == ">" and self._cursor.ahead(1) in (">", ">="):
            return ">" + self._cursor.ahead(1)
        return text

    def _binary(self, lowest: int, closer: str = "") -> Expression:
        """Parse the operators whose precedence is `lowest` or higher, but stop at `closer`."""
        cursor, start = self._cursor, self._cursor.at
        left = self._unary()
        while (
            (text := cursor.next) in _PRECEDENCE
            and text != closer
            and (level := _PRECEDENCE.get(self._operator(), -1)) >= lowest
        ):
            rest = []
            while cursor.next != closer and _PRECEDENCE.get(symbol := self._operator()) == level:
                cursor.at += 2 if symbol == ">>" else 1
                rest.append((symbol, self._binary(level + 1, closer)))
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
        """Note that the variable which `target` is a part of may be assigned to."""
        while isinstance(target, Member | Index):
            target = target.base
        if isinstance(target, Name):
            self.changed.append(target.variable)

    def _cast_type(self) -> HlslType | None:
        """Parse `(type)` if that is what follows, and else leave the cursor where it is."""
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
                base = self._member(base, start)
            elif cursor.accept("++", "--"):
                base = self._increment(base, start)
            else:
                base = self._call("operator()", [], base, start)
        return base

    def _member(self, base: Expression, start: int) -> Expression:
        cursor = self._cursor
        is_template = cursor.accept("template")
        *owners, name = cursor.path()
        if cursor.next == "(" or (
            cursor.next == "<" and (is_template or self._starts_type_arguments())
        ):
            owner = cursor.scope.find(owners) if owners else None
            return self._call(name, [], base, start, owner if isinstance(owner, HlslType) else None)
        return Member(base, name, self.since(start))

    def _call(
        self,
        name: str,
        overloads: list[Function],
        receiver: Expression | None,
        start: int,
        owner: HlslType | None = None,
    ) -> Expression:
        name_at = self._cursor.at - 1
        type_arguments = self.type_arguments() if self._cursor.next == "<" else ()
        self._cursor.expect("(")
        arguments = self._list(")")
        for position, argument in enumerate(arguments):
            if receiver or owner or _may_be_output(name, overloads, position, arguments):
                self._may_change(argument)
        if receiver:
            self._may_change(receiver)
        written = self.since(start)
        return Invocation(
            name, overloads, receiver, type_arguments, arguments, written, name_at, owner
        )

    def _primary(self) -> Expression:
        cursor, start, text = self._cursor, self._cursor.at, self._cursor.next
        if text == "(":
            cursor.take()
            inner = self.expression()
            cursor.expect(")")
            return inner
        if text in ("true", "false"):
            return Literal(int(cursor.take() == "true"), self.since(start))
        if text == "sizeof":
            return self._size_of()
        if text == "__has_feature" and cursor.ahead(1) == "(":
            cursor.take()
            cursor.skip_brackets()
            return Literal(None, self.since(start))
        if text in _CASTS:
            cursor.take()
            type = HlslType("", self.type_arguments()).contents or HlslType("auto")
            return Cast(type, [self._primary()], self.since(start))
        if text.isidentifier() or text == "::":
            return self._named()
        if not (text[:1].isdigit() or (len(text) > 1 and text[0] in ".\"'")):
            raise cursor.fault("an expression")
        cursor.take()
        while text[0] == '"' and cursor.next.startswith('"'):
            cursor.take()
        return Literal(number_literal(text), self.since(start))

    def _size_of(self) -> Expression:
        cursor, start = self._cursor, self._cursor.at
        cursor.take()
        type = self._cast_type() if cursor.next == "(" else None
        if type is None:
            type = _declared_type(self._unary())
        written = self.since(start)
        return SizeOf(type, cursor.unit.size_of, written) if type else Literal(None, written)

    def _named(self) -> Expression:
        """Parse what starts with a name: a variable, a call, or a type's constructor."""
        cursor, start = self._cursor, self._cursor.at
        path = self._path_to_struct()
        symbol = cursor.resolve(path, start)
        if _is_type(path, symbol):
            cursor.at = start
            type = self.type()
            if cursor.accept("::"):
                return self._member_of(type, start)
            cursor.expect("(")
            return Cast(type, self._list(")"), self.since(start))
        if isinstance(symbol, VariableSymbol) and "template" in symbol.qualifiers:
            self.type_arguments()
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

    def _member_of(self, owner: HlslType, start: int) -> Expression:
        """Parse what follows `Owner::`. In a template, only an instance can say what that is."""
        cursor = self._cursor
        is_template = cursor.accept("template")
        name = cursor.identifier()
        symbol, overloads = owner.member(name)[0], owner.methods(name)
        is_template |= any(function.template_parameters for function in overloads)
        if cursor.next == "(" or (cursor.next == "<" and is_template):
            may_be_method = not overloads or any(function.this for function in overloads)
            receiver = self._this(self.since(start)) if may_be_method else None
            return self._call(name, overloads, receiver, start, owner)
        if isinstance(symbol, VariableSymbol) and (
            symbol.storage == Storage.FIELD or (owner.is_concrete and not symbol.is_dependent)
        ):
            return self.variable(symbol, self.since(start))
        return StaticMember(owner, name, self.since(start))

    def _path_to_struct(self) -> list[str]:
        """Take a name such as `a::b::c`, but only as far as the first struct or type parameter."""
        cursor = self._cursor
        path = cursor.path()
        for length in range(1 if path[0] else 2, len(path)):
            owner = cursor.scope.find(path[:length])
            if isinstance(owner, HlslType) and (owner.struct or owner.is_parameter):
                cursor.at -= 2 * (len(path) - length)
                return path[:length]
        return path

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
        """Say whether a `<` opens a template's arguments. No comparison looks like `< 2 >(`."""
        cursor = self._cursor
        cursor.at += 1
        is_type = self.starts_type() and cursor.ahead(1) != "("
        cursor.at -= 1
        return is_type or (cursor.ahead(2), cursor.ahead(3)) == (">", "(")

    def type(self) -> HlslType:
        cursor, has_typename = self._cursor, False
        while cursor.next in _TYPE_WORDS:
            has_typename |= cursor.next == "typename"
            if cursor.take() == "unsigned":
                return HlslType("u" + cursor.take() if cursor.next.startswith("int") else "uint")
        at, path = cursor.at, self._path_to_struct()
        symbol = cursor.resolve(path, at)
        type = symbol if isinstance(symbol, HlslType) else HlslType("::".join(path))
        if cursor.next == "<" and not (type.is_parameter or (is_whole_number(type) and not symbol)):
            type = type.with_arguments(self.type_arguments())
        while cursor.next == "::" and (has_typename or self._names_inner_type(type)):
            cursor.take()
            cursor.accept("template")
            type = type.inner_type(cursor.identifier())
            if cursor.next == "<":
                type = type.with_arguments(self.type_arguments())
        return type

    def _names_inner_type(self, owner: HlslType) -> bool:
        """Say whether the name after the `::` at the cursor is a type that is a member."""
        return isinstance(owner.member(self._cursor.ahead(1))[0], HlslType)

    def type_arguments(self) -> TemplateArguments:
        cursor = self._cursor
        cursor.expect("<")
        arguments = []
        while not cursor.accept(">"):
            arguments.append(self.template_argument())
            if cursor.next != ">":
                cursor.expect(",")
        return tuple(arguments)

    def template_argument(self) -> TemplateArgument:
        cursor, start = self._cursor, self._cursor.at
        if self.starts_type() or self._starts_unknown_type():
            type = self.with_lengths(self.type())
            if cursor.next not in ("::", "("):
                return type
            cursor.at = start
        value = self._binary(0, closer=">")
        if cursor.accept("?"):
            if_true = self.expression()
            cursor.expect(":")
            value = Conditional(value, if_true, self._binary(0, closer=">"), self.since(start))
        number = constant_of(value)
        return _dependent(value) if number is None else int(number)

    def _starts_unknown_type(self) -> bool:
        cursor, start = self._cursor, self._cursor.at
        if not cursor.next.isidentifier() or cursor.next in ("true", "false"):
            return False
        is_unknown = cursor.scope.find(cursor.path()) is None and cursor.next in ("<", ">", ",")
        cursor.at = start
        return is_unknown

    def with_lengths(self, type: HlslType) -> HlslType:
        """Return the type as an array if brackets follow, and else unchanged."""
        cursor, lengths = self._cursor, []
        dependent: list[DependentValue | None] = []
        while cursor.next == "[" and cursor.ahead(1) != "[":
            cursor.take()
            length = None if cursor.next == "]" else self.assignment()
            if length is None:
                lengths.append(UNBOUNDED)
            else:
                lengths.append(as_index(constant_of(length)) or UNKNOWN_LENGTH)
            dependent.append(_dependent(length) if length and lengths[-1] < 0 else None)
            cursor.expect("]")
        if any(dependent):
            inner = type.dependent_lengths or (None,) * len(type.lengths)
            type = type._replace(dependent_lengths=(*dependent, *inner))
        return type._replace(lengths=(*lengths, *type.lengths)) if lengths else type


def _dependent(value: Expression) -> DependentValue:
    """Return a value that is worked out once a template's arguments are known."""
    name = value.variable.name if isinstance(value, Name) and not value.variable.initializer else ""
    return DependentValue(partial(constant_of, value), name)


def _declared_type(expression: Expression) -> HlslType | None:
    """Return the type of a variable, or of a member or an element of one."""
    match expression:
        case Name(variable):
            return variable.type
        case Member(base, name) if whole := _declared_type(base):
            return whole.field(name)
        case Index(base) if (whole := _declared_type(base)) and whole.lengths:
            return whole.element
    return None


def _may_be_output(
    name: str, overloads: list[Function], position: int, arguments: Sequence[Expression]
) -> bool:
    """Say whether a function may change the argument at a position."""
    for function in overloads:
        if position < len(function.parameters) and function.parameters[position].is_output:
            return True
    return position in output_positions(name, len(arguments))


def _is_type(path: list[str], symbol: Symbol | None) -> bool:
    """Say whether a name is a type's. `symbol` is what the shader declares under the name."""
    if symbol:
        return isinstance(symbol, HlslType)
    return path[0] in _TYPE_WORDS or is_builtin_type("::".join(path))
