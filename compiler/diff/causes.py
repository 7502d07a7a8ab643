"""Why a resource came, went or moved between two layouts."""

from collections.abc import Sequence

from ..graph.explain import name_effect
from ..model.compiler import Compiler
from ..model.declaration import Origin
from ..model.place import NumberSpace
from ..model.resource import Resource
from ..prose import listed
from ..trace import Trace
from .matching import Pair, start_of

_MOST_ROOTS = 64
"""How many changes in its number space are looked at for each resource that moved."""


class Causes:
    def __init__(
        self,
        pairs: Sequence[Pair],
        before: Sequence[Resource],
        after: Sequence[Resource],
        trace: Trace | None = None,
    ):
        """`pairs` are those that differ. `trace` is the new module, if that side is one."""
        self._before, self._after = {r.name for r in before}, {r.name for r in after}
        self._trace = trace
        self._held = {own.place for own in after if own.place}
        self._roots: dict[NumberSpace, list[Pair]] = {}
        """For each number space, the changes that are not themselves pushed by others."""
        for a, b in pairs:
            if a and b and (_is_pushed(a, b) or _extent(a) == _extent(b)):
                continue
            for space in {r.number_space for r in (a, b) if r}:
                self._roots.setdefault(space, []).append((a, b))

    def came_or_went(self, a: Resource | None, b: Resource | None) -> str:
        either = a or b
        assert either, "a pair has at least one side"
        verb = "took" if b else "left" if self._is_still_held(either) else "freed"
        place = "" if either.binding is None else f", and {verb} {either.where}"
        idle = "" if either.used else f", though it {'is' if b else 'was'} unused"
        return self._event(a, b) + place + idle + self._trigger(b)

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
        at = trace.program.statement_span(update)
        return f": see the {name_effect(trace, update)} at {at.file}:{at.line}" if at else ""

    def why_moved(self, a: Resource, b: Resource) -> str:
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
            for x, y in self._roots.get(b.number_space, [])[:_MOST_ROOTS]
            if any(r and r.binding is not None and r.binding <= reach for r in (x, y))
        ]
        return listed(events, 4) or "the order of the declarations changed"


class SavedCompilerCauses(Causes):
    """A lock file does not say how it came by its numbers, so the rules are all that is known."""

    def __init__(self, old: Compiler, new: Compiler, after: Sequence[Resource]):
        super().__init__([], [], after)
        names = old.rules_title, new.rules_title
        self._rules = "the old layout is by {}'s rules, and the new one by {}'s".format(*names)

    def _event(self, a: Resource | None, b: Resource | None) -> str:
        resource = a or b
        assert resource, "a pair has at least one side"
        return f"{resource.label} is only in the {'new' if b else 'old'} layout"

    def _trigger(self, added: Resource | None) -> str:
        return f"; {self._rules}"

    def why_moved(self, a: Resource, b: Resource) -> str:
        return self._rules


class CompilerCauses(Causes):
    """One source under two sets of rules: each side says how it came by its number."""

    def __init__(self, old: Trace, new: Trace, after: Sequence[Resource]):
        super().__init__([], [], after, new)
        self._old, self._new = old, new

    def _event(self, a: Resource | None, b: Resource | None) -> str:
        resource, trace = (b, self._new) if b else (a, self._old)
        assert resource, "a pair has at least one side"
        return f"{resource.label} is a variable only with {trace.numbering.name}"

    def why_moved(self, a: Resource, b: Resource) -> str:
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
    return start_of(resource), _slots(resource)


def _slots(resource: Resource) -> int:
    return resource.at(0, 0).slots
