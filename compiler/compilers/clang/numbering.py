"""What LLVM's two numberings share: explicit places come first, and the rest follow by order ID.

The fixes here use only what clang honours. It ignores `vk::counter_binding`, and has no shifts.
"""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import ClassVar

from ...model.declaration import Declaration, Origin
from ...model.place import Place
from ...model.resource import Resource
from ...numbering.rules import Numbering, why_not_lowest
from ...prose import listed


class LlvmNumbering(Numbering):
    lowest: ClassVar[str]
    """The words for the place that an implicit resource takes, such as "lowest slot free"."""
    lower: ClassVar[str]
    """The words that tell a learner why a guess is too high, such as "slot is free"."""

    def summary(self, resource: Resource, scope: str = "") -> str:
        label, place = resource.label, resource.place
        if resource.is_heap_view:
            return f"{label} comes from a DirectX heap, which needs no register."
        if place is None and resource.set is None and resource.name and not resource.used:
            where = f" in {scope}" if scope else ""
            return (
                f"{label} has no number: it is unused{where}, and clang deletes it before the pass."
                " It does not even hold a place that it names."
            )
        if place is None:
            return f"{label} has no number: the pass stopped before it got one."
        if resource.origin == Origin.EXPLICIT:
            return f"{label} asks for {place} itself{f' in {scope}' if scope else ''}."
        where = f"the {self.lowest} in {scope} alone" if scope else f"the {self.lowest}"
        if resource.heap and resource.origin == Origin.HEAP:
            return f"The {resource.heap.noun} took {place}, {where} once all else was bound."
        if resource.owner is not None:
            return f"The counter {label} took {place}, {where}."
        order = self.program.declarations[resource.id].order
        return f"{label} names no binding, and at order ID {order} took {place}, {where}."

    def correction(self, resource: Resource, guess: Place, earlier: Sequence[Resource]) -> str:
        return why_not_lowest(resource, guess, earlier, self.lower)

    def pin_through_buffer(self, counter: Resource) -> str:
        if counter.origin != Origin.IMPLICIT:
            return ""
        return "its counter follows it to that set (clang ignores vk::counter_binding)"

    def shift_cause(self, scope: str) -> str:
        declarations = self.program.declarations.values()
        orders = sorted(
            {declaration.order for declaration in declarations if declaration.order is not None}
        )
        if not orders or orders[-1] < len(orders):
            return ""
        return (
            f"In {scope} the order IDs are {listed(map(str, orders))}: the resources with the other"
            " IDs are unused there and were optimized away, so later resources moved down."
        )


def by_order(declarations: Iterable[Declaration]) -> list[tuple[int, list[Declaration]]]:
    """Group the implicit resources by order ID, with the lowest ID first."""
    orders: dict[int, list[Declaration]] = {}
    for declaration in declarations:
        if declaration.order is not None:
            orders.setdefault(declaration.order, []).append(declaration)
    return sorted(orders.items(), key=itemgetter(0))
