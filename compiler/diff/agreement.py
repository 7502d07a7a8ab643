"""Works out what to write so that two compilers give one shader the same layout.

One compiler is the reference, whose places the application already uses: the one that takes Vulkan
flags. Annotations make the other compiler, the follower, use those places. Where the follower
cannot be told a place, the reference is told the follower's place instead.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..fixes.whatif import what_if
from ..model.change import Bind
from ..model.declaration import Origin
from ..model.hlsl import GLOBALS
from ..model.place import Place
from ..model.resource import Resource
from ..prose import listed
from ..trace import Trace
from .layouts import Side, compilers_differ


class _Twins(NamedTuple):
    """One declared resource, as each of the two compilers places it."""

    reference: Resource
    follower: Resource

    @property
    def differ(self) -> bool:
        return self.reference.place != self.follower.place

    @property
    def may_move(self) -> bool:
        return Origin.IMPLICIT in (self.reference.origin, self.follower.origin)


class Advice(NamedTuple):
    """One thing to write, and what it changes for each of the two compilers."""

    instruction: str
    changes: Sequence[tuple[Trace, Bind]] = ()
    """These are empty if the advice cannot be tried."""


def annotations_to_agree(first: Side, second: Side) -> list[str]:
    return list(dict.fromkeys(advice.instruction for advice in advice_to_agree(first, second)))


def advice_to_agree(first: Side, second: Side) -> list[Advice]:
    """Return the advice that makes the two sides agree, if two compilers numbered them."""
    if not (
        isinstance(first, Trace) and isinstance(second, Trace) and compilers_differ(first, second)
    ):
        return []
    leads = first.program.options.hlsl_compiler.takes_vulkan_flags
    reference, follower = (first, second) if leads else (second, first)
    twins = _twins(reference, follower)
    if reference.target != follower.target or not any(pair.differ for pair in twins):
        return _unmatched(reference, follower)
    pinnable = [pair for pair in twins if _can_pin(follower, pair.follower)]
    pins = [pair for pair in pinnable if pair.differ]
    if len(pinnable) < len(twins) or any(pair.differ for pair in _after(pins, reference, follower)):
        # A resource that stays implicit could slide into a place that a pinned one has left.
        pins = [pair for pair in pinnable if pair.differ or pair.may_move]
    advice = [
        Advice(
            follower.numbering.pin(pair.follower, place),
            [(follower, _bind(pair.follower, place)), (reference, _bind(pair.reference, place))],
        )
        for pair in pins
        if (place := pair.reference.place)
    ]
    unpinnable = [
        pair for pair in _after(pins, reference, follower) if not _can_pin(follower, pair.follower)
    ]
    if any(pair.differ for pair in unpinnable):
        as_read = _by_name(reference)
        advice += [
            _tell_reference(reference, follower, as_read[pair.reference.label], pair.follower)
            for pair in unpinnable
        ]
    return [*advice, *_unmatched(reference, follower)]


def _bind(resource: Resource, place: Place) -> Bind:
    return Bind(resource.id, place.set, place.binding)


def _by_name(trace: Trace) -> dict[str, Resource]:
    resources = trace.resources.values()
    return {resource.label: resource for resource in resources if resource.used and resource.place}


def _twins(reference: Trace, follower: Trace) -> list[_Twins]:
    followers = _by_name(follower)
    return [
        _Twins(resource, followers[name])
        for name, resource in _by_name(reference).items()
        if name in followers
    ]


def _can_pin(trace: Trace, resource: Resource) -> bool:
    written = trace.program.declarations[resource.id].written
    return trace.numbering.can_pin(resource) and not (written and written.whole)


def _after(pins: Sequence[_Twins], reference: Trace, follower: Trace) -> list[_Twins]:
    """Number both sides again, with the pinned resources bound where the reference has them."""
    for_reference, for_follower = [], []
    for pair in pins:
        if place := pair.reference.place:
            for_reference.append(_bind(pair.reference, place))
            for_follower.append(_bind(pair.follower, place))
    return _twins(what_if(reference, for_reference), what_if(follower, for_follower))


def _tell_reference(
    reference: Trace, follower: Trace, resource: Resource, in_follower: Resource
) -> Advice:
    """Advise moving a resource in the reference to the place that the follower gives it."""
    place = in_follower.place
    assert place, "only placed resources are compared"
    if resource.is_counter:
        how = reference.numbering.pin_counter(resource, place)
    elif reference.numbering.can_pin(resource):
        how = reference.numbering.pin(resource, place)
    elif resource.label == GLOBALS:
        return Advice(f"put the loose variables of {GLOBALS} in a cbuffer with a register")
    else:
        return Advice(f"take {resource.label} out of its struct, and give it a place of its own")
    return Advice(
        f"{how}; {_title(follower)} cannot be told where {resource.subject} goes, so bind it"
        f" at {place} for both",
        [(reference, _bind(resource, place))],
    )


def _unmatched(reference: Trace, follower: Trace) -> list[Advice]:
    """Name the elements of flattened arrays, which only the reference has."""
    followers = _by_name(follower)
    flattened = [name for name in _by_name(reference) if "[" in name and name not in followers]
    if not flattened:
        return []
    return [
        Advice(
            f"nothing can match {listed(flattened, 3)}: {_title(reference)} flattens the array,"
            f" and {_title(follower)} does not"
        )
    ]


def _title(trace: Trace) -> str:
    return trace.program.options.hlsl_compiler.title
