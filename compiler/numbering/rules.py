"""What every compiler's numbering offers: its steps, its explanations and its fixes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from ..model.declaration import Declaration, Origin
from ..model.hlsl import GLOBALS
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
    merges_namesakes: ClassVar[bool] = False
    """Whether resources with one name become one variable."""
    numbers_unused: ClassVar[bool] = False
    """Whether an unused resource takes a number like any other."""
    spreads_marks: ClassVar[bool] = True
    """Whether what is computed from a `NonUniformResourceIndex` counts as marked too."""

    def __init__(self, program: Program):
        self.program = program
        self.name = program.compiler.rules_title if program.compiler else "its compiler"
        """Whose rules these are, for use in a sentence."""

    @abstractmethod
    def number(self, declarations: Sequence[Declaration]) -> Iterator[Step]:
        """The steps that place the declarations. It changes nothing."""

    @abstractmethod
    def summary(self, resource: Resource, scope: str = "") -> str:
        """How a resource got its place, in a sentence. `scope` names its stage among others."""

    def correction(self, resource: Resource, guess: Place, earlier: Sequence[Resource]) -> str:
        """Why a resource does not land on a guess, given those that were placed before it."""
        return self.summary(resource)

    def caveat(self, resource: Resource) -> str:
        """Where a number rests on the reader's judgement of what is used."""
        is_pushed = resource.origin != Origin.EXPLICIT and bool(resource.binding)
        if self.numbers_unused or not (is_pushed and self.program.is_approximate):
            return ""
        return (
            "If the outline counted a use that an optimizer deletes, implicit numbers are too high."
        )

    def can_pin(self, resource: Resource) -> bool:
        """Whether the source can say where a resource goes."""
        return not resource.is_counter and not resource.heap and resource.label != GLOBALS

    def pin(self, resource: Resource, place: Place) -> str:
        """How to say so."""
        return f"declare {resource.label} {annotation(place)}"

    def pin_counter(self, counter: Resource, place: Place) -> str:
        """How to give a counter another binding in its set, if the compiler has a way."""
        return ""

    def pin_through_buffer(self, counter: Resource) -> str:
        """If a counter cannot be pinned but follows its buffer to another set, why."""
        return ""

    def named_places(self) -> Iterator[Place]:
        """Every place that the source names. What this build leaves unused, the next may use."""
        hlsl, target = self.program.hlsl, self.program.target
        for written in (variable.annotations for variable in hlsl.variables) if hlsl else ():
            if written.register is not None and written.letter:
                kind = RegisterClass.of_letter(written.letter) if target == DIRECTX else None
                yield place_of(kind, 1, written.space or 0, written.register)
            if written.vk_binding is not None and target == SPIRV:
                yield Binding(written.vk_set or 0, written.vk_binding)

    def on_overlap(self, lower: Resource, upper: Resource) -> tuple[Quote | None, str]:
        """What the compiler says of two register ranges that intersect, and any remark on that."""
        return None, ""

    def shift_cause(self, scope: str) -> str:
        """Why implicit resources are lower in this stage than their declarations suggest."""
        return ""


def annotation(place: Place) -> str:
    if isinstance(place, Register):
        return f": register({place.register_class.letter}{place.binding}, space{place.set})"
    return f"with [[vk::binding({place.binding}, {place.set})]]"


def why_not_lowest(
    resource: Resource, guess: Place, earlier: Sequence[Resource], lower: str
) -> str:
    """For a guess in the right set, where the lowest free place wins."""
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
