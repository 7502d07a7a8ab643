"""Asks the learner where a resource will land. The numbering gives the answer and the reason."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from ...compiler.model.declaration import Origin
from ...compiler.model.place import Place
from ...compiler.model.resource import Resource
from ...compiler.model.step import Choice
from ...compiler.prose import counted, sentences
from ...compiler.trace import Trace

_RANGE_END = re.compile(r"\+|-[tubs]?([0-9]+)")


class Result(Enum):
    """How the learner came by the answer to a question."""

    FIRST_TRY = auto()
    LATER_TRY = auto()
    SHOWN = auto()


class Question(NamedTuple):
    """Asks for the place that a resource of a trace gets."""

    trace: Trace
    resource: Resource

    @property
    def step(self) -> int:
        """Return the number of the step that decides the answer."""
        return self.trace.layouts.decided_at[self.resource.id]

    @property
    def subject(self) -> str:
        return self.resource.subject

    @property
    def form(self) -> str:
        """Describe the form of an answer, with an example that is valid but never correct."""
        example = self.resource.at(3, 9 if self.resource.binding != 9 else 7).start
        return f"{self.trace.program.target.place_noun}, such as {example}"

    @property
    def is_stated(self) -> bool:
        """Return whether the declaration itself states the answer."""
        return self.trace.program.declarations[self.resource.id].asked is not None

    @property
    def flags(self) -> str:
        """Name the flags of DXC that are in force, or return an empty string if there are none."""
        words = self.trace.program.options.dxc.words if self.trace.program.is_source else ()
        return f"Flags: {' '.join(words)}" if words else ""

    def can_start_with(self, character: str) -> bool:
        return character in ("tubs" if self.resource.register_class else "0123456789")

    def judge(self, guess: Place, text: str) -> str | None:
        """Return why a guess is wrong, or None if it is right. `text` is the guess as typed."""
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
        if place.set != resource.set:
            wrong_set = self.trace.program.target.spell_set(place.set)
            if resource.heap:
                return f"{self.subject} is not in {wrong_set}. Only a flag moves a heap from set 0."
            return (
                f"{self.subject} is not in {wrong_set}. Look at its declaration{self._and_flags}."
            )
        if resource.origin == Origin.EXPLICIT:
            return (
                f"The compiler does not search for a free place for {self.subject}."
                f" Look at its declaration{self._and_flags}."
            )
        decided_at, step = self.trace.layouts.decided_at, self.step
        earlier = [other for other in self.trace.layout() if decided_at.get(other.id, step) < step]
        return self.trace.numbering.correction(resource, place, earlier)

    @property
    def _and_flags(self) -> str:
        return " and at the flags" if self.flags else ""


def wrong_range(resource: Resource, place: Place, text: str) -> str | None:
    """Return a complaint if `text` gives a range of registers whose end is wrong.

    A single register stands for the whole range that starts there.
    """
    end = _RANGE_END.search(text.lower())
    last = str(place.last).lstrip("0") if place.slots else None
    if end is None or (end[1] and end[1].lstrip("0")) == last:
        return None
    length = counted(place.slots, "register") if place.slots else "all the registers above"
    return f"{resource.subject} takes {length}, so its range does not end there."


class Quiz(NamedTuple):
    """The state of a quiz over a pipeline: the questions to come and the results so far."""

    ahead: Sequence[Question | None]
    """The next question of each stage, or None for a stage that has no more."""
    results: Sequence[Result] = ()

    @property
    def horizons(self) -> dict[int, int]:
        """Return the last step that may be shown, for each stage that has a question ahead."""
        return {stage: question.step - 1 for stage, question in enumerate(self.ahead) if question}

    def after(self, stage: int, result: Result) -> "Quiz":
        """Record the result of a stage's question, and go on to that stage's next question."""
        ahead = list(self.ahead)
        if question := ahead[stage]:
            ahead[stage] = next_question(question.trace, question.step)
        return Quiz(ahead, (*self.results, result))

    @property
    def tally(self) -> str:
        """Return the running score for the header, such as " 2/3", once there is an answer."""
        right = self.results.count(Result.FIRST_TRY)
        return f" {right}/{len(self.results)}" if self.results else ""

    @property
    def score(self) -> str:
        first, later, shown = map(self.results.count, Result)
        return sentences(
            f"Your score: {first} of {len(self.results)} right at the first try.",
            later and f"{later} more at a later try.",
            shown and f"{shown} shown.",
        )


def next_question(trace: Trace, after: int) -> Question | None:
    """Return the question for the first step after `after` at which the compiler picks a number."""
    for step in trace.steps[after : trace.layouts.last_step]:
        if isinstance(step, Choice):
            return Question(trace, trace.resources[step.resources[0]])
    return None
