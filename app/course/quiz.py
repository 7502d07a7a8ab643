"""Predict, then reveal: where will a resource land? The numbering has the answer and the reason."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from ...compiler.model.place import Place
from ...compiler.model.resource import Resource
from ...compiler.model.step import Choice
from ...compiler.prose import counted, sentences
from ...compiler.trace import Trace

_RANGE_END = re.compile(r"\+|-[tubs]?([0-9]+)")


class Result(Enum):
    FIRST_TRY = auto()
    LATER_TRY = auto()
    SHOWN = auto()


class Question(NamedTuple):
    trace: Trace
    resource: Resource

    @property
    def step(self) -> int:
        """The step that gives the answer away."""
        return self.trace.layouts.decided_at[self.resource.id]

    @property
    def subject(self) -> str:
        return self.resource.subject

    @property
    def form(self) -> str:
        """With an example that would be taken for an answer, and is not the right one."""
        example = self.resource.at(3, 9 if self.resource.binding != 9 else 7).start
        return f"{self.trace.program.target.place_noun}, such as {example}"

    def can_start_with(self, character: str) -> bool:
        return character in ("tubs" if self.resource.register_class else "0123456789")

    def judge(self, guess: Place, text: str) -> str | None:
        """None if the guess is right; else why it is not. `text` is the guess as it was typed."""
        resource = self.resource
        if guess.register_class not in (None, resource.register_class):
            if resource.register_class is None:
                return "Vulkan has no register classes: a place is set:binding."
            letter = resource.register_class.letter
            return f"{self.subject} is a {resource.type.hlsl}, so it takes a {letter} register."
        place = resource.at(guess.set, guess.binding)
        if place == resource.place:
            return wrong_range(resource, place, text)
        swapped = resource.at(guess.binding, guess.set)
        if resource.register_class is None and resource.place == swapped:
            return "The numbers are swapped: a place is set:binding, with the set first."
        decided_at, step = self.trace.layouts.decided_at, self.step
        earlier = [own for own in self.trace.layout() if decided_at.get(own.id, step) < step]
        return self.trace.numbering.correction(resource, place, earlier)


def wrong_range(resource: Resource, place: Place, text: str) -> str | None:
    """A register alone stands for the range that starts there; an end, if given, must be right."""
    end = _RANGE_END.search(text.lower())
    last = str(place.last).lstrip("0") if place.slots else None
    if end is None or (end[1] and end[1].lstrip("0")) == last:
        return None
    length = counted(place.slots, "register") if place.slots else "all the registers above"
    return f"{resource.subject} takes {length}, so its range does not end there."


class Quiz(NamedTuple):
    """The questions of a pipeline, and how they have gone so far."""

    ahead: Sequence[Question | None]
    """Each stage's next question."""
    results: Sequence[Result] = ()

    @property
    def horizons(self) -> dict[int, int]:
        return {stage: own.step - 1 for stage, own in enumerate(self.ahead) if own}

    def after(self, stage: int, result: Result) -> "Quiz":
        ahead = [
            next_question(own.trace, own.step) if own and at == stage else own
            for at, own in enumerate(self.ahead)
        ]
        return Quiz(ahead, (*self.results, result))

    @property
    def score(self) -> str:
        first, later, shown = map(self.results.count, Result)
        return sentences(
            f"Your score: {first} of {len(self.results)} right at the first try.",
            later and f"{later} more at a later try.",
            shown and f"{shown} shown.",
        )


def next_question(trace: Trace, after: int) -> Question | None:
    """The next step at which the compiler chooses a number."""
    for step in trace.steps[after : trace.layouts.last_step]:
        if isinstance(step, Choice):
            return Question(trace, trace.resources[step.resources[0]])
    return None
