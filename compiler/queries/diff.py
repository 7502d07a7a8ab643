"""What differs between two layouts, and why."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ..model.declaration import Origin
from ..model.options import Compiler
from ..model.place import NumberSpace
from ..model.resource import Resource
from ..model.word import Word
from ..prose import listed
from ..trace import Trace
from .explain import name_effect

Side = Trace | Sequence[Resource]
"""A module, or a saved layout."""


class ChangeKind(Word):
    """In the order in which they are listed."""

    MOVED = "moved"
    RETYPED = "retyped"
    ADDED = "added"
    REMOVED = "removed"


@dataclass(frozen=True, slots=True)
class Difference:
    name: str
    change: ChangeKind
    reason: str
    old: Resource | None
    new: Resource | None


def diff(old: Side, new: Side) -> list[Difference]:
    """What was added, removed, moved or retyped from one layout to the other."""
    traces = [side for side in (old, new) if isinstance(side, Trace)]
    # What is not used may have no variable in a binary, or with another compiler.
    binaries = sum(trace.code is None for trace in traces)
    only_used = binaries == 1 or compilers_differ(old, new)
    before, after = (
        [r for r in _resources(side) if r.used or not (only_used or r.is_absent)]
        for side in (old, new)
    )
    if len(traces) == 2 and all(trace.program.is_approximate for trace in traces):
        before, after = (list(map(_as_declared, side)) for side in (before, after))
    pairs = [(a, b) for a, b in _match(before, after) if not (a and b and _same(a, b))]
    causes = _Causes(pairs, {r.name for r in before}, {r.name for r in after}, new)
    if isinstance(old, Trace) and isinstance(new, Trace) and compilers_differ(old, new):
        causes = _CompilerCauses(old, new)
    found = [causes.describe(a, b) for a, b in pairs]
    return sorted(found, key=lambda d: list(ChangeKind).index(d.change))


def compilers_differ(old: Side, new: Side) -> bool:
    compilers = {side.program.compiler for side in (old, new) if isinstance(side, Trace)}
    return compilers == set(Compiler)


def _resources(side: Side) -> Sequence[Resource]:
    return side.layout() if isinstance(side, Trace) else side


def _as_declared(resource: Resource) -> Resource:
    """Two outlines have no IR types to compare, but both have the HLSL's."""
    return replace(resource, type=resource.type._replace(ir=resource.type.hlsl))


Pair = tuple[Resource | None, Resource | None]


def _start(resource: Resource) -> tuple[int | None, int | None]:
    return resource.set, resource.binding


def _same_type(a: Resource, b: Resource) -> bool:
    elements_differ = a.type.ir and b.type.ir and a.type.ir != b.type.ir
    return (a.type.category, a.count) == (b.type.category, b.count) and not elements_differ


def _same(a: Resource, b: Resource) -> bool:
    return _start(a) == _start(b) and _same_type(a, b)


_Key = Callable[[Resource], object]
_AMONG_NAMESAKES: tuple[_Key, ...] = (
    lambda r: (_start(r), r.type.category, r.type.hlsl),
    _start,
    lambda r: r.type.hlsl,
    lambda r: r.name or r,
)


def _match(before: list[Resource], after: list[Resource]) -> Iterator[Pair]:
    """By name; among namesakes, equal ones first, then by type, then in order.

    Where either side has no name, as after a build that strips them, by place and type.
    """
    matches = _Matches(before, after)
    for key in _AMONG_NAMESAKES:
        matches.pair(lambda r, key=key: r.name and (r.name, key(r)))
    matches.pair(lambda r: (_start(r), r.type.category, r.count, r.type.hlsl), nameless=True)
    matches.pair(lambda r: r.place and (_start(r), r.type.category), nameless=True)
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


