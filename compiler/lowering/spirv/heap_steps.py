"""These steps turn a heap's calls into runtime arrays."""

from ...model.place import Place
from ...model.step import Step, step_class
from ...prose import listed, sentences


@step_class
class HeapArray(Step):
    rule = "heap-array"
    phase = "Heap"

    resource: str
    type: str
    place: Place
    siblings: list[str]
    types: int
    names_in_use: list[str]

    @property
    def title(self) -> str:
        return f"array {self.resource}"

    @property
    def reason(self) -> str:
        if self.siblings:
            opening = (
                f"Another resource type, {self.type}, needs an array of its own. It views the same"
                f" heap as {listed(self.siblings, 3)}, so they overlap on {self.place} by design."
            )
        else:
            opening = (
                f"A SPIR-V array has one element type, so the heap on {self.place} gets a runtime"
                f" array for each type taken from it. This one is for {self.type}."
            )
        return sentences(
            opening,
            self.names_in_use
            and f"The module already uses the name {listed(self.names_in_use, 3)}.",
            self.types > 1
            and "Types are named in the order of their declarations, not of their calls.",
        )


@step_class
class HeapCall(Step):
    rule = "heap-call"
    phase = "Heap"

    value: str
    index: str
    resource: str
    place: Place

    @property
    def title(self) -> str:
        return f"rewrite {self.value}"

    @property
    def reason(self) -> str:
        taken = "This lookup took" if self.value == self.index else f"{self.value} was"
        return (
            f"{taken} descriptor {self.index} of the heap. It becomes that element"
            f" of {self.resource}: an ordinary handlefrombinding at {self.place}, whose range of 0"
            " means a runtime array. All its users stay as they are."
        )


@step_class
class HeapCounterCall(Step):
    rule = "heap-counter-call"
    phase = "Heap"

    value: str
    buffer: str
    place: Place

    @property
    def title(self) -> str:
        return f"rewrite {self.value}"

    @property
    def reason(self) -> str:
        return (
            f"{self.value} is the counter of {self.buffer}. It becomes a counterhandlefrombinding"
            f" at {self.place}. The call has no index or name: it borrows its buffer's, so each"
            " heap buffer type gets a counter array of its own, all on this binding."
        )
