"""Predict, then reveal: where will a resource land? The numbering has the answer and the reason."""

from typing import NamedTuple

from ...compiler.model.place import Place
from ...compiler.model.resource import Resource
from ...compiler.model.step import Choice
from ...compiler.trace import Trace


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
        target = self.trace.program.target
        return f"{target.place_noun}, such as {target.place_examples}"

    def judge(self, guess: Place) -> str | None:
        """None if the guess is right; else why it is not."""
        resource = self.resource
        if guess.register_class not in (None, resource.register_class):
            if resource.register_class is None:
                return "Vulkan has no register classes: a place is set:binding."
            letter = resource.register_class.letter
            return f"{self.subject} is a {resource.type.hlsl}, so it takes a {letter} register."
        place = resource.at(guess.set, guess.binding)
        if place == resource.place:
            return None
        decided_at, step = self.trace.layouts.decided_at, self.step
        earlier = [own for own in self.trace.layout() if decided_at.get(own.id, step) < step]
        return self.trace.numbering.correction(resource, place, earlier)


def next_question(trace: Trace, after: int) -> Question | None:
    """The next step at which the compiler chooses a number."""
    for step in trace.steps[after : trace.layouts.last_step]:
        if isinstance(step, Choice):
            return Question(trace, trace.resources[step.resources[0]])
    return None
