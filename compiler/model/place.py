"""Where a resource is bound: a Vulkan binding, or a range of DirectX registers."""

import re
from dataclasses import dataclass, replace

from ..limits import U32
from .word import Word

_PAIR = re.compile(r"([0-9]{1,10})\s*[:, ]\s*([0-9]{1,10})")
_REGISTER = re.compile(
    r"([tubs])([0-9]{1,10})(?:\+|-[tubs]?[0-9]+)?(?:[,\s]*space\s*([0-9]{1,10}))?"
)


class RegisterClass(Word):
    """A class of DirectX registers. The members are in the order of DXIL's class numbers."""

    SRV = "SRV"
    UAV = "UAV"
    CBV = "CBV"
    SAMPLER = "Sampler"

    @property
    def letter(self) -> str:
        return "tubs"[self.number]

    @property
    def number(self) -> int:
        return _CLASS_NUMBERS[self]

    @staticmethod
    def of_letter(letter: str) -> "RegisterClass":
        return list(RegisterClass)["tubs".index(letter)]


_CLASS_NUMBERS = {member: number for number, member in enumerate(RegisterClass)}

NumberSpace = tuple[RegisterClass | None, int | None]
"""A Vulkan set, or one register class of a DirectX space. Places can collide only inside one."""


@dataclass(frozen=True, slots=True)
class Place:
    """The base of `Binding` and `Register`.

    For DirectX, `set` is the space and `binding` is the first register.
    """

    set: int
    binding: int
    register_class: RegisterClass | None = None
    slots: int = 1
    """How many numbers the place takes, or 0 if it takes every number up to the largest."""

    @property
    def last(self) -> int:
        if self.slots == 1:
            return self.binding
        return min(self.binding + self.slots - 1, U32) if self.slots else U32

    @property
    def number_space(self) -> NumberSpace:
        return self.register_class, self.set

    @property
    def start(self) -> "Place":
        """The first slot of this place alone."""
        return self if self.slots == 1 else replace(self, slots=1)

    @property
    def rank(self) -> tuple[int, int, int]:
        """The key by which places are sorted."""
        return self.set, self.register_class.number if self.register_class else 0, self.binding

    def overlaps(self, other: "Place") -> bool:
        intersect = self.binding <= other.last and other.binding <= self.last
        return intersect and self.number_space == other.number_space

    def moved_to(self, set: int, binding: int) -> "Place":
        return replace(self, set=set, binding=binding)


class Binding(Place):
    """A Vulkan binding, such as `0:2`. All kinds of resource share the numbers of a set."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{self.set}:{self.binding}"


class Register(Place):
    """A range of DirectX registers, such as `u2`, `t3-t6 space1` or the unbounded `t3+`."""

    __slots__ = ()
    register_class: RegisterClass

    def __str__(self) -> str:
        return f"{self.registers} space{self.set}" if self.set else self.registers

    @property
    def registers(self) -> str:
        letter = self.register_class.letter
        if self.slots > 1:
            return f"{letter}{self.binding}-{letter}{self.binding + self.slots - 1}"
        return f"{letter}{self.binding}" if self.slots else f"{letter}{self.binding}+"


def place_of(register_class: RegisterClass | None, count: int, set: int, binding: int) -> Place:
    """Return the place that `count` descriptors take. Only DirectX has register classes."""
    if register_class is None:
        return Binding(set, binding)
    return Register(set, binding, register_class, count)


def parse_place(text: str) -> Place | None:
    """Parse a place such as `0:2`, `u3` or `u3 space1`. Return None for anything else."""
    text = text.strip().lower()
    place: Place
    if pair := _PAIR.fullmatch(text):
        place = Binding(int(pair[1]), int(pair[2]))
    elif register := _REGISTER.fullmatch(text):
        letter, number, space = register.groups()
        place = Register(int(space or 0), int(number), RegisterClass.of_letter(letter))
    else:
        return None
    return place if max(place.set, place.binding) <= U32 else None
