"""The interface of every compiler's numbering: its steps, its explanations and its fixes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from ..model.declaration import Declaration, Origin
from ..model.hlsl import GLOBALS
from ..model.marks import MarkRule
from ..model.place import Binding, Place, Register, RegisterClass, place_of
from ..model.program import Program
from ..model.resource import Resource
from ..model.step import Step
from ..model.target import DIRECTX, SPIRV


class Quote(NamedTuple):
    """A compiler's own message."""

    compiler: str
    message: str


class Numbering(ABC):
    """One compiler's rules for giving places on one target, applied to one program."""

    merges_namesakes: ClassVar[bool] = False
    """Whether resources that have the same name become one variable."""
    numbers_unused: ClassVar[bool] = False
    """Whether an unused resource takes a number like any other."""
    mark_rule: ClassVar[MarkRule] = MarkRule.ANYWHERE
    """Where the compiler heeds `NonUniformResourceIndex`."""

    def __init__(self, program: Program):
        self.program = program
        self.name = program.compiler.rules_title if program.compiler else "its compiler"
        """Whose rules these are, for use in a sentence."""

    @abstractmethod
    def number(self, declarations: Sequence[Declaration]) -> Iterator[Step]:
        """Yield the steps that place the declarations. This has no side effects."""

    @abstractmethod
    def summary(self, resource: Resource, scope: str = "") -> str:
        """Return a sentence on how a resource got its place. `scope` names its stage, if any."""

    def correction(self, resource: Resource, guess: Place, earlier: Sequence[Resource]) -> str:
        """Say why a learner's guess at an implicit resource's place, in the right set, is wrong.

        `earlier` has the resources that were placed before.
        """
        return f"{resource.subject} does not land on {guess.start}."

    def caveat(self, resource: Resource) -> str:
        """Return a warning if the number depends on the reader's judgement of what is used."""
        is_pushed = resource.origin != Origin.EXPLICIT and bool(resource.binding)
        if self.numbers_unused or not (is_pushed and self.program.is_approximate):
            return ""
        return (
            "If the outline counted a use that an optimizer deletes, implicit numbers are too high."
        )

    def can_pin(self, resource: Resource) -> bool:
        """Return whether an annotation or a flag can choose the resource's place."""
        return not resource.is_counter and not resource.heap and resource.label != GLOBALS

    def pin(self, resource: Resource, place: Place) -> str:
        """Return the advice that puts the resource at `place`."""
        return f"declare {resource.label} {annotation(place)}"

    def pin_counter(self, counter: Resource, place: Place) -> str:
        """Return the advice that moves a counter within its set, or "" if there is no way."""
        return ""

    def pin_through_buffer(self, counter: Resource) -> str:
        """Say why a counter follows its buffer to another set, or return "" if it does not."""
        return ""

    def named_places(self) -> Iterator[Place]:
        """Yield every place that the source names, even for an unused resource.

        Another build may use that resource, so a fix keeps clear of these places.
        """
        hlsl, target = self.program.hlsl, self.program.target
        for written in (variable.annotations for variable in hlsl.variables) if hlsl else ():
            if written.register is not None and written.letter:
                kind = RegisterClass.of_letter(written.letter) if target == DIRECTX else None
                yield place_of(kind, 1, written.space or 0, written.register)
            if written.vk_binding is not None and target == SPIRV:
                yield Binding(written.vk_set or 0, written.vk_binding)

    def on_overlap(self, lower: Resource, upper: Resource) -> tuple[Quote | None, str]:
        """Return the compiler's message for two overlapping register ranges, and a remark on it."""
        return None, ""

    def shift_cause(self, scope: str) -> str:
        """Say why this stage's implicit resources are lower than their declarations suggest."""
        return ""


def annotation(place: Place) -> str:
    """Spell the annotation that asks for a place, as it follows `declare NAME`."""
    if isinstance(place, Register):
        return f": register({place.register_class.letter}{place.binding}, space{place.set})"
    return f"with [[vk::binding({place.binding}, {place.set})]]"


def why_not_lowest(
    resource: Resource, guess: Place, earlier: Sequence[Resource], lower: str
) -> str:
    """Say why a guess in the right set is wrong, when the rule is to take the lowest free place."""
    for other in earlier:
        if other.place and other.place.overlaps(guess.start):
            return f"{guess.start} is held by {other.subject}."
    for other in earlier:
        if other.place and other.place.overlaps(guess):
            return (
                f"{guess.start} is free, but all of {resource.subject} does not fit there: it"
                f" would run into {other.subject}."
            )
    return f"{guess.start} is free, but a lower {lower} too, and the lowest wins."
