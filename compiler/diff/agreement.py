"""What to write, so that DXC and clang give one shader the same layout."""

from collections.abc import Sequence

from ..fixes.whatif import what_if
from ..model.change import Bind
from ..model.declaration import Origin
from ..model.hlsl import GLOBALS
from ..model.place import Place
from ..model.resource import Resource
from ..prose import listed
from ..trace import Trace
from .layouts import Side, compilers_differ


def annotations_to_agree(first: Side, second: Side) -> list[str]:
    """DXC's places stay, as the application has them, but for what clang cannot be told."""
    if not (
        isinstance(first, Trace) and isinstance(second, Trace) and compilers_differ(first, second)
    ):
        return []
    is_dxc_first = first.program.options.hlsl_compiler.takes_vulkan_flags
    dxc, clang = (first, second) if is_dxc_first else (second, first)
    theirs = _by_name(clang)
    pairs = [(own, theirs[name]) for name, own in _by_name(dxc).items() if name in theirs]
    if dxc.target != clang.target or all(a.place == b.place for a, b in pairs):
        return _unmatched(dxc, clang)
    pinnable = [(a, b) for a, b in pairs if _can_pin(clang, b)]
    pins = [(a, b) for a, b in pinnable if a.place != b.place]
    if len(pinnable) < len(pairs) or not _agree(_pinned(dxc, pins, 0), _pinned(clang, pins, 1)):
        # Whatever is left implicit might slide into a place that another has left.
        pins = [
            (a, b)
            for a, b in pinnable
            if a.place != b.place or Origin.IMPLICIT in (a.origin, b.origin)
        ]
    lines = [clang.numbering.pin(b, a.place) for a, b in pins if a.place]
    ours, theirs = (_by_name(_pinned(side, pins, at)) for at, side in enumerate((dxc, clang)))
    rest = [
        (own, theirs[name])
        for name, own in ours.items()
        if name in theirs and not _can_pin(clang, theirs[name])
    ]
    if any(a.place != b.place for a, b in rest):
        lines += [_tell_dxc(dxc, a, b.place) for a, b in rest if b.place]
    return list(dict.fromkeys([*lines, *_unmatched(dxc, clang)]))


def _by_name(trace: Trace) -> dict[str, Resource]:
    return {own.label: own for own in trace.resources.values() if own.used and own.place}


def _can_pin(clang: Trace, resource: Resource) -> bool:
    written = clang.program.declarations[resource.id].written
    return clang.numbering.can_pin(resource) and not (written and written.whole)


def _pinned(trace: Trace, pins: Sequence[tuple[Resource, Resource]], side: int) -> Trace:
    places = ((pair[side].id, pair[0].place) for pair in pins)
    return what_if(trace, [Bind(id, place.set, place.binding) for id, place in places if place])


def _agree(first: Trace, second: Trace) -> bool:
    others = _by_name(second)
    return all(others.get(name, own).place == own.place for name, own in _by_name(first).items())


def _tell_dxc(dxc: Trace, resource: Resource, place: Place) -> str:
    if resource.is_counter:
        advice = dxc.numbering.pin_counter(resource, place)
    elif dxc.numbering.can_pin(resource):
        advice = dxc.numbering.pin(resource, place)
    elif resource.label == GLOBALS:
        return f"put the loose variables of {GLOBALS} in a cbuffer with a register"
    else:
        return f"take {resource.label} out of its struct, and give it a place of its own"
    return (
        f"{advice}; clang cannot be told where {resource.subject} goes, so bind it at {place}"
        " for both"
    )


def _unmatched(dxc: Trace, clang: Trace) -> list[str]:
    theirs = _by_name(clang)
    flattened = [name for name in _by_name(dxc) if "[" in name and name not in theirs]
    if not flattened:
        return []
    return [f"nothing can match {listed(flattened, 3)}: DXC flattens the array, and clang does not"]
