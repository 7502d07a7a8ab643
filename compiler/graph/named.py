"""Finds what a person means by a name: a resource, a heap, or one lookup."""

from collections.abc import Iterator
from typing import NamedTuple

from ..model.resource import Resource
from ..trace import Trace
from .wording import handle_name


class Named(NamedTuple):
    """What a name selects: a resource, and perhaps one of its lookups."""

    resource: Resource
    handle: int | None = None
    """The id of the handle's node, if the name is that of one lookup."""


def resources_named(trace: Trace, name: str) -> list[Resource]:
    """Return the resources with a name. The name of a heap, or `counter heap`, gives its arrays."""
    noun = name.removeprefix("the ")
    return [
        resource
        for resource in trace.resources.values()
        if name in (resource.label, resource.heap) or (resource.heap and noun == resource.heap.noun)
    ]


def find_named(trace: Trace, name: str) -> Named | None:
    """Find the resource or the handle that the user means by `name`.

    Of several resources with that name, the last is returned. Case matters only if it tells two
    names apart, and a handle's `%` is optional.
    """
    alike = (known for known in known_names(trace) if known.lower() == name.lower())
    return _exactly(trace, name) or _exactly(trace, next(alike, name))


def _exactly(trace: Trace, name: str) -> Named | None:
    if resources := resources_named(trace, name):
        return Named(min(resources, key=lambda resource: (resource.label != name, -resource.id)))
    return next(
        (named for known, named in _lookups(trace) if known == name.removeprefix("%")), None
    )


def known_names(trace: Trace) -> list[str]:
    resources = trace.resources.values()
    names = [resource.heap.noun if resource.heap else resource.label for resource in resources]
    return list(dict.fromkeys([*names, *(name for name, _ in _lookups(trace))]))


def _lookups(trace: Trace) -> Iterator[tuple[str, Named]]:
    """Yield each name by which the user can select a lookup, with what the name selects.

    A lookup goes by the name of its handle, and also by its index unless that is a number.
    """
    for lookup in trace.shown_lookups:
        if resource := trace.resources.get(lookup.resource):
            named = Named(resource, lookup.handle.id)
            yield handle_name(trace.program, lookup.handle), named
            if lookup.handle.number is None:
                yield lookup.index, named
