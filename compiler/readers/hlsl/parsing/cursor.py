"""Keeps the parser's position among the tokens, and the scope that holds there."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ....errors import InputError
from ..source.tokens import END
from .builtin_names import is_builtin_name
from .scopes import Scope, scope_of
from .symbols import Symbol
from .types import HlslType
from .unit import Unit


class SyntaxFault(Exception):
    """The grammar does not allow the token whose index is `at`."""

    def __init__(self, at: int, message: str):
        super().__init__(message)
        self.at = at


class ReachesBack(SyntaxFault):
    """A declaration adds to what the token `earlier` declares, in a layer that is finished."""

    def __init__(self, at: int, earlier: int):
        super().__init__(at, "this declaration cannot stand inside a function")
        self.earlier = earlier


class Cursor:
    """A position among the tokens of a unit. `next` is the token that is to be read next."""

    def __init__(self, unit: Unit, scope: Scope, at: int, is_in_body: bool = False):
        self.unit = unit
        self.tokens = unit.tokens
        self.doubts = unit.doubts
        self.scope = scope
        self.at = at
        self._texts = unit.tokens.texts
        self._is_in_body = is_in_body

    @property
    def next(self) -> str:
        return self._texts[self.at]

    def ahead(self, by: int) -> str:
        try:
            return self._texts[self.at + by]
        except IndexError:
            return END

    def take(self) -> str:
        if (text := self._texts[self.at]) == END:
            raise SyntaxFault(self.at, "the file ends in the middle of a declaration")
        self.at += 1
        return text

    def accept(self, *texts: str) -> bool:
        is_next = self._texts[self.at] in texts
        if is_next:
            self.at += 1
        return is_next

    def expect(self, text: str) -> None:
        if self._texts[self.at] != text:
            raise self.fault(f"'{text}'")
        self.at += 1

    def end_statement(self) -> None:
        """Take the `;` that ends a statement.

        In a function's body, a `;` that is missing at the end of a line is only a warning.
        """
        if self.accept(";"):
            return
        last = self.at - 1
        if self.next != "}" and self.tokens.are_on_one_line(last, self.at):
            raise self.fault("';'")
        what = f"a ';' is missing after '{self._texts[last]}'"
        if not self._is_in_body:
            raise SyntaxFault(last, what)
        self.doubts.add(last, what, "the statement is read as if it ended there", "add the ';'")

    def identifier(self) -> str:
        if not (text := self._texts[self.at]).isidentifier():
            raise self.fault("a name")
        self.at += 1
        return text

    def path(self) -> list[str]:
        """Take a name such as `a::b`, and return its parts. `::a` has an empty first part."""
        parts = [""] if self._texts[self.at] == "::" else [self.identifier()]
        while self._texts[self.at] == "::":
            self.at += 1
            parts.append(self.identifier())
        return parts

    def resolve(self, path: list[str], at: int) -> Symbol | None:
        """Return the symbol that a name stands for. Warn if it is neither declared nor built in."""
        symbol = self.scope.find(path)
        if symbol or is_builtin_name(path[0] or path[1]):
            return symbol
        # The members of a type are not all known, since it may be a template's parameter.
        owner = self.scope.find(path[:-1]) if path[1:] else self.scope
        if isinstance(owner, Scope) or (path[0] and not self.scope.lookup(path[0])):
            may_be_call = self.next in ("(", "<")
            known = partial(owner.visible_names, may_be_call) if isinstance(owner, Scope) else tuple
            self.doubts.unknown_name(at, path[-1], f"{'::'.join(path)} is not declared", known)
        return None

    def add_to(self, earlier: int | None) -> None:
        """Raise `ReachesBack` if what the token `earlier` declares may no longer change."""
        if earlier is not None and earlier < self.unit.start:
            raise ReachesBack(self.at, earlier)

    def scope_to_add_to(self, owner: Symbol | None) -> Scope | None:
        """Return the scope of a struct or a namespace, for a member that is defined outside it."""
        if scope := scope_of(owner):
            self.add_to(scope.at)
        return owner.scope if isinstance(owner, HlslType) else scope

    def skip_brackets(self) -> range:
        """Pass the brackets that open here, and return the indices of the tokens inside them."""
        inside = range(self.at + 1, self.tokens.closer(self.at))
        self.at = inside.stop + 1
        return inside

    def skip_until(self, *texts: str) -> None:
        """Skip to the first of the texts that is outside all brackets, or to a closing bracket."""
        while self.next not in (*texts, ")", "]", "}", END):
            self.at = self.tokens.closer(self.at) + 1

    def fault(self, expected: str) -> SyntaxFault:
        shown = f"'{self.next}'" if self.next else "the end of the file"
        return SyntaxFault(self.at, f"expected {expected}, found {shown}")

    def error(self, fault: SyntaxFault | RecursionError) -> InputError:
        """Return the error for a fault outside any function's body, where none is tolerated."""
        if isinstance(fault, SyntaxFault):
            return self.tokens.error(fault.at, str(fault))
        return self.tokens.error(self.at, "this declaration is nested too deeply")

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer
