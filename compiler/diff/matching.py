"""Matches the resources of one layout with the resources of another."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ..model.resource import Resource, common_name

ResourcePair = tuple[Resource | None, Resource | None]


def start_of(resource: Resource) -> tuple[int | None, int | None]:
    return resource.set, resource.binding


_Key = Callable[[Resource], object]
_AMONG_NAMESAKES: tuple[_Key, ...] = (
    lambda resource: (start_of(resource), resource.type.category, resource.type.hlsl),
    start_of,
    lambda resource: resource.type.hlsl,
    lambda resource: resource.name or resource,
)


def match(
    before: list[Resource], after: list[Resource], is_one_source: bool = False
) -> Iterator[ResourcePair]:
    """Yield each old resource with its new self, and then the resources that are only new.

    Resources match by name. Among namesakes, equal resources match first, then those of one type,
    and then the rest in order. Where a side has no name, as after a build that strips names, they
    match by place and type. If two compilers read one source, a name also matches without its
    namespace, which LLVM's IR does not keep.
    """
    matches = _Matches(before, after)
    for key in _AMONG_NAMESAKES:
        matches.pair(
            lambda resource, key=key: resource.name and (common_name(resource), key(resource))
        )
    for key in _AMONG_NAMESAKES if is_one_source else ():
        matches.pair(lambda resource, key=key: resource.name and (resource.name, key(resource)))
    matches.pair(
        lambda resource: (
            start_of(resource),
            resource.type.category,
            resource.count,
            resource.type.hlsl,
        ),
        nameless=True,
    )
    matches.pair(
        lambda resource: resource.place and (start_of(resource), resource.type.category),
        nameless=True,
    )
    for key in _AMONG_NAMESAKES:
        matches.pair(lambda resource, key=key: resource.name is None and (key(resource),))
    matches.pair(lambda resource: resource.place, nameless=True)
    for old in before:
        new = matches.partners.get(id(old))
        yield old, replace(new, label=old.label) if new and old.name and not new.name else new
    yield from ((None, new) for new in matches.news)


class _Matches:
    """Pairs the resources of two layouts in rounds, each round by another key."""

    def __init__(self, before: list[Resource], after: list[Resource]):
        self.olds, self.news = before, after
        """The resources of each side that have no partner yet."""
        self.partners: dict[int, Resource] = {}
        """The new partner of each old resource, keyed by the old resource's `id()`."""

    def pair(self, key: Callable[..., object], nameless: bool = False) -> None:
        """Pair, in order, the resources whose keys are equal and true.

        With `nameless`, at least one resource of each pair must lack a name.
        """
        waiting: dict[tuple[object, bool], list[Resource]] = {}
        for new in reversed(self.news):
            if new_key := key(new):
                waiting.setdefault((new_key, nameless and bool(new.name)), []).append(new)
        for old in self.olds:
            named = waiting.get((key(old), True)) if not old.name else None
            if candidates := waiting.get((key(old), False)) or named:
                self.partners[id(old)] = candidates.pop()
        taken = set(map(id, self.partners.values()))
        self.olds = [old for old in self.olds if id(old) not in self.partners]
        self.news = [new for new in self.news if id(new) not in taken]