class _Causes:
    def __init__(
        self, pairs: list[Pair], before: set[str | None], after: set[str | None], new: Side
    ):
        self._before, self._after = before, after
        self._trace = new if isinstance(new, Trace) else None
        self._held = {own.place for own in _resources(new) if own.place}
        self._roots: dict[NumberSpace, list[Pair]] = {}
        """For each number space, the changes that are not themselves pushed by others."""
        for a, b in pairs:
            if not (a and b and _is_pushed(a, b)) and not (a and b and _extent(a) == _extent(b)):
                for run in {r.number_space for r in (a, b) if r}:
                    self._roots.setdefault(run, []).append((a, b))

    def describe(self, a: Resource | None, b: Resource | None) -> Difference:
        if a and b and _start(a) != _start(b):
            reason = f"{b.label} moved from {a.where} to {b.where} because {self._why_moved(a, b)}"
            also = "" if _same_type(a, b) else f"; it also {_retyped(a, b)}"
            return Difference(b.label, ChangeKind.MOVED, reason + also, a, b)
        if a and b:
            return Difference(
                b.label, ChangeKind.RETYPED, f"{b.label} at {b.where} {_retyped(a, b)}", a, b
            )
        either = a or b
        assert either, "a pair has at least one side"
        verb = "took" if b else "left" if self._is_still_held(either) else "freed"
        place = "" if either.binding is None else f", and {verb} {either.where}"
        reason = self._event(a, b) + place + self._trigger(b)
        return Difference(either.label, ChangeKind.ADDED if b else ChangeKind.REMOVED, reason, a, b)

    def _is_still_held(self, removed: Resource) -> bool:
        place = removed.place
        if place is None or place.register_class is None:
            return place in self._held
        return any(place.overlaps(own) for own in self._held)

    def _event(self, a: Resource | None, b: Resource | None) -> str:
        if a and b:
            return f"{b.label} went from {a.where} to {b.where}"
        if b:
            woke = b.counter_of and b.counter_of in self._before
            return f"{b.label} became live" if woke else f"{b.label} was added"
        assert a, "a pair has at least one side"
        idle = a.counter_of and a.counter_of in self._after
        return f"{a.label} is no longer used" if idle else f"{a.label} was removed"

    def _trigger(self, added: Resource | None) -> str:
        trace = self._trace
        if not (trace and trace.code and added and added.counter_of and added.used):
            return ""
        update = trace.code.lifeline(added.id)[-1]
        at = trace.program.statement_position(update)
        return f": see the {name_effect(trace, update)} at {at.file}:{at.line}" if at else ""

    def _why_moved(self, a: Resource, b: Resource) -> str:
        if b.origin == Origin.EXPLICIT:
            return (
                "it now has an explicit binding"
                if a.origin != Origin.EXPLICIT
                else "its explicit binding changed"
            )
        if a.origin == Origin.EXPLICIT:
            return "it lost its explicit binding"
        if a.set != b.set:
            return "its buffer changed sets" if b.counter_of else "its set changed"
        if a.binding is None or b.binding is None:
            return f"the pass {'now' if a.binding is None else 'no longer'} finds it a place"
        reach = max(a.binding, b.binding) + max(_slots(b) - 1, 0)
        events = [
            self._event(x, y)
            for x, y in self._roots.get(b.number_space, [])[:64]
            if any(r and r.binding is not None and r.binding <= reach for r in (x, y))
        ]
        return listed(events, 4) or "the order of the declarations changed"


class _CompilerCauses(_Causes):
    """One source under two sets of rules: each side says how it came by its number."""

    def __init__(self, old: Trace, new: Trace):
        super().__init__([], set(), set(), new)
        self._old, self._new = old, new

    def _event(self, a: Resource | None, b: Resource | None) -> str:
        resource, trace = (b, self._new) if b else (a, self._old)
        assert resource, "a pair has at least one side"
        return f"{resource.label} is a variable only with {trace.numbering.name}"

    def _why_moved(self, a: Resource, b: Resource) -> str:
        sides = (self._old, a), (self._new, b)
        if causes := self._extra_below(*sides) + self._extra_below(*reversed(sides)):
            return ", and ".join(causes)
        told = (f"with {t.numbering.name}, {t.numbering.summary(own)[:-1]}" for t, own in sides)
        return "; ".join(told)

    @staticmethod
    def _extra_below(here: tuple[Trace, Resource], there: tuple[Trace, Resource]) -> list[str]:
        """What one compiler puts below an implicit resource, and the other does not."""
        trace, resource = here
        if Origin.EXPLICIT in (resource.origin, there[1].origin):
            return []
        theirs = {own.label for own in _below(*there)}
        extra = [own for own in _below(trace, resource) if own.label not in theirs]
        names = listed((own.label if own.used else f"the unused {own.label}" for own in extra), 3)
        return [f"only {trace.numbering.name} puts {names} below it"] if extra else []


def _below(trace: Trace, resource: Resource) -> list[Resource]:
    alike = (
        own for own in trace.layout() if own.place and own.number_space == resource.number_space
    )
    return [own for own in alike if (own.binding or 0) < (resource.binding or 0)]


def _is_pushed(a: Resource, b: Resource) -> bool:
    same_span = _slots(a) == _slots(b)
    return Origin.EXPLICIT not in (a.origin, b.origin) and a.set == b.set and same_span


def _extent(resource: Resource) -> tuple[object, ...]:
    return _start(resource), _slots(resource)


def _slots(resource: Resource) -> int:
    return resource.at(0, 0).slots


def _retyped(a: Resource, b: Resource) -> str:
    old, new = (f"{r.hlsl_type} ({r.type.category})".strip() for r in (a, b))
    return f"changed from {old} to {new}"
