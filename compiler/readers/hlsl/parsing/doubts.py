"""Collects warnings about faulty code that is still read, and that may hide a resource's use."""

from collections.abc import Iterable

from ....model.hlsl import Unread
from ..source.tokens import Tokens

_MOST_GUESSES = 20
"""A correction is suggested only for this many unknown names, since finding one takes long."""


class Doubts:
    def __init__(self, tokens: Tokens):
        self._tokens = tokens
        self._by_token: dict[int, Unread] = {}
        self._unknown: set[str] = set()
        self.from_preprocessor: list[Unread] = []

    def add(self, at: int, what: str, consequence: str, advice: str = "") -> None:
        span = self._tokens.span(at)
        self._by_token[at] = Unread(span, what, consequence, advice, may_hide=True)

    def unknown_name(self, at: int, name: str, what: str, known: Iterable[str] = ()) -> None:
        """Warn once about a name that is not declared, and suggest the closest of the `known`
        names.
        """
        from difflib import get_close_matches

        if what in self._unknown:
            return
        self._unknown.add(what)
        meant = get_close_matches(name, known, 1, 0.7) if len(self._unknown) < _MOST_GUESSES else []
        advice = "correct the name, or pass the -D and -I that the compiler is given"
        consequence = "a resource, or a use of one, may be missed"
        self.add(at, what, consequence, f"write {meant[0]}, if that is meant" if meant else advice)

    def assignment_to_uniform(self, at: int, name: str, is_initializer: bool) -> None:
        """Warn that a global resource is given a value, although the application binds it."""
        consequence = (
            "DXC ignores the initializer for SPIR-V and gives the global a binding of its own,"
            " and its DXIL fails validation if the value is from a heap"
            if is_initializer
            else "DXC cannot compile the assignment"
        )
        what = (
            f"{name} is given a value, but a global that lacks static is bound by the application"
        )
        advice = f"declare {name} as static, without a register or a binding"
        self.add(at, what, consequence, advice)

    def in_order(self) -> list[Unread]:
        return [*self.from_preprocessor, *(self._by_token[at] for at in sorted(self._by_token))]
