"""Finds what a person means by a name: a resource, a heap, or a handle from a heap."""

from collections.abc import Iterator
from typing import NamedTuple

from ..model.resource import Resource
from ..trace import Trace
from .heap_handles import heap_handles


class Named(NamedTuple):
    resource: Resource
    handle: int | None = None
    """Where the name is that of one handle from a heap."""


def resources_named(trace: Trace, name: str) -> list[Resource]:
    """The resources with a name or label. A heap's name, or `counter heap`, gives its arrays."""
    noun = name.removeprefix("the ")
    return [
        own
        for own in trace.resources.values()
        if name in (own.label, own.heap) or (own.heap and noun == own.heap.noun)
    ]


def find_named(trace: Trace, name: str) -> Named | None:
    """Of namesakes, the last. Case counts only between two names, and a handle's `%` not at all."""
    alike = (own for own in known_names(trace) if own.lower() == name.lower())
    return _exactly(trace, name) or _exactly(trace, next(alike, name))


def _exactly(trace: Trace, name: str) -> Named | None:
    if found := resources_named(trace, name):
        return Named(min(found, key=lambda own: (own.label != name, -own.id)))
    return next((own for known, own in _handles(trace) if known == name.removeprefix("%")), None)


def known_names(trace: Trace) -> list[str]:
    resources = trace.resources.values()
    names = [own.heap.noun if own.heap else own.label for own in resources]
    return list(dict.fromkeys([*names, *(name for name, _ in _handles(trace))]))


def _handles(trace: Trace) -> Iterator[tuple[str, Named]]:
    for resource in trace.resources.values():
        for id, name in heap_handles(trace, resource):
            yield name.removeprefix("%"), Named(resource, id)
