"""Holds the lines of an outline's IR, each with its HLSL, and the declarations that they need."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ....ir.analysis.intrinsics import mangled_name
from ....ir.tokens import escape, spell
from ....ir.types import first_type
from ..following.recording import SourceNode
from .requests import Request


class IrLine(NamedTuple):
    text: str
    nodes: Sequence[SourceNode] = ()
    """The nodes that the line stands for. Handles with one constant index share a line."""
    request: Request | None = None
    """For the handle call of a declared resource, what the compiler asked for."""


class Declarations:
    """The functions and the strings that the code refers to, in the order of their first use."""

    def __init__(self, prefix: str):
        self.prefix = prefix
        self.functions: dict[str, str] = {}
        self.strings: dict[str, str] = {}

    def intrinsic(self, name: str, returns: str, operands: Sequence[str], *overloads: str) -> str:
        """Return a call of a resource intrinsic, without a name for its result."""
        callee = mangled_name(self.prefix, name, tuple(map(first_type, overloads)))
        return self.call(callee, returns, operands)

    def call(self, callee: str, returns: str, operands: Sequence[str]) -> str:
        parameters = ", ".join(first_type(operand).text for operand in operands)
        self.functions.setdefault(callee, f"declare {returns} {callee}({parameters})")
        return f"call {returns} {callee}({', '.join(operands)})"

    def opaque(self, callee: str, returns: str, operands: Iterable[str]) -> str:
        """Return a call of a variadic function that stands for code which the outline omits."""
        self.functions.setdefault(callee, f"declare {returns} {callee}(...)")
        return f"call {returns} (...) {callee}({', '.join(operands)})"

    def string(self, text: str) -> str:
        """Return an operand that points to a constant string."""
        name = spell("@", f"{text}.str")
        value = f'[{len(text.encode()) + 1} x i8] c"{escape(text)}\\00"'
        self.strings.setdefault(name, f"{name} = private unnamed_addr constant {value}, align 1")
        return f"ptr {name}"
