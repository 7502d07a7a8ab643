"""Fixes that move a resource, to a place that is free in all the modules and in all other fixes.

They use only what clang honours: it ignores `vk::counter_binding` and has no `-fvk-*-shift`.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from ..bindings.handle_types import REGISTER_CLASSES
from ..bindings.resources import Resource, spell_registers
from ..bindings.target import SPIRV
from ..inputs.declarations import pinned_places
from ..passes.directx.registers import Registers
from ..whatif import Bind, Change
from .finding import Remedy
from .scope import SHOWN, Party, Scope


def is_movable(party: Party) -> bool:
    """Whether the HLSL can say where it goes."""
    return (
        party.resource.counter_of is None
        and party.resource.owner is None
        and not party.resource.heap
    )


class Remedies:
    def __init__(self, scope: Scope):
        self._scope = scope
        self._suggested: dict[object, tuple[int, int]] = {}

    @cached_property
    def _spaces(self) -> dict[tuple[str | None, int], Registers]:
        spaces: dict[tuple[str | None, int], Registers] = defaultdict(Registers)
        for resource in (r for trace in self._scope.traces for r in trace.resources.values()):
            registers = spaces[resource.register_class, resource.set or 0]
            if resource.binding is not None:
                registers.reserve(resource.binding, _span(resource), "")
        for trace in self._scope.traces:
            # What this build leaves unused may be used by the next.
            code = "\n".join([trace.source.hlsl, *(own.text for own in trace.source.declarations)])
            for letter, set, binding in pinned_places(code):
                if trace.target == SPIRV or letter:
                    spaces[
                        None if trace.target == SPIRV else REGISTER_CLASSES[letter], set
                    ].reserve(binding, 1, "")
        return spaces

    @cached_property
    def _namesakes(self) -> dict[str, list[Party]]:
        named: dict[str, list[Party]] = defaultdict(list)
        for module, trace in enumerate(self._scope.traces):
            for resource in trace.resources.values():
                if resource.name:
                    named[resource.name].append(Party(module, resource))
        return named

    def free_place(self, resource: Resource, own_set: bool = False) -> tuple[int, int]:
        key = resource.name or resource.id, resource.register_class, own_set
        if key not in self._suggested:
            set, kind = resource.set or 0, resource.register_class
            binding = (
                None if own_set else self._spaces[kind, set].take(_span(resource), "")["binding"]
            )
            if binding is None:
                set = next(n for n in range(len(self._spaces) + 1) if (kind, n) not in self._spaces)
                binding = self._spaces[kind, set].take(_span(resource), "")["binding"]
            self._suggested[key] = set, binding
        return self._suggested[key]

    def pin(self, party: Party, place: tuple[int, int] | None = None) -> Remedy:
        """Give a resource one explicit place, in every module that has it."""
        resource = party.resource
        set, binding = place or self.free_place(resource)
        others = [p for p in self._namesakes[resource.name or ""] if p.module != party.module]
        changes = [(p.module, Bind(p.resource.id, set, binding)) for p in (party, *others)]
        text = f"declare {resource.label} {_annotation(resource, set, binding)}"
        return Remedy(text + " in every stage" * bool(others), changes)

    @cached_property
    def _implicit(self) -> dict[tuple[int, str | None, int | None], list[Party]]:
        """The implicit resources of each run of numbers in each module, in order."""
        runs: dict[tuple[int, str | None, int | None], list[Party]] = defaultdict(list)
        for module, trace in enumerate(self._scope.traces):
            for r in (r for r in trace.layout() if r.origin == "implicit"):
                runs[module, r.register_class, r.set].append(Party(module, r))
        return runs

    def steadied(self, remedy: Remedy, moving: set[tuple[int, int]]) -> Remedy:
        """Implicit resources slide into a slot that a fix frees, so pin them where they are.

        Those in `moving`, by module and id, get their places from other fixes.
        """
        sliding: dict[Party, None] = {}
        for module, change in remedy.changes:
            if isinstance(change, Bind):
                freed = self._scope.traces[module].resources[change.resource]
                for party in self._implicit[module, freed.register_class, freed.set][-SHOWN - 1 :]:
                    above = (party.resource.binding or 0) > (freed.binding or 0)
                    if above and (module, party.resource.id) not in moving:
                        sliding[party] = None
        if len(sliding) > SHOWN or not all(map(is_movable, sliding)):
            return combined([remedy, Remedy("then check again: implicit numbers will move down")])
        pins = []
        for module, resource in sliding:
            place = resource.set or 0, resource.binding or 0
            text = f"declare {resource.label} {_annotation(resource, *place)}, to keep it there"
            pins.append(Remedy(text, [(module, Bind(resource.id, *place))]))
        return combined([remedy, *pins])

    def relocate(self, party: Party) -> Remedy:
        """Move any resource, even one whose place the HLSL cannot give."""
        resource = party.resource
        if is_movable(party):
            return self.pin(party)
        owner = self._scope.traces[party.module].resources.get(resource.owner or -1)
        if owner and resource.origin == "implicit" and not owner.heap:
            moved = self.pin(Party(party.module, owner), self.free_place(owner, own_set=True))
            why = "; its counter follows it to that set (clang ignores vk::counter_binding)"
            return Remedy(moved.text + why, moved.changes)
        set, binding = self.free_place(resource)
        what = resource.subject
        text = f"in the IR, bind {what} to set {set}, binding {binding}; HLSL has no way to say so"
        return Remedy(text, [(party.module, Bind(resource.id, set, binding))])

    def _holds_up(self, party: Party) -> bool:
        """Whether moving it would let a counter, which cannot be pinned, slide into its slot."""
        resource = party.resource
        run = self._implicit[party.module, resource.register_class, resource.set][-SHOWN:]
        return any(
            not is_movable(p) and (p.resource.binding or 0) > (resource.binding or 0) for p in run
        )

    def separate(self, parties: Sequence[Party]) -> Remedy:
        """Leave one name where it is, and move the others."""
        stays = min(
            parties,
            key=lambda p: (is_movable(p), not self._holds_up(p), p.resource.origin != "explicit"),
        )
        names = {p.resource.heap or p.resource.name or p: p for p in parties}
        del names[stays.resource.heap or stays.resource.name or stays]
        return combined([self.relocate(party) for party in names.values()])


def combined(remedies: Sequence[Remedy]) -> Remedy:
    texts = list(dict.fromkeys(remedy.text for remedy in remedies))
    texts[SHOWN:] = [f"and so on for {len(texts) - SHOWN:,} more"] * (len(texts) > SHOWN)
    changes: list[tuple[int, Change]] = [c for remedy in remedies for c in remedy.changes]
    return Remedy("\n".join(texts), changes)


def _annotation(resource: Resource, set: int, binding: int) -> str:
    if kind := resource.register_class:
        return f": register({spell_registers(kind, binding)}, space{set})"
    return f"with [[vk::binding({binding}, {set})]]"


def _span(resource: Resource) -> int:
    return resource.count if resource.register_class else 1
