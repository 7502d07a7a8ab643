"""Collects warnings about faulty code that is still read, and that may hide a resource's use."""

from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from ....model.hlsl import NOT_UNDERSTOOD, Unread
from ..source.tokens import Tokens

_MOST_GUESSES = 20
"""A correction is suggested only for this many unknown names, since finding one takes long."""


class _Doubt(NamedTuple):
    what: str
    consequence: str
    advice: str
    unknown_name: str = ""
    known_names: Callable[[], Iterable[str]] = tuple
    label: str = NOT_UNDERSTOOD


class Doubts:
    """Keeps each warning by the index of its token, so that shaders can share those of a header."""

    def __init__(self) -> None:
        self._by_token: dict[int, _Doubt] = {}
        self._withdrawn: set[int] = set()

    def add(self, at: int, what: str, consequence: str, advice: str = "") -> None:
        self._by_token[at] = _Doubt(what, consequence, advice)

    def include(self, others: "Doubts") -> None:
        self._by_token |= others._by_token

    def withdraw(self, at: int) -> None:
        """Take back the warning about a token, even if it is included again later."""
        self._withdrawn.add(at)

    def unknown_name(
        self, at: int, name: str, what: str, known_names: Callable[[], Iterable[str]] = tuple
    ) -> None:
        """Warn that a name is not declared. The closest of the known names will be suggested."""
        advice = "correct the name, or pass the -D and -I that the compiler is given"
        consequence = "a resource, or a use of one, may be missed"
        self._by_token[at] = _Doubt(what, consequence, advice, name, known_names)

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
        self._by_token[at] = _Doubt(what, consequence, advice, label="not static")

    def in_order(self, tokens: Tokens) -> Iterator[Unread]:
        """Yield the warnings in the order of the text. An unknown name is reported only once."""
        unknown = set[str]()
        for at, doubt in sorted(self._by_token.items()):
            if at in self._withdrawn:
                continue
            advice = doubt.advice
            if doubt.unknown_name:
                if doubt.what in unknown:
                    continue
                unknown.add(doubt.what)
                if len(unknown) < _MOST_GUESSES and (meant := _closest_name(doubt)):
                    advice = f"write {meant}, if that is meant"
            yield Unread(tokens.span(at), doubt.what, doubt.consequence, advice, True, doubt.label)


def _closest_name(doubt: _Doubt) -> str | None:
    # The name itself is among the known ones if it is declared only after its use.
    others = (name for name in doubt.known_names() if name != doubt.unknown_name)
    return next(iter(get_close_matches(doubt.unknown_name, others, 1, 0.7)), None)
