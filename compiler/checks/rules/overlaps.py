"""DirectX register ranges of one stage that intersect."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ...limits import U32
from ...model.place import Place
from ...model.target import DIRECTX
from ...pipeline import Pipeline, StageResource
from ..finding import Finding, Rule, Severity
from ..members import histories, labels, locate
from ..remedies import Remedies

REGISTER_OVERLAP = Rule(
    "register-overlap", Severity.ERROR, "Two DirectX register ranges intersect."
)
RULES = (REGISTER_OVERLAP,)

_MOST_OVERLAPS = 1000
"""N ranges on one register make N² pairs."""

_Range = tuple[Place, StageResource]


def check_overlaps(pipeline: Pipeline, remedies: Remedies) -> Iterator[Finding]:
    for stage, _ in pipeline.stages(DIRECTX):
        for first, second in islice(_overlapping(_ranges(pipeline.members(stage))), _MOST_OVERLAPS):
            yield _overlap(pipeline, remedies, first, second)


def _ranges(members: Iterable[StageResource]) -> list[_Range]:
    """In the order of DXIL's resource records, and like them each only once."""
    found: dict[tuple[object, ...], _Range] = {}
    for member in members:
        resource = member.resource
        if place := resource.place:
            found.setdefault((place, resource.name, resource.type), (place, member))
    return sorted(found.values(), key=_record_order)


def _record_order(range: _Range) -> tuple[int, ...]:
    place, member = range
    space, register_class, first = place.rank
    return register_class, space, first, place.slots or U32, member.resource.type.kind


def _overlapping(ranges: list[_Range]) -> Iterator[tuple[_Range, _Range]]:
    for at, (place, member) in enumerate(ranges):
        for later in range(at + 1, len(ranges)):
            other_place, other = ranges[later]
            if not place.overlaps(other_place):
                break
            if place != other_place or _symbol(member) != _symbol(other):
                yield ranges[at], ranges[later]


def _symbol(member: StageResource) -> str:
    return member.trace.program.declarations[member.resource.id].symbol


def _overlap(pipeline: Pipeline, remedies: Remedies, lower: _Range, upper: _Range) -> Finding:
    (place, first), (other, second) = lower, upper
    causes = histories(pipeline, [first, second])
    if place.slots != 1:
        causes.append(
            "In DirectX an array takes a register for each element; in Vulkan, one binding in all."
        )
    says, remark = first.trace.numbering.on_overlap(first.resource, second.resource)
    return Finding(
        REGISTER_OVERLAP,
        f"{first.resource.label} and {second.resource.label} overlap at {other.start}",
        labels([first, second]),
        [locate(second), locate(first)],
        [*causes, remark] if remark else causes,
        remedies.pin(second),
        says,
    )
