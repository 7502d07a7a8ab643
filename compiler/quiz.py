"""Predict, then reveal: where will a resource land? The trace has the answer, and the reason."""

import re
from typing import NamedTuple

from .bindings.handle_types import REGISTER_CLASSES, REGISTER_LETTERS
from .bindings.resources import Resource, spell_place
from .limits import U32
from .passes.directx.registers import last_register
from .trace import Trace

_PAIR = re.compile(r"([0-9]{1,10})\s*[:, ]\s*([0-9]{1,10})")
_REGISTER = re.compile(
    r"([tubs])([0-9]{1,10})(?:\+|-[tubs]?[0-9]+)?(?:[,\s]*space\s*([0-9]{1,10}))?"
)


class Place(NamedTuple):
    set: int
    binding: int
    register_class: str | None = None


def parse_place(text: str) -> Place | None:
    """`0:2`, `u3` or `u3 space1`."""
    text, place = text.strip().lower(), None
    if pair := _PAIR.fullmatch(text):
        place = Place(int(pair[1]), int(pair[2]))
    elif register := _REGISTER.fullmatch(text):
        kind = REGISTER_CLASSES[register[1]]
        place = Place(int(register[3] or 0), int(register[2]), kind)
    return place if place and max(place.set, place.binding) <= U32 else None


class Question(NamedTuple):
    trace: Trace
    resource: Resource

    @property
    def step(self) -> int:
        """The step that gives the answer away."""
        return self.trace.decided_at[self.resource.id]

    @property
    def subject(self) -> str:
        return self.resource.subject

    @property
    def form(self) -> str:
        return (
            "a register, such as t9 or u9 space1"
            if self.resource.register_class
            else "set:binding, such as 3:9"
        )

    def judge(self, guess: Place) -> str | None:
        """None if the guess is right; else why it is not."""
        resource = self.resource
        kind = resource.register_class
        if kind and guess.register_class not in (None, kind):
            return (
                f"{self.subject} is a {resource.type.hlsl}, so it takes a"
                f" {REGISTER_LETTERS[kind]} register."
            )
        if not kind and guess.register_class:
            return "Vulkan has no register classes: a place is set:binding."
        if (guess.set, guess.binding) == (resource.set, resource.binding):
            return None
        place = spell_place(guess.set, guess.binding, kind)
        if guess.set != resource.set:
            if resource.heap:
                return "Heaps always go in set 0."
            return (
                f"The call for {self.subject} names {'space' if kind else 'set '}{resource.set};"
                " the pass never changes that."
            )
        if resource.origin == "explicit":
            return f"{self.subject} names its own binding, and it is not {place}: look at its call."
        last = last_register(guess.binding, resource.count if kind else 1)
        if holders := self._holders(guess.binding, guess.binding):
            return f"{place} is held by {holders[0]}."
        if holders := self._holders(guess.binding, last):
            return (
                f"{place} is free, but all of {self.subject} does not fit there: it would"
                f" run into {holders[0]}."
            )
        return (
            f"{place} is free, but a lower {'gap fits' if kind else 'slot is free'} too,"
            " and the lowest wins."
        )

    def _holders(self, first: int, last: int) -> list[str]:
        wanted, step = (self.resource.register_class, self.resource.set), self.step
        return [
            other.subject
            for other in self.trace.layout()
            if (other.register_class, other.set) == wanted
            and other.binding is not None
            and self.trace.decided_at.get(other.id, step) < step
            and other.binding <= last
            and first <= last_register(other.binding, other.count if other.register_class else 1)
        ]


def next_question(trace: Trace, after: int) -> Question | None:
    """The next step at which the pass chooses a number."""
    for step in trace.rewrites[after:]:
        if step.rule in ("implicit", "heap"):
            return Question(trace, trace.resources[step.resources[0]])
    return None
