"""A position among the tokens, and the scope that holds there."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..source.tokens import END, Tokens
from .symbols import Scope


class SyntaxFault(Exception):
    """The tokens are not what the grammar allows."""

    def __init__(self, at: int, message: str):
        super().__init__(message)
        self.at = at


class Cursor:
    def __init__(self, tokens: Tokens, scope: Scope, at: int = 0):
        self.tokens = tokens
        self.scope = scope
        self.at = at
        self._texts = tokens.texts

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
        found = self._texts[self.at] in texts
        if found:
            self.at += 1
        return found

    def expect(self, text: str) -> None:
        if self._texts[self.at] != text:
            raise self.fault(f"'{text}'")
        self.at += 1

    def identifier(self) -> str:
        if not (text := self._texts[self.at]).isidentifier():
            raise self.fault("a name")
        self.at += 1
        return text

    def path(self) -> list[str]:
        """A name such as `a::b`."""
        parts = [""] if self._texts[self.at] == "::" else [self.identifier()]
        while self._texts[self.at] == "::":
            self.at += 1
            parts.append(self.identifier())
        return parts

    def skip_brackets(self) -> range:
        """Pass over the bracket that opens here, and give what is inside."""
        inside = range(self.at + 1, self.tokens.closer[self.at])
        self.at = inside.stop + 1
        return inside

    def skip_until(self, *texts: str) -> None:
        """Stop before one of the texts, or at the end of the enclosing bracket."""
        while self.next not in (*texts, ")", "]", "}", END):
            self.at = self.tokens.closer.get(self.at, self.at) + 1

    def fault(self, expected: str) -> SyntaxFault:
        found = f"'{self.next}'" if self.next else "the end of the file"
        return SyntaxFault(self.at, f"expected {expected}, found {found}")

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer
