"""Explains why a resource was added, removed or moved between two layouts."""

from collections.abc import Sequence

from ..graph.explain import keeping_effect, name_effect
from ..model.compiler import Compiler
from ..model.declaration import Origin
from ..model.place import NumberSpace
from ..model.resource import Resource
from ..prose import listed
from ..trace import Trace
from .matching import ResourcePair, start_of

_MOST_ROOTS = 64
"""How many changes in its number space are examined for each resource that moved."""


class Causes:
    """Explains the differences between two layouts that follow the same compiler's rules."""

    def __init__(
        self,
        pairs: Sequence[ResourcePair],
        before: Sequence[Resource],
        after: Sequence[Resource],
        trace: Trace | None = None,
    ):
        """`pairs` has the resources that differ. `trace` is None if the new side is a lock file."""
        self._old_names = {resource.name for resource in before}
        self._new_names = {resource.name for resource in after}
        self._trace = trace
        self._held = {other.place for other in after if other.place}
        self._roots: dict[NumberSpace, list[ResourcePair]] = {}
        """For each number space, the changes that other changes did not cause."""
        for old, new in pairs:
            if old and new and (_is_pushed(old, new) or _extent(old) == _extent(new)):
                continue
            for space in {resource.number_space for resource in (old, new) if resource}:
                self._roots.setdefault(space, []).append((old, new))

    def came_or_went(self, old: Resource | None, new: Resource | None) -> str:
        """Return the reason for a resource that is on one side only."""
        either = old or new
        assert either, "a pair has at least one side"
        verb = "took" if new else "left" if self._is_still_held(either) else "freed"
        place = "" if either.binding is None else f", and {verb} {either.where}"
        idle = "" if either.used else f", though it {'is' if new else 'was'} unused"
        return self._event(old, new) + place + idle + self._trigger(new)

    def _is_still_held(self, removed: Resource) -> bool:
        place = removed.place
        if place is None or place.register_class is None:
            return place in self._held
        return any(place.overlaps(other) for other in self._held)

    def _event(self, old: Resource | None, new: Resource | None) -> str:
        if old and new:
            return f"{new.label} went from {old.where} to {new.where}"
        if new:
            woke = new.counter_of and new.counter_of in self._old_names
            return f"{new.label} became live" if woke else f"{new.label} was added"
        assert old, "a pair has at least one side"
        idle = old.counter_of and old.counter_of in self._new_names
        return f"{old.label} is no longer used" if idle else f"{old.label} was removed"

    def _trigger(self, added: Resource | None) -> str:
        """Return a clause that points at the statement which makes an added counter live."""
        trace = self._trace
        if not (trace and trace.code and added and added.counter_of and added.used):
            return ""
        update = keeping_effect(graph, added.id) if (graph := trace.program.dataflow) else None
        if update is None or (span := update.span) is None:
            return ""
        return f": see the {name_effect(trace, update)} at {span.file}:{span.line}"

    def why_moved(self, old: Resource, new: Resource) -> str:
        """Return why a resource has another place, as a clause that can follow `because`."""
        if self._trace and self._trace.code is None and self._trace.is_rebound(new):
            return "a what-if put it there"
        if new.origin == Origin.EXPLICIT:
            return (
                "it now has an explicit binding"
                if old.origin != Origin.EXPLICIT
                else "its explicit binding changed"
            )
        if old.origin == Origin.EXPLICIT:
            return "it lost its explicit binding"
        if old.set != new.set:
            return "its buffer changed sets" if new.counter_of else "its set changed"
        if old.binding is None or new.binding is None:
            return f"the pass {'now' if old.binding is None else 'no longer'} finds it a place"
        reach = max(old.binding, new.binding) + max(_slots(new) - 1, 0)
        events = [
            self._event(other_old, other_new)
            for other_old, other_new in self._roots.get(new.number_space, [])[:_MOST_ROOTS]
            if any(
                resource and resource.binding is not None and resource.binding <= reach
                for resource in (other_old, other_new)
            )
        ]
        return listed(events, 4) or "the order of the declarations changed"


class SavedCompilerCauses(Causes):
    """The causes when a lock file follows another compiler's rules.

    The file has no steps, so a reason can only name the two compilers.
    """

    def __init__(self, old: Compiler, new: Compiler, after: Sequence[Resource]):
        super().__init__([], [], after)
        names = old.rules_title, new.rules_title
        self._rules = "the old layout is by {}'s rules, and the new one by {}'s".format(*names)

    def _event(self, old: Resource | None, new: Resource | None) -> str:
        resource = old or new
        assert resource, "a pair has at least one side"
        return f"{resource.label} is only in the {'new' if new else 'old'} layout"

    def _trigger(self, added: Resource | None) -> str:
        return f"; {self._rules}"

    def why_moved(self, old: Resource, new: Resource) -> str:
        return self._rules


class CompilerCauses(Causes):
    """The causes when two compilers number one source. Each side explains its own number."""

    def __init__(self, old: Trace, new: Trace, after: Sequence[Resource]):
        super().__init__([], [], after, new)
        self._old, self._new = old, new

    def _event(self, old: Resource | None, new: Resource | None) -> str:
        resource, trace = (new, self._new) if new else (old, self._old)
        assert resource, "a pair has at least one side"
        return f"{resource.label} is a variable only with {trace.numbering.name}"

    def why_moved(self, old: Resource, new: Resource) -> str:
        sides = (self._old, old), (self._new, new)
        if causes := self._extra_below(*sides) + self._extra_below(*reversed(sides)):
            return ", and ".join(causes)
        explanations = (
            f"with {trace.numbering.name}, {trace.numbering.summary(other)[:-1]}"
            for trace, other in sides
        )
        return "; ".join(explanations)

    @staticmethod
    def _extra_below(here: tuple[Trace, Resource], there: tuple[Trace, Resource]) -> list[str]:
        """Name what only one of the two compilers puts below an implicit resource."""
        trace, resource = here
        if Origin.EXPLICIT in (resource.origin, there[1].origin):
            return []
        theirs = {other.label for other in _below(*there)}
        extra = [other for other in _below(trace, resource) if other.label not in theirs]
        names = listed(
            (other.label if other.used else f"the unused {other.label}" for other in extra), 3
        )
        return [f"only {trace.numbering.name} puts {names} below it"] if extra else []


def _below(trace: Trace, resource: Resource) -> list[Resource]:
    alike = (
        other
        for other in trace.layout()
        if other.place and other.number_space == resource.number_space
    )
    return [other for other in alike if (other.binding or 0) < (resource.binding or 0)]


def _is_pushed(old: Resource, new: Resource) -> bool:
    """Say whether a resource can have moved only because other resources changed."""
    same_span = _slots(old) == _slots(new)
    return Origin.EXPLICIT not in (old.origin, new.origin) and old.set == new.set and same_span


def _extent(resource: Resource) -> tuple[object, ...]:
    return start_of(resource), _slots(resource)


def _slots(resource: Resource) -> int:
    return resource.at(0, 0).slots
