"""Parses and prints LLVM's types, and mangles them into the names of intrinsics."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..limits import TYPE_DEPTH
from .tokens import IrToken, canonical, code_tokens, escape, unescape, unspell

_FLOATS = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64", "fp128": "f128"}
_SCALAR = re.compile(rf"[ib]\d{{1,7}}|{'|'.join(_FLOATS)}|void|token|label|metadata")
_NUMBER = re.compile(r"[0-9]{1,20}")


class Malformed(Exception):
    """A statement cannot be understood. The caller knows the line, and raises `InputError`."""


class Type(NamedTuple):
    text: str
    """The type as LLVM prints it, so that equal types have equal texts."""
    kind: str
    """One of scalar, pointer, array, vector, struct, packed, named and target."""
    name: str = ""
    items: tuple["Type", ...] = ()
    """The element of an array or a vector, the members of a struct, or a target's parameters."""
    numbers: tuple[int, ...] = ()
    """The length of an array or a vector, a pointer's address space, or a target's numbers."""

    @property
    def is_struct(self) -> bool:
        return self.kind in ("named", "struct", "packed")


def starts_type(token: IrToken) -> bool:
    return (
        token.text in ("ptr", "target", "[", "<", "{")
        or token.kind == "local"
        or _SCALAR.fullmatch(token.text) is not None
    )


@lru_cache(maxsize=4096)
def first_type(text: str) -> Type:
    """Parse the first type in the text, skipping any keywords and attributes before it."""
    return _Reader(code_tokens(text)).first()


def after_type(text: str) -> str:
    """Return the text that follows the first type."""
    reader = _Reader(code_tokens(text))
    reader.first()
    return text[reader.take().start :]


def mangle(type: Type) -> str:
    """Return the type's part of an overloaded intrinsic's name (`getMangledTypeStr`)."""
    items = [mangle(item) for item in type.items]
    match type.kind:
        case "pointer":
            return f"p{type.numbers[0]}"
        case "array" | "vector":
            return f"{type.kind[0]}{type.numbers[0]}{items[0]}"
        case "named":
            return "s_s" if type.text[1:].isdigit() else f"s_{type.name}s"
        case "struct" | "packed":
            return f"sl_{''.join(items)}s"
        case "target":
            return "_".join([f"t{type.name}", *items, *map(str, type.numbers)]) + "t"
    return "isVoid" if type.text == "void" else _FLOATS.get(type.text, type.text)


class _Reader:
    """Parses a type from a list of tokens, by recursive descent."""

    def __init__(self, tokens: list[IrToken]):
        self._tokens = tokens
        self._at = 0

    def peek(self) -> IrToken:
        return self._tokens[self._at] if self._at < len(self._tokens) else IrToken("end", "", 0)

    def take(self) -> IrToken:
        token = self.peek()
        if token.kind == "end":
            raise Malformed("a type is missing or cut short")
        self._at += 1
        return token

    def _accept(self, text: str) -> bool:
        if self.peek().text != text:
            return False
        self._at += 1
        return True

    def _expect(self, text: str) -> None:
        if (actual := self.take().text) != text:
            raise Malformed(f"expected '{text}' in a type, found '{actual}'")

    def _number(self) -> int:
        if not _NUMBER.fullmatch(text := self.take().text):
            raise Malformed(f"expected a number in a type, found '{text}'")
        return int(text)

    def first(self) -> Type:
        """Skip keywords and attributes, with their arguments, and parse the type after them."""
        while not starts_type(self.peek()):
            if self.take().text == "(":
                while self.take().text != ")":
                    pass
        return self.type(0)

    def type(self, depth: int) -> Type:
        if depth > TYPE_DEPTH:
            raise Malformed(f"a type is nested more than {TYPE_DEPTH} deep, which is the limit")
        token = self.take()
        if not starts_type(token):
            raise Malformed(f"expected a type, found '{token.text}'")
        if token.kind == "local":
            return Type(canonical(token.text), "named", unspell(token.text))
        match token.text:
            case "ptr":
                return self._pointer()
            case "target":
                return self._target(depth)
            case "{":
                return self._struct("struct", depth)
            case "<" if self._accept("{"):
                return self._struct("packed", depth)
            case "<":
                return self._sequence("vector", "<>", depth)
            case "[":
                return self._sequence("array", "[]", depth)
        return Type(token.text, "scalar")

    def _pointer(self) -> Type:
        space = 0
        if self._accept("addrspace"):
            self._expect("(")
            space = self._number()
            self._expect(")")
        return Type(f"ptr addrspace({space})" if space else "ptr", "pointer", numbers=(space,))

    def _sequence(self, kind: str, brackets: str, depth: int) -> Type:
        length = self._number()
        self._expect("x")
        item = self.type(depth + 1)
        self._expect(brackets[1])
        return Type(
            f"{brackets[0]}{length} x {item.text}{brackets[1]}", kind, "", (item,), (length,)
        )

    def _struct(self, kind: str, depth: int) -> Type:
        items: list[Type] = []
        while not self._accept("}"):
            if items:
                self._expect(",")
            items.append(self.type(depth + 1))
        text = f"{{ {', '.join(item.text for item in items)} }}" if items else "{}"
        if kind == "packed":
            self._expect(">")
            text = f"<{text}>"
        return Type(text, kind, items=tuple(items))

    def _target(self, depth: int) -> Type:
        self._expect("(")
        if (token := self.take()).kind != "string":
            raise Malformed("expected the quoted name of a target type")
        name = unescape(token.text[1:-1])
        items: list[Type] = []
        numbers: list[int] = []
        while self._accept(","):
            if self.peek().kind == "number":
                numbers.append(self._number())
            else:
                items.append(self.type(depth + 1))
        self._expect(")")
        parts = [f'"{escape(name)}"', *(item.text for item in items), *map(str, numbers)]
        return Type(f"target({', '.join(parts)})", "target", name, tuple(items), tuple(numbers))
