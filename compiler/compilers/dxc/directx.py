"""DXC's numbering for DirectX, after `DxilResourceRegisterAllocator`.

It removes the unused resources, reserves the explicit ranges, and puts the rest into the gaps.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ...model.declaration import Declaration, Origin
from ...model.marks import MarkRule
from ...model.place import NumberSpace, Place, Register
from ...model.resource import Resource
from ...model.step import Choice, Placement, Step, step_class
from ...numbering.registers import Gap, HeldRange, NoRoom, Registers, ReserveRange, need, obstacles
from ...numbering.rules import Quote, why_not_lowest
from ...prose import listed, sentences
from .numbering import DxcNumbering, Pinned, RemoveUnused, in_order


class DxcDirectX(DxcNumbering):
    mark_rule = MarkRule.WHOLE_INDEX

    def number(self, declarations: Sequence[Declaration]) -> Iterator[Step]:
        spaces: dict[NumberSpace, Registers] = defaultdict(Registers)
        named = in_order(declarations)
        unused = self.unused(named)
        if unused:
            yield RemoveFirst(
                [declaration.label for declaration in unused],
                resources=[declaration.id for declaration in unused],
            )
        for declaration in unused if self._reserves_unused else ():
            if place := _asked(declaration):
                spaces[place.number_space].reserve(place, f"the unused {declaration.label}")
                yield ReserveUnused(declaration.label, place, resources=[declaration.id])
        used = [declaration for declaration in named if declaration.id in self.program.used]
        for declaration in used:
            if place := _asked(declaration):
                spaces[place.number_space].reserve(place, declaration.label)
                step = Pinned if declaration.asked else ReserveRange
                yield step(
                    declaration.label,
                    place,
                    resources=[declaration.id],
                    placements=[Placement(declaration.id, place)],
                )
        implicit = [declaration for declaration in used if not _asked(declaration)]
        if implicit and self._leaves_to_linker:
            yield LeaveUnbound(
                [declaration.label for declaration in implicit],
                resources=[declaration.id for declaration in implicit],
            )
            return
        given_up = [
            (place, declaration.label) for declaration in unused if (place := _asked(declaration))
        ]
        yield from (self._allocate(spaces, declaration, given_up) for declaration in implicit)

    @property
    def _reserves_unused(self) -> bool:
        return self.flags.reserves_unused or self.program.shader_model <= (5, 0)

    @property
    def _leaves_to_linker(self) -> bool:
        return self.program.is_library and self.flags.default_set is None

    def _allocate(
        self,
        spaces: Mapping[NumberSpace, Registers],
        declaration: Declaration,
        given_up: Sequence[tuple[Place, str]],
    ) -> Step:
        """Place one implicit resource. `given_up` has the registers that unused resources name."""
        register_class, space = declaration.type.register_class, declaration.set or 0
        assert register_class, "every resource of DirectX has a class"
        register, taken, gaps = spaces[register_class, space].take(
            declaration.length, declaration.label
        )
        if register is None:
            return Unallocated(
                declaration.label,
                register_class,
                space,
                declaration.length,
                taken,
                gaps,
                resources=[declaration.id],
            )
        place = Register(space, register, register_class, declaration.length)
        is_member = bool(declaration.written and declaration.written.whole)
        return TakeGap(
            declaration.label,
            place,
            taken,
            gaps,
            is_member,
            declaration.turn,
            next((label for named, label in given_up if named.overlaps(place)), None),
            resources=[declaration.id],
            placements=[Placement(declaration.id, place)],
        )

    def summary(self, resource: Resource, scope: str = "") -> str:
        label, place = resource.label, resource.place
        within = f" in {scope}" if scope else ""
        if resource.is_heap_view:
            return f"{label} comes from a DirectX heap, which needs no register."
        if not resource.used:
            return (
                f"{label} has no register: it is unused{within}, and DXC removes it before it"
                " numbers."
            )
        if place is None and self._leaves_to_linker:
            return f"{label} has no register: in a library, DXC leaves that to the linker."
        if place is None:
            return f"{label} has no register: no gap holds it."
        if resource.origin == Origin.EXPLICIT:
            return f"{label} asks for {place} itself{within}."
        return f"{label} names no register, and took {place}, the lowest gap that fits{within}."

    def correction(self, resource: Resource, guess: Place, earlier: Sequence[Resource]) -> str:
        return why_not_lowest(resource, guess, earlier, "gap fits")

    def on_overlap(self, lower: Resource, upper: Resource) -> tuple[Quote | None, str]:
        first, second = sorted(
            (lower, upper), key=lambda resource: self.program.declarations[resource.id].order or 0
        )
        message = (
            f"resource {second.name} at register {second.binding} overlaps with resource"
            f" {first.name} at register {first.binding}, space {first.set}"
        )
        return Quote(self.name, message), ""

    def shift_cause(self, scope: str) -> str:
        unused = [
            declaration.label
            for declaration in self.unused(self.program.declarations.values())
            if declaration.origin == Origin.IMPLICIT
        ]
        if not unused:
            return ""
        return (
            f"In {scope} DXC removed the unused {listed(unused)} first, so later resources"
            " moved down."
        )


def _asked(declaration: Declaration) -> Place | None:
    """Return the registers that a what-if or an annotation asks for, if any."""
    if place := declaration.asked:
        return place
    register = declaration.annotations.register
    return None if register is None else declaration.at(declaration.set or 0, register)


class RemoveFirst(RemoveUnused):
    """For DXIL, the unused resources go before anything is numbered."""

    phase = "Prepare"

    @property
    def reason(self) -> str:
        return (
            f"{self.subject}. For DXIL, DXC removes what is unused before it numbers, so an unused"
            " resource holds no register, not even one that it names."
        )


@step_class
class ReserveUnused(Step):
    rule = "reserve-unused"
    phase = "Reserve"

    resource: str
    place: Place

    @property
    def title(self) -> str:
        return f"keep {self.place} free for {self.resource}"

    @property
    def reason(self) -> str:
        return (
            f"{self.resource} is unused, yet nothing implicit may take {self.place}: with"
            " -flegacy-resource-reservation, or a profile up to 5_0, DXC does as FXC did."
        )


@step_class
class LeaveUnbound(Step):
    rule = "unbound-in-library"
    phase = "Implicit"

    unbound: list[str]

    @property
    def title(self) -> str:
        return f"leave {listed(self.unbound, 2)} unbound"

    @property
    def reason(self) -> str:
        return (
            f"In a library DXC leaves implicit resources unbound: {listed(self.unbound)}. That"
            " is left to the linker, unless -auto-binding-space names a space for them."
        )


@step_class
class TakeGap(Choice):
    rule = "implicit"
    phase = "Implicit"

    resource: str
    place: Register
    taken: list[HeldRange]
    gaps_tried: list[Gap]
    member: bool
    cause: str
    taken_from: str | None
    """The unused resource that names this register."""

    @property
    def reason(self) -> str:
        place = self.place
        return sentences(
            need(self.resource, place.register_class, place.set, place.slots),
            self.cause or f"{self.resource} is next in the order of the declarations.",
            obstacles(place.register_class, self.taken, self.gaps_tried),
            f"The lowest gap that holds it gives {place}.",
            self.taken_from
            and f"The unused {self.taken_from} names a register there, which"
            " -flegacy-resource-reservation would keep free.",
        )


class Unallocated(NoRoom):
    error = "resource could not be allocated"

    @property
    def reason(self) -> str:
        return f"{super().reason} DXC stops with an error."
