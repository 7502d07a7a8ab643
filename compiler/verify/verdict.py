"""What a real compiler says of one part of a result."""

from typing import NamedTuple

from ..model.word import Word


class Verdict(Word):
    AGREES = "agrees"
    DISAGREES = "disagrees"
    NOT_CHECKED = "not checked"


class Part(NamedTuple):
    """The verdict on one aspect of a result, such as the IR's validity or the numbers."""

    name: str
    verdict: Verdict
    detail: str
    checker: str = "LLVM"
    """The program that was asked."""
    compares_places: bool = False
    """Whether the part is about the numbering, and not about the validity of the IR."""
