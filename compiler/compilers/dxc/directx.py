"""DXC's `DxilResourceRegisterAllocator`: the unused go first, and the implicit fill gaps."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ...model.declaration import Declaration, Origin
from ...model.place import NumberSpace, Place, Register
from ...model.resource import Resource
from ...model.step import Choice, Placement, Step, step_class
from ...numbering.registers import Gap, HeldRange, NoRoom, Registers, ReserveRange, need, obstacles
from ...numbering.rules import Quote, why_not_lowest
from ...prose import listed, sentences
from .numbering import DxcNumbering, Pinned, RemoveUnused, annotations_of, in_order


class DxcDirectX(DxcNumbering):
    spreads_marks = False

    def number(self, declarations: Sequence[Declaration]) -> Iterator[Step]:
        spaces: dict[NumberSpace, Registers] = defaultdict(Registers)
        named = in_order(declarations)
        unused = self.unused(named)
        if unused:
            yield RemoveFirst([own.label for own in unused], resources=[own.id for own in unused])
        for own in unused if self._reserves_unused else ():
            if place := _asked(own):
                spaces[place.number_space].reserve(place, f"the unused {own.label}")
                yield ReserveUnused(own.label, place, resources=[own.id])
        used = [own for own in named if own.id in self.program.used]
        for own in used:
            if place := _asked(own):
                spaces[place.number_space].reserve(place, own.label)
                step = Pinned if own.asked else ReserveRange
                yield step(
                    own.label, place, resources=[own.id], placements=[Placement(own.id, place)]
                )
        implicit = [own for own in used if not _asked(own)]
        if implicit and self._leaves_to_linker:
            yield LeaveUnbound(
                [own.label for own in implicit], resources=[own.id for own in implicit]
            )
            return
        given_up = [
            (place, declaration.label) for declaration in unused if (place := _asked(declaration))
        ]
        yield from (self._allocate(spaces, own, given_up) for own in implicit)

    @property
    def _reserves_unused(self) -> bool:
        return self.flags.reserves_unused or self.program.shader_model <= (5, 0)

    @property
    def _leaves_to_linker(self) -> bool:
        return self.program.is_library and self.flags.default_set is None

    def _allocate(
        self,
        spaces: Mapping[NumberSpace, Registers],
        own: Declaration,
        given_up: Sequence[tuple[Place, str]],
    ) -> Step:
        """Place one implicit resource. `given_up` has the registers that unused resources name."""
        register_class, space = own.type.register_class, own.set or 0
        assert register_class, "every resource of DirectX has a class"
        register, taken, gaps = spaces[register_class, space].take(own.length, own.label)
        if register is None:
            return Unallocated(
                own.label, register_class, space, own.length, taken, gaps, resources=[own.id]
            )
        place = Register(space, register, register_class, own.length)
        is_member = bool(own.written and own.written.whole)
        return TakeGap(
            own.label,
            place,
            taken,
            gaps,
            is_member,
            own.turn,
            next((label for named, label in given_up if named.overlaps(place)), None),
            resources=[own.id],
            placements=[Placement(own.id, place)],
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
        if resource.origin == Origin.EXPLICIT or guess.set != resource.set:
            return self.summary(resource)
        return why_not_lowest(resource, guess, earlier, "gap fits")

    def on_overlap(self, lower: Resource, upper: Resource) -> tuple[Quote | None, str]:
        first, second = sorted(
            (lower, upper), key=lambda own: self.program.declarations[own.id].order or 0
        )
        message = (
            f"resource {second.label} at register {second.binding} overlaps with resource"
            f" {first.label} at register {first.binding}, space {first.set}"
        )
        return Quote(self.name, message), ""

    def shift_cause(self, scope: str) -> str:
        unused = [
            own.label
            for own in self.unused(self.program.declarations.values())
            if own.origin == Origin.IMPLICIT
        ]
        if not unused:
            return ""
        return (
            f"In {scope} DXC removed the unused {listed(unused)} first, so later resources"
            " moved down."
        )


def _asked(declaration: Declaration) -> Place | None:
    if place := declaration.asked:
        return place
    register = annotations_of(declaration).register
    return None if register is None else declaration.at(declaration.set or 0, register)


class RemoveFirst(RemoveUnused):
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
            f"In a library DXC gives no register to what names none: {listed(self.unbound)}. That"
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
