"""What differs between two layouts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from ..model.application import EVERY_STAGE
from ..model.place import RegisterClass
from ..model.resource import Resource
from ..model.snapshot import Snapshot, stages_by_resource
from ..model.word import Word
from ..prose import listed
from ..trace import Trace
from .causes import Causes, CompilerCauses, SavedCompilerCauses
from .matching import Pair, match, start_of

Side = Trace | Snapshot
"""A module, or a saved layout."""
_SHAPE = re.compile(r"(?:Texture|SubpassInput)\w*|(?:Structured|ByteAddress)?Buffer\b")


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
    """Both are None for push constants."""


def diff(old: Side | Sequence[Resource], new: Side | Sequence[Resource]) -> list[Difference]:
    """What was added, removed, moved or retyped from one layout to the other."""
    first, second = _snapshot(old), _snapshot(new)
    other_rules = len({first.compiler, second.compiler} - {None}) == 2
    # What is not used may have no variable in a binary, or with another compiler.
    only_used = first.is_binary != second.is_binary or other_rules
    before, after = (
        [r for r in side.resources if r.used or not (only_used or r.is_absent)]
        for side in (first, second)
    )
    if first.is_outline and second.is_outline:
        before, after = (list(map(_as_declared, side)) for side in (before, after))
    found, pairs = list(_push_changes(first, second)), list[Pair]()
    for a, b in match(before, after):
        if a and b and _same(a, b):
            found += _use_change(a, b, first, second)
        else:
            pairs.append((a, b))
    if other_rules and isinstance(old, Trace) and isinstance(new, Trace):
        causes: Causes = CompilerCauses(old, new, after)
    elif other_rules and first.compiler and second.compiler:
        causes = SavedCompilerCauses(first.compiler, second.compiler, after)
    else:
        causes = Causes(pairs, before, after, new if isinstance(new, Trace) else None)
    found = [_describe(a, b, causes) for a, b in pairs] + found
    return sorted(found, key=lambda d: list(ChangeKind).index(d.change))


def compilers_differ(old: Side, new: Side) -> bool:
    compilers = {side.program.compiler for side in (old, new) if isinstance(side, Trace)}
    return len(compilers - {None}) == 2


def _snapshot(side: Side | Sequence[Resource]) -> Snapshot:
    if not isinstance(side, Trace):
        return side if isinstance(side, Snapshot) else Snapshot(side)
    program = side.program
    return Snapshot(
        side.layout(),
        program.push_constants,
        stages_by_resource(program.entries),
        program.compiler,
        is_binary=side.code is None,
        is_outline=program.is_approximate,
    )


def _as_declared(resource: Resource) -> Resource:
    """Two outlines have no IR types to compare, but both have the HLSL's."""
    return replace(resource, type=resource.type._replace(ir=resource.type.hlsl))


def _same_type(a: Resource, b: Resource) -> bool:
    if (a.type.category, a.count) != (b.type.category, b.count):
        return False
    if a.type.ir and b.type.ir:
        return a.type.ir == b.type.ir
    return len({_shape(a), _shape(b)} - {""}) < 2


def _shape(resource: Resource) -> str:
    """The part of a type that a view must match, where every reader spells that alike."""
    name = resource.type.hlsl.partition("<")[0]
    is_block = resource.type.category in ("UNIFORM_BUFFER", "STORAGE_BUFFER", RegisterClass.CBV)
    return shape[0] if not is_block and (shape := _SHAPE.search(name)) else ""


def _same(a: Resource, b: Resource) -> bool:
    return start_of(a) == start_of(b) and _same_type(a, b)


def _use_change(a: Resource, b: Resource, old: Snapshot, new: Snapshot) -> Iterator[Difference]:
    """Of one that has kept its place and type. The application must show it to other stages."""
    before, after = old.stages.get(a.id, frozenset()), new.stages.get(b.id, frozenset())
    if a.used == b.used and not (before and after and before | after <= EVERY_STAGE):
        return
    gained, lost = (
        f" by the {listed(sorted(types))} shader" if types and types <= EVERY_STAGE else ""
        for types in (after - before, before - after)
    )
    subject = f"{b.label} at {b.where}" if b.place else b.label
    if gained or b.used > a.used:
        also = f", and no longer{lost}" if lost else ""
        yield Difference(b.label, ChangeKind.ADDED, f"{subject} is now used{gained}{also}", a, b)
    elif lost or a.used > b.used:
        yield Difference(b.label, ChangeKind.REMOVED, f"{subject} is no longer used{lost}", a, b)


def _push_changes(old: Snapshot, new: Snapshot) -> Iterator[Difference]:
    """By the bytes that a range must cover. A name means nothing to the application."""
    if old.push_constants is None or new.push_constants is None:
        return
    before, after = (
        {own.extent: own for own in blocks if own.used}
        for blocks in (old.push_constants, new.push_constants)
    )
    gone = [own for extent, own in before.items() if extent not in after]
    come = [own for extent, own in after.items() if extent not in before]
    for a, b in zip_longest(gone, come):
        if a and b:
            change, event = ChangeKind.RETYPED, f"went from {a.extent} to {b.extent}"
        elif b:
            change, event = ChangeKind.ADDED, f"are now used, and take {b.extent}"
        else:
            change, event = ChangeKind.REMOVED, f"are no longer used, which frees {a.extent}"
        label = (b or a).label
        yield Difference(label, change, f"the push constants {label} {event}", None, None)


def _describe(a: Resource | None, b: Resource | None, causes: Causes) -> Difference:
    if a and b and start_of(a) != start_of(b):
        reason = f"{b.label} moved from {a.where} to {b.where} because {causes.why_moved(a, b)}"
        also = "" if _same_type(a, b) else f"; it also {_retyped(a, b)}"
        return Difference(b.label, ChangeKind.MOVED, reason + also, a, b)
    if a and b:
        reason = f"{b.label} at {b.where} {_retyped(a, b)}"
        return Difference(b.label, ChangeKind.RETYPED, reason, a, b)
    either = a or b
    assert either, "a pair has at least one side"
    change = ChangeKind.ADDED if b else ChangeKind.REMOVED
    return Difference(either.label, change, causes.came_or_went(a, b), a, b)


def _retyped(a: Resource, b: Resource) -> str:
    old, new = (f"{r.hlsl_type} ({r.type.category})".strip() for r in (a, b))
    return f"changed from {old} to {new}"
