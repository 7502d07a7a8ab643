"""LLVM's numbering for DirectX, after `DXILResourceImplicitBinding`.

It reserves the explicit ranges, and then puts the implicit resources into the gaps.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ...model.declaration import Declaration
from ...model.place import NumberSpace, Register
from ...model.resource import Resource
from ...model.step import Choice, Placement, Step, step_class
from ...numbering.registers import Gap, HeldRange, NoRoom, Registers, ReserveRange, need, obstacles
from ...numbering.rules import Quote
from ...prose import listed, sentences
from .numbering import LlvmNumbering, by_order


class LlvmDirectX(LlvmNumbering):
    lowest = "lowest gap that fits"
    lower = "gap fits"

    def number(self, declarations: Sequence[Declaration]) -> Iterator[Step]:
        spaces: dict[NumberSpace, Registers] = defaultdict(Registers)
        for declaration in declarations:
            if place := declaration.asked:
                spaces[place.number_space].reserve(place, declaration.label)
                placements = [Placement(declaration.id, place)]
                yield ReserveRange(
                    declaration.label, place, resources=[declaration.id], placements=placements
                )
        for order, sharing in by_order(declarations):
            yield _allocate(spaces, order, sharing)

    def on_overlap(self, lower: Resource, upper: Resource) -> tuple[Quote | None, str]:
        if lower.count == 0 and lower.place == upper.place:
            return None, "LLVM misses two unbounded arrays with the same start."
        message = (
            f"resource {lower.name or ''} at register {lower.binding} overlaps with resource"
            f" {upper.name or ''} at register {upper.binding} in space {lower.set}"
        )
        return Quote(self.name, message), ""


def _allocate(
    spaces: Mapping[NumberSpace, Registers], order: int, sharing: list[Declaration]
) -> Step:
    """Place the resources that share an order ID. All get the register that the first finds."""
    first, *others = sharing
    register_class, space = first.type.register_class, first.set or 0
    assert register_class, "every resource of DirectX has a class"
    register, taken, gaps = spaces[register_class, space].take(first.length, first.label)
    ids, labels = [sharer.id for sharer in sharing], [sharer.label for sharer in others]
    if register is None:
        request = first.label, register_class, space, first.length
        return Exhausted(*request, taken, gaps, order, labels, resources=ids)
    placements = [Placement(sharer.id, sharer.at(sharer.set or 0, register)) for sharer in sharing]
    place = Register(space, register, register_class, first.length)
    return Allocate(
        first.label, place, order, labels, taken, gaps, resources=ids, placements=placements
    )


@step_class
class Allocate(Choice):
    rule = "implicit"
    phase = "Implicit"

    resource: str
    place: Register
    order: int
    shared_with: list[str]
    taken: list[HeldRange]
    gaps_tried: list[Gap]

    @property
    def reason(self) -> str:
        place = self.place
        return sentences(
            need(self.resource, place.register_class, place.set, place.slots),
            f"Order ID {self.order} is next.",
            obstacles(place.register_class, self.taken, self.gaps_tried),
            f"The lowest gap that holds it gives {place}.",
            self.shared_with and f"The same ID gives {listed(self.shared_with)} the same register.",
            place.slots == 0
            and "LLVM 23 knows only -1 as unbounded: given clang 23's 0, it returns the first gap"
            " and reserves nothing. This is the intended rule.",
        )


@step_class
class Exhausted(NoRoom):
    error = "resource cannot be allocated"

    order: int
    shared_with: list[str]
    binding: None = None

    @property
    def reason(self) -> str:
        return (
            f"{super().reason} LLVM says “{self.error}”, with no name, tries the other IDs and"
            " stops."
        )
