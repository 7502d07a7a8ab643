"""The rule that the DirectX register ranges of one stage must not intersect."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ...limits import U32
from ...model.place import Place
from ...model.target import DIRECTX
from ...pipeline import Pipeline, StageResource
from ..causes import placement_causes
from ..finding import Finding, Rule, Severity
from ..goals import Separate
from ..members import labels, locate

REGISTER_OVERLAP = Rule(
    "register-overlap", Severity.ERROR, "Two DirectX register ranges intersect."
)
RULES = (REGISTER_OVERLAP,)

_MOST_OVERLAPS = 1000
"""How many overlaps of one stage are reported. N ranges on one register make N² pairs."""


class _Range(NamedTuple):
    """The registers that one resource takes."""

    place: Place
    member: StageResource


def check_overlaps(pipeline: Pipeline) -> Iterator[Finding]:
    for stage, _ in pipeline.stages(DIRECTX):
        pairs = _overlapping(_ranges(pipeline.members(stage)))
        for lower, upper in islice(pairs, _MOST_OVERLAPS):
            yield _overlap(pipeline, lower, upper)


def _ranges(members: Iterable[StageResource]) -> list[_Range]:
    """Return the ranges as DXIL's resource records list them: sorted, and without repeats."""
    distinct: dict[tuple[object, ...], _Range] = {}
    for member in members:
        resource = member.resource
        if place := resource.place:
            distinct.setdefault((place, resource.known_as, resource.type), _Range(place, member))
    return sorted(distinct.values(), key=_record_order)


def _record_order(range: _Range) -> tuple[int, ...]:
    space, register_class, first = range.place.rank
    return register_class, space, first, range.place.slots or U32, range.member.resource.type.kind


def _overlapping(ranges: list[_Range]) -> Iterator[tuple[_Range, _Range]]:
    for position, lower in enumerate(ranges):
        for later in range(position + 1, len(ranges)):
            upper = ranges[later]
            if not lower.place.overlaps(upper.place):
                break
            if _identity(lower) != _identity(upper):
                yield lower, upper


def _identity(range: _Range) -> tuple[object, ...]:
    """Return a key that two ranges share if the compiler takes them for one resource.

    LLVM goes by the symbol that holds the name. DXC also tells namespaces apart.
    """
    return range.place, range.member.declaration.symbol, range.member.resource.known_as


def _overlap(pipeline: Pipeline, lower: _Range, upper: _Range) -> Finding:
    first, second = lower.member, upper.member
    causes = placement_causes(pipeline, [first, second])
    if lower.place.slots != 1:
        causes.append(
            "In DirectX an array takes a register for each element; in Vulkan, one binding in all."
        )
    quote, remark = first.trace.numbering.on_overlap(first.resource, second.resource)
    return Finding(
        REGISTER_OVERLAP,
        f"{first.resource.label} and {second.resource.label} overlap at {upper.place.start}",
        labels([first, second]),
        [locate(second), locate(first)],
        [*causes, remark] if remark else causes,
        Separate([first, second]),
        quote=quote,
    )
