"""Which resource of one layout is which of another."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ..model.resource import Resource, common_name

Pair = tuple[Resource | None, Resource | None]


def start_of(resource: Resource) -> tuple[int | None, int | None]:
    return resource.set, resource.binding


_Key = Callable[[Resource], object]
_AMONG_NAMESAKES: tuple[_Key, ...] = (
    lambda r: (start_of(r), r.type.category, r.type.hlsl),
    start_of,
    lambda r: r.type.hlsl,
    lambda r: r.name or r,
)


def match(before: list[Resource], after: list[Resource]) -> Iterator[Pair]:
    """By name; among namesakes, equal ones first, then by type, then in order.

    Where either side has no name, as after a build that strips them, by place and type.
    """
    matches = _Matches(before, after)
    for key in _AMONG_NAMESAKES:
        matches.pair(lambda r, key=key: r.name and (common_name(r), key(r)))
    matches.pair(lambda r: (start_of(r), r.type.category, r.count, r.type.hlsl), nameless=True)
    matches.pair(lambda r: r.place and (start_of(r), r.type.category), nameless=True)
    for key in _AMONG_NAMESAKES:
        matches.pair(lambda r, key=key: r.name is None and (key(r),))
    matches.pair(lambda r: r.place, nameless=True)
    for old in before:
        new = matches.partners.get(id(old))
        yield old, replace(new, label=old.label) if new and old.name and not new.name else new
    yield from ((None, new) for new in matches.news)


class _Matches:
    def __init__(self, before: list[Resource], after: list[Resource]):
        self.olds, self.news = before, after
        """Those that have no partner yet."""
        self.partners: dict[int, Resource] = {}
        """By the identity of the old resource."""

    def pair(self, key: Callable[..., object], nameless: bool = False) -> None:
        """In order, those with equal keys that are true. With `nameless`, one must lack a name."""
        waiting: dict[tuple[object, bool], list[Resource]] = {}
        for new in reversed(self.news):
            if own := key(new):
                waiting.setdefault((own, nameless and bool(new.name)), []).append(new)
        for old in self.olds:
            named = waiting.get((key(old), True)) if not old.name else None
            if candidates := waiting.get((key(old), False)) or named:
                self.partners[id(old)] = candidates.pop()
        taken = set(map(id, self.partners.values()))
        self.olds = [old for old in self.olds if id(old) not in self.partners]
        self.news = [new for new in self.news if id(new) not in taken]
